"""Tags for the words that have none, learned from the words that have one."""

import logging
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ..compiled import kernel
from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text, opening, up_to
from ..text.ud import TAG, UPOS

log = logging.getLogger(__name__)

ENOUGH = 300  # Tagged words to learn from, where most words have no tag.
LESSON = 100_000  # Words. More would cost time, and add little.
ROWS = 1 << 17  # Of weights, which the clues share by their hashes.
PASSES, LEARN_RATE, DROPOUT = 8, 0.15, 0.3
Tagger = Callable[[Text], Text]


@dataclass(frozen=True)
class Guesser:
    """A logistic regression on a word's spelling, its gloss, and the words and tags beside it.

    It learns when it first meets a word with no tag, so a fully tagged corpus pays nothing.
    """

    lesson: Text
    fallback: Tagger | None = None

    @classmethod
    def fit(cls, text: Text, fallback: Tagger | None = None) -> "Guesser":
        """`text` is the corpus's opening. `fallback` tags a corpus with too few tags of its own."""
        missing = int((text.tags == UNKNOWN).sum())
        useful = int((_is_given(text) & (text.tags != TAG["PUNCT"])).sum())
        if 2 * missing <= len(text) or useful >= ENOUGH:
            sentences = np.arange(text.sentence_count).repeat(text.lengths)
            with_tags = np.flatnonzero(np.bincount(sentences[_is_given(text)]))
            return cls(opening([text.take(with_tags)], LESSON))
        if fallback is None:
            raise XlingError(
                f"{missing:,} of {len(text):,} words have no tag, and the {useful:,} tagged words "
                f"(punctuation aside) are too few to guess from. Tag at least {ENOUGH}, check that "
                "the right column or tier was read, or let a pretrained model tag with --encoder."
            )
        return cls(Text.join([]), fallback)

    def __call__(self, text: Text) -> Text:
        is_missing = text.tags == UNKNOWN
        if not is_missing.any():
            return text
        if self.fallback:
            return self.fallback(text)
        word_clues, tags = _word_clues(text), text.tags.copy()
        for _ in range(2):  # The second round sees the first one's guesses beside each word.
            clues = np.c_[word_clues, _tag_clues(tags, text.starts)][is_missing]
            tags[is_missing] = np.argmax(sum(self._weights[rows] for rows in clues.T), axis=1)
        return replace(text, tags=tags, is_guessed=text.is_guessed | is_missing)

    @cached_property
    def _weights(self) -> Array:
        text, is_given = self.lesson, _is_given(self.lesson)
        given = np.where(is_given, text.tags, UNKNOWN)
        clues = np.c_[_word_clues(text), _tag_clues(given, text.starts)][is_given]
        weights = np.zeros((ROWS, len(UPOS)), "f4")
        # Interlinear text often tags no mark or figure at all.
        weights[_shape("."), TAG["PUNCT"]] = weights[_shape("1"), TAG["NUM"]] = 8
        weights[_shape("a"), TAG["NOUN"]] = 2  # With next to nothing to learn from, say noun.
        random = np.random.default_rng(0)
        squares = np.full_like(weights, 1e-2)
        for _ in range(PASSES):
            is_kept = random.random(clues.shape, "f4") >= DROPOUT
            order = random.permutation(len(clues))
            _learn(weights, squares, clues[order], is_kept, given[is_given][order])
        return weights


def with_guesses(texts: Iterable[Text]) -> Iterator[Text]:
    """A corpus's texts with every tag, for commands that write no words."""
    texts, count = iter(texts), 0
    first = up_to(LESSON, texts)
    guesser = Guesser.fit(Text.join(first))
    for text in chain(first, texts):
        count += int((text.tags == UNKNOWN).sum())
        yield guesser(text)
    report_guesses(count)


def report_guesses(count: int) -> None:
    """Say, once a command, how many tags were guessed."""
    if count:
        log.warning("%s word(s) had no tag. Their guessed tags have Guessed=UPOS.", f"{count:,}")


def _is_given(text: Text) -> Array:
    return (text.tags != UNKNOWN) & ~text.is_guessed


def _row(clue: str) -> int:
    return zlib.crc32(clue.encode()) % ROWS


def _shape(form: str) -> int:
    """The kinds of character in the word: L for letters, N for figures, P for punctuation."""
    return _row("".join(sorted({unicodedata.category(letter)[0] for letter in form} - {"M"})))


def _beside(values: Array, starts: Array) -> tuple[Array, Array]:
    """The values before and after each word, and -2 past its sentence's ends."""
    before, after = np.roll(values, 1), np.roll(values, -1)
    before[starts[:-1]] = after[starts[1:] - 1] = -2
    return before, after


def _rows_of(*clues: Array, first_kind: int) -> Array:
    """Scatter each kind of clue over the rows in its own way."""
    kinds = first_kind + np.arange(len(clues))
    return (np.stack(clues, axis=1) * 7919 + kinds * 104729) % ROWS


def _word_clues(text: Text) -> Array:
    """With shape (words, clues): rows of the weights."""
    spellings, ids = text.spellings, text.forms.ids
    words_beside = _beside(spellings.words[ids] % ROWS, text.starts)
    endings_beside = _beside(spellings.endings[ids] % ROWS, text.starts)
    capitals = text.forms.map(lambda form: form[0].isupper())
    capitals[text.starts[:-1]] += 2  # They say less at a sentence's start.
    others = (*words_beside, *endings_beside, capitals, text.glosses.map(_row))
    own = np.c_[spellings.pieces[ids] % ROWS, text.forms.map(_shape)]
    return np.c_[own, _rows_of(*others, first_kind=3)]


def _tag_clues(tags: Array, starts: Array) -> Array:
    before, after = _beside(tags, starts)
    return _rows_of(before, after, 20 * before + after, first_kind=0)


@kernel
def _learn(weights: Array, squares: Array, clues: Array, is_kept: Array, tags: Array) -> None:
    """One pass of AdaGrad."""
    for word in range(len(tags)):
        rows = clues[word][is_kept[word]]
        scores = np.zeros(weights.shape[1], np.float32)
        for row in rows:
            scores += weights[row]
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[tags[word]] -= 1
        for row in rows:
            for tag, error in enumerate(errors):
                squares[row, tag] += error * error
                weights[row, tag] -= LEARN_RATE * error / np.sqrt(squares[row, tag])
