"""Where in the corpus each corrected sentence belongs.

Sentences are compared by their letters, which stay the same when the user splits or joins tokens
or sentences. Each way in which some trees could replace some of the corpus is an `Offer`, and the
best offers are taken first. The corpus is read once, and not kept.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice
from typing import NamedTuple

from ..corpus import marks
from ..corpus.alignment import letters_of

MOST_PARTS = 12  # That one sentence may be split into, or joined from.
KEY = 8  # Trees are looked up by so many of their first letters.
LEAST_ALIKE = 0.7  # A tree whose words were edited must be this like the sentence with its ID.
LEAST_KEPT = 0.75  # And have this share of its letters: half a sentence must not replace it all.
TOKEN = re.compile(r"^(\d+)(?:-(\d+))?\t([^\t]*)", re.MULTILINE)


class Sentence(NamedTuple):
    sent_id: str | None
    letters: str  # Of its tokens.
    word_letters: str  # The same, unless a multiword token is not spelled by its words.

    @classmethod
    def of(cls, conllu: str) -> "Sentence":
        tokens, words, covered = [], [], 0
        for first, last, form in TOKEN.findall(conllu):
            if last:
                tokens.append(form)
                covered = int(last)
                continue
            words.append(form)
            if int(first) > covered:
                tokens.append(form)
        spellings = (letters_of("".join(forms).lower()) for forms in (tokens, words))
        return cls(marks.comment(conllu, "sent_id"), *spellings)


class Offer(NamedTuple):
    """A run of the corpus's sentences, and the trees that could replace it."""

    start: int
    sent_ids: tuple[str | None, ...]  # One for each sentence of the run.
    parts: tuple[Sequence[int], ...]  # For each part of the run, the trees that spell it.
    likeness: float = 1.0  # Below 1 where the words were edited.

    @property
    def places(self) -> range:
        return range(self.start, self.start + len(self.sent_ids))


class Placement(NamedTuple):
    offer: Offer
    trees: tuple[int, ...]


class Placer:
    def __init__(self, trees: Sequence[Sentence], is_annotated: Sequence[bool]) -> None:
        self.trees, self.is_annotated = trees, is_annotated
        self.by_letters: dict[str, list[int]] = defaultdict(list)
        self.by_words: dict[str, list[int]] = defaultdict(list)
        self.by_id: dict[str | None, list[int]] = defaultdict(list)
        for index, tree in enumerate(trees):
            self.by_letters[tree.letters].append(index)
            self.by_words[tree.word_letters].append(index)
            self.by_id[tree.sent_id].append(index)
        self.by_id.pop(None, None)
        self.by_key: dict[str, list[str]] = defaultdict(list)
        for letters in filter(None, self.by_letters):
            self.by_key[letters[:KEY]].append(letters)
        self.key_lengths = sorted(set(map(len, self.by_key)))

    def offers(self, corpus: Iterable[Sentence]) -> Iterator[Offer]:
        for start, run in enumerate(_windows(corpus, MOST_PARTS)):
            yield from self._exact(start, run)
            yield from self._edited(start, run)

    def choose(self, offers: Iterable[Offer]) -> list[Placement]:
        """No tree and no place is used twice."""
        placements, used, filled = [], set[int](), set[int]()
        for offer in sorted(offers, key=self._merit, reverse=True):
            if filled.isdisjoint(offer.places) and (trees := self._free_trees(offer, used)):
                placements.append(Placement(offer, trees))
                used.update(trees)
                filled.update(offer.places)
        return placements

    def _exact(self, start: int, run: Sequence[Sentence]) -> Iterator[Offer]:
        """Trees that spell the run's first sentences, letter for letter."""
        letters = "".join([sentence.letters for sentence in run])
        ends = list(accumulate(len(sentence.letters) for sentence in run))
        # For each position that trees can reach, the fewest that do.
        reached: dict[int, tuple[list[int], ...]] = {0: ()}
        pending = deque([0])
        while pending:
            position = pending.popleft()
            for spelling in self._spellings_at(letters, position):
                end = position + len(spelling)
                if end in reached:
                    continue
                parts = reached[end] = (*reached[position], self.by_letters[spelling])
                if end in ends:
                    yield Offer(start, _ids(run[: ends.index(end) + 1]), parts)
                elif len(parts) < MOST_PARTS:
                    pending.append(end)
        if ends[0] not in reached and (trees := self.by_words.get(run[0].word_letters)):
            yield Offer(start, _ids(run[:1]), (trees,))

    def _spellings_at(self, letters: str, position: int) -> Iterator[str]:
        for length in self.key_lengths:
            for spelling in self.by_key.get(letters[position : position + length], ()):
                if letters.startswith(spelling, position):
                    yield spelling

    def _edited(self, start: int, run: Sequence[Sentence]) -> Iterator[Offer]:
        """A tree that has the first sentence's ID and nearly its letters, split, joined or not."""
        for first in self.by_id.get(run[0].sent_id, ()):
            if self.trees[first].letters == run[0].letters:
                continue
            for tree_count, sentence_count in ((1, 1), (2, 1), (3, 1), (1, 2), (1, 3)):
                trees, sentences = range(len(self.trees))[first:][:tree_count], run[:sentence_count]
                new = "".join(self.trees[tree].letters for tree in trees)
                likeness = _likeness("".join(sentence.letters for sentence in sentences), new)
                if likeness >= LEAST_ALIKE:
                    yield Offer(start, _ids(sentences), tuple([tree] for tree in trees), likeness)

    def _merit(self, offer: Offer) -> tuple[float, ...]:
        trees = [tree for part in offer.parts for tree in part]
        return (
            any(self.is_annotated[tree] for tree in trees),
            offer.likeness,
            any(self._has_id(tree, offer) for tree in trees),
            -len(offer.parts) - len(offer.sent_ids),
            max(trees),  # The later correction.
            -offer.start,
        )

    def _free_trees(self, offer: Offer, used: set[int]) -> tuple[int, ...]:
        """An unused tree for each part, or none at all."""
        chosen: list[int] = []
        for part in offer.parts:
            free = [tree for tree in part if tree not in used and tree not in chosen]
            if not free:
                return ()
            chosen.append(
                max(free, key=lambda t: (self.is_annotated[t], self._has_id(t, offer), t))
            )
        return tuple(chosen)

    def _has_id(self, tree: int, offer: Offer) -> bool:
        sent_id = self.trees[tree].sent_id
        return sent_id is not None and sent_id in offer.sent_ids


def _ids(sentences: Sequence[Sentence]) -> tuple[str | None, ...]:
    return tuple(sentence.sent_id for sentence in sentences)


def _likeness(old: str, new: str) -> float:
    if not LEAST_KEPT * len(old) <= len(new) <= 2 * len(old):
        return 0.0
    return SequenceMatcher(None, old, new, autojunk=False).ratio()


def _windows(sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    """Each sentence, with those that follow it."""
    sentences = iter(sentences)
    window = list(islice(sentences, size))
    while window:
        yield window
        window = [*window[1:], *islice(sentences, 1)]
