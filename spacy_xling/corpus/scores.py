"""Attachment scores: ours, without punctuation, and those of UD's official scorer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, zip_longest
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import XlingError
from . import surface
from .block import Block
from .text import TAG, UNKNOWN, Array, Column, Text, universal


@dataclass
class Comparison:
    """Predicted trees beside gold ones. The arrays have an entry for each gold word."""

    gold: Text
    predicted: Text
    match: Array  # The predicted word, or -1.
    token_f1: float = 100.0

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
        ends = [set(map(tuple, np.c_[s[:-1], s[1:] - 1])) for s in (gold.starts, predicted.starts)]
        sentences = sum((match[first], match[last]) in ends[1] for first, last in ends[0])
        tags = (match >= 0) & (gold.tags == predicted.tags[match])
        official = {
            "tokens": self.token_f1,
            "sentences": _percent(sentences, (len(ends[0]) + len(ends[1])) / 2),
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


def compare(gold: Sequence[Block], predicted: Sequence[Block]) -> Comparison:
    """Align two analyses of one text by their characters, so tokens and sentences may differ."""
    trees = [Text.join([block.trees() for block in blocks]) for blocks in (gold, predicted)]
    words = [text.words.tolist() for text in trees]
    if words[0] == words[1]:
        return Comparison.of(*trees)
    (gold_text, gold_tokens), (text, tokens) = _tokens(gold), _tokens(predicted)
    if text != gold_text:
        at = next(i for i, pair in enumerate(zip_longest(text, gold_text)) if pair[0] != pair[1])
        raise XlingError(
            f"The two texts differ: the gold has {gold_text[at : at + 30]!r} where the prediction "
            f"has {text[at : at + 30]!r}. Score a parse of the gold file's own text."
        )
    # Between two cuts that both make, words pair up if each is the whole stretch, or if they
    # match in a stretch that has a multiword token.
    match, same = np.full(len(trees[0]), -1), 0
    for start, end in pairwise(sorted(gold_tokens.keys() & tokens.keys())):
        (first, gold_index), (last, gold_end) = gold_tokens[start], gold_tokens[end]
        (other, index), (other_last, index_end) = tokens[start], tokens[end]
        same += gold_end - gold_index == index_end - index == 1
        if last - first == other_last - other == 1:
            match[first] = other
        elif last - first > gold_end - gold_index or other_last - other > index_end - index:
            matcher = SequenceMatcher(None, words[0][first:last], words[1][other:other_last])
            for a, b, size in matcher.get_matching_blocks():
                match[first + a : first + a + size] = other + b + np.arange(size)
    token_f1 = _percent(same, (len(gold_tokens) + len(tokens)) / 2 - 1)
    return Comparison(trees[0], trees[1], match, token_f1)


def _tokens(blocks: Sequence[Block]) -> tuple[str, dict[int, tuple[int, int]]]:
    """The text without spaces and, at each cut, how many words and tokens come before it."""
    tokens = [t for block in blocks for found in surface.tokens(block, split=False) for t in found]
    forms = [re.sub(r"\s", "", normalize("NFC", token.form)) for token in tokens]
    cuts = accumulate(map(len, forms), initial=0)
    words = accumulate((len(token.words) for token in tokens), initial=0)
    return "".join(forms), dict(zip(cuts, zip(words, range(len(tokens) + 1))))
