"""Pairing the words of two analyses of one text, whose tokens and sentences may differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, zip_longest
from unicodedata import normalize

import numpy as np

from ..errors import XlingError
from ..text.arrays import Array, starts_of
from ..text.text import Text
from . import surface
from .block import Block
from .fields import Field
from .surface import Token

Span = tuple[int, int]  # Of letters, in a text without its spaces.


def letters_of(written: str) -> str:
    """What stays the same however a text is cut into tokens."""
    return re.sub(r"\s", "", normalize("NFC", written))


@dataclass(frozen=True)
class Analysis:
    """A text's words, and the tokens that they are written as."""

    trees: Text
    sentences: list[list[Token]]

    @classmethod
    def of(cls, blocks: Sequence[Block]) -> "Analysis":
        # The features are those that are written, and none that glosses imply.
        trees = Text.join([replace(block.trees(), feats=block[Field.FEATS]) for block in blocks])
        return cls(trees, [s for block in blocks for s in surface.tokens(block, split=False)])

    @cached_property
    def _forms(self) -> list[str]:
        return [letters_of(token.form) for sentence in self.sentences for token in sentence]

    @property
    def letters(self) -> str:
        return "".join(self._forms)

    @cached_property
    def token_cuts(self) -> Array:
        """Where each token starts among the letters, and where the last one ends."""
        return starts_of([len(form) for form in self._forms])

    @property
    def sentence_cuts(self) -> Array:
        return self.token_cuts[list(accumulate(map(len, self.sentences), initial=0))]

    @cached_property
    def word_spans(self) -> tuple[Array, Array, Array]:
        """For each word: where its token starts and ends, and whether that has other words."""
        sizes = np.array([len(token.words) for sentence in self.sentences for token in sentence])
        starts, ends = self.token_cuts[:-1], self.token_cuts[1:]
        return starts.repeat(sizes), ends.repeat(sizes), (sizes > 1).repeat(sizes)

    def words_within(self, span: Span) -> range:
        starts, ends, _ = self.word_spans
        return range(starts.searchsorted(span[0]), ends.searchsorted(span[1], "right"))


def align(gold: Analysis, predicted: Analysis) -> Array:
    """For each gold word, the predicted word that stands for it, or -1.

    Plain words pair up if they cover the same letters. Where either side has a multiword token,
    the words have no letters of their own, and pair up by their forms.
    """
    _check_letters(gold.letters, predicted.letters)
    gold_spans, found_spans = (
        list(zip(*(part.tolist() for part in side.word_spans[:2]))) for side in (gold, predicted)
    )
    word_at = {span: word for word, span in enumerate(found_spans)}
    match = np.array([word_at.get(span, -1) for span in gold_spans])

    gold_forms, found_forms = gold.trees.words.tolist(), predicted.trees.words.tolist()
    for span in _multiword_spans(gold, predicted):
        left, right = gold.words_within(span), predicted.words_within(span)
        match[left.start : left.stop] = -1
        forms = [gold_forms[word] for word in left], [found_forms[word] for word in right]
        for one, other in _common_subsequence(*forms):
            match[left[one]] = right[other]
    return match


def _check_letters(gold: str, found: str) -> None:
    if gold != found:
        at = next(i for i, (one, other) in enumerate(zip_longest(gold, found)) if one != other)
        raise XlingError(
            f"The two texts differ: the gold has {gold[at : at + 30]!r} where the prediction "
            f"has {found[at : at + 30]!r}. Score a parse of the gold file's own text."
        )


def _multiword_spans(*sides: Analysis) -> list[Span]:
    """The stretches that multiword tokens cover. Those that overlap are merged."""
    spans: set[Span] = set()
    for starts, ends, is_shared in (side.word_spans for side in sides):
        spans.update(zip(starts[is_shared].tolist(), ends[is_shared].tolist()))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The positions, in each list, of a longest subsequence that they share."""
    longest = np.zeros((len(left) + 1, len(right) + 1), int)  # Of the two lists from here on.
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            skipping = max(longest[i + 1, j], longest[i, j + 1])
            longest[i, j] = longest[i + 1, j + 1] + 1 if left[i] == right[j] else skipping
    i = j = 0
    while longest[i, j]:
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1, j] == longest[i, j]:
            i += 1
        else:
            j += 1
