"""Attachment scores: ours, without punctuation, and those of UD's official scorer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG, universal
from . import surface
from .block import Block


@dataclass
class Comparison:
    """Predicted trees beside gold ones. The arrays have an entry for each gold word."""

    gold: Text
    predicted: Text
    match: Array  # The predicted word, or -1.
    token_f1: float = 100.0
    sentence_f1: float = 100.0

    def __post_init__(self) -> None:
        gold, predicted, match = self.gold, self.predicted, self.match
        has_heads = (match >= 0) & (gold.heads != UNKNOWN) & (predicted.heads[match] != UNKNOWN)
        self.heads = has_heads & (match[gold.head_positions] == predicted.head_positions[match])
        relations = Column.join([gold.deprels, predicted.deprels]).rename(_relation).ids
        self.arcs = self.heads & (relations[: len(gold)] == relations[len(gold) :][match])
        self.scored = (gold.tags != TAG["PUNCT"]) & (gold.heads != UNKNOWN)

    @classmethod
    def of(cls, gold: Text, predicted: Text) -> "Comparison":
        """Compare two analyses of the same words."""
        return cls(gold, predicted, np.arange(len(gold)))

    @property
    def uas(self) -> float:
        return _percent(self.heads[self.scored].sum(), self.scored.sum())

    @property
    def las(self) -> float:
        return _percent(self.arcs[self.scored].sum(), self.scored.sum())

    def summary(self) -> dict[str, Any]:
        gold, predicted, match = self.gold, self.predicted, self.match
        mean_words = (len(gold) + len(predicted)) / 2
        tags = (match >= 0) & (gold.tags == predicted.tags[match])
        official = {
            "tokens": self.token_f1,
            "sentences": self.sentence_f1,
            "words": _percent((match >= 0).sum(), mean_words),
            "upos": _percent(tags.sum(), mean_words),
            "uas": _percent(self.heads.sum(), mean_words),
            "las": _percent(self.arcs.sum(), mean_words),
        }
        return {"uas": self.uas, "las": self.las, "words": int(self.scored.sum()), "ud": official}

    def by_relation(self) -> dict[str, dict[str, float]]:
        """Counts, precision and recall of labelled arcs, commonest relation first."""
        gold = np.array(self.gold.deprels.rename(_relation).tolist())[self.scored]
        guessed = np.array(self.predicted.deprels.rename(_relation).tolist())
        guessed, right = guessed[self.match[self.scored]], self.arcs[self.scored]
        table = {
            str(name): {
                "words": int((gold == name).sum()),
                "precision": _percent(right[gold == name].sum(), (guessed == name).sum()),
                "recall": _percent(right[gold == name].sum(), (gold == name).sum()),
            }
            for name in np.unique(gold)
        }
        return dict(sorted(table.items(), key=lambda item: -item[1]["words"]))


def _relation(deprel: str) -> str:
    return universal(deprel).lower()


def _percent(part: Any, whole: Any) -> float:
    return float(100 * part / whole) if whole else 0.0


class Cuts(NamedTuple):
    """A text without its spaces, and where an analysis cuts it."""

    text: str
    tokens: dict[int, tuple[int, int]]  # At each cut, how many words and tokens come before.
    sentences: list[int]

    @classmethod
    def of(cls, blocks: Sequence[Block]) -> "Cuts":
        sentences = [found for block in blocks for found in surface.tokens(block, split=False)]
        tokens = [token for sentence in sentences for token in sentence]
        forms = [re.sub(r"\s", "", normalize("NFC", token.form)) for token in tokens]
        cuts = list(accumulate(map(len, forms), initial=0))
        words = accumulate((len(token.words) for token in tokens), initial=0)
        ends = [cuts[count] for count in accumulate(map(len, sentences), initial=0)]
        return cls("".join(forms), dict(zip(cuts, zip(words, range(len(cuts))))), ends)


def compare(gold: Sequence[Block], predicted: Sequence[Block]) -> Comparison:
    """Align two analyses of one text by their characters, so tokens and sentences may differ."""
    trees = [Text.join([block.trees() for block in blocks]) for blocks in (gold, predicted)]
    words, true, found = [text.words.tolist() for text in trees], Cuts.of(gold), Cuts.of(predicted)
    if found.text != true.text:
        if words[0] == words[1]:  # One of the two lacks its multiword tokens.
            return Comparison.of(*trees)
        at = next(i for i, (a, b) in enumerate(zip_longest(found.text, true.text)) if a != b)
        raise XlingError(
            f"The two texts differ: the gold has {true.text[at : at + 30]!r} where the prediction "
            f"has {found.text[at : at + 30]!r}. Score a parse of the gold file's own text."
        )
    # Between two cuts that both make, words pair up if each is the whole stretch, or if they
    # match in a stretch that has a multiword token.
    match = np.full(len(trees[0]), -1)
    for start, end in pairwise(sorted(true.tokens.keys() & found.tokens.keys())):
        (first, gold_index), (last, gold_end) = true.tokens[start], true.tokens[end]
        (other, index), (other_last, index_end) = found.tokens[start], found.tokens[end]
        if last - first == other_last - other == 1:
            match[first] = other
        elif last - first > gold_end - gold_index or other_last - other > index_end - index:
            matcher = SequenceMatcher(None, words[0][first:last], words[1][other:other_last])
            for a, b, size in matcher.get_matching_blocks():
                match[first + a : first + a + size] = other + b + np.arange(size)
    f1s = _span_f1(true.tokens, found.tokens), _span_f1(true.sentences, found.sentences)
    return Comparison(trees[0], trees[1], match, *f1s)


def _span_f1(true_cuts: Iterable[int], found_cuts: Iterable[int]) -> float:
    true, found = set(pairwise(true_cuts)), set(pairwise(found_cuts))
    return _percent(2 * len(true & found), len(true) + len(found))
