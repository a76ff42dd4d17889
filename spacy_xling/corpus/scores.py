"""Scores: ours, without punctuation, and those of UD's official scorer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG, universal
from .alignment import Analysis, align
from .block import Block

SCORED_FEATURES = (  # The universal ones of 2018, when the official scores were defined.
    *("Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender"),
    *("Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"),
    *("Tense", "VerbForm", "Voice"),
)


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
        self.arcs = self.heads & self._agree("deprels", _relation)
        self.scored = (gold.tags != TAG["PUNCT"]) & (gold.heads != UNKNOWN)

    @classmethod
    def of(cls, gold: Text, predicted: Text) -> "Comparison":
        """Compare two analyses of the same words."""
        return cls(gold, predicted, np.arange(len(gold)))

    @classmethod
    def aligned(cls, gold: Analysis, predicted: Analysis) -> "Comparison":
        """Compare two analyses of the same text, whose tokens and sentences may differ."""
        has_same_words = gold.trees.words.tolist() == predicted.trees.words.tolist()
        if has_same_words and gold.letters != predicted.letters:  # One lacks its multiword tokens.
            return cls.of(gold.trees, predicted.trees)
        return cls(
            gold.trees,
            predicted.trees,
            align(gold, predicted),
            token_f1=_span_f1(gold.token_cuts, predicted.token_cuts),
            sentence_f1=_span_f1(gold.sentence_cuts, predicted.sentence_cuts),
        )

    @property
    def uas(self) -> float:
        return _percent(self.heads[self.scored].sum(), self.scored.sum())

    @property
    def las(self) -> float:
        return _percent(self.arcs[self.scored].sum(), self.scored.sum())

    def summary(self) -> dict[str, Any]:
        return {
            "uas": self.uas,
            "las": self.las,
            "words": int(self.scored.sum()),
            "ud": self.official(),
            "relations": self.by_relation(),
        }

    def official(self) -> dict[str, float]:
        """UD's F1 scores, which count punctuation."""
        gold, is_matched = self.gold, self.match >= 0
        words = (len(gold) + len(self.predicted)) / 2
        has_tag = (gold.tags != UNKNOWN) & ~gold.is_guessed
        tags = is_matched & has_tag & (gold.tags == self.predicted.tags[self.match])
        lemmas = self._agree("lemmas") | is_matched & gold.lemmas.map("_".__eq__, bool)
        return {
            "tokens": self.token_f1,
            "sentences": self.sentence_f1,
            "words": _percent(is_matched.sum(), words),
            "upos": _percent(tags.sum(), words - (~has_tag).sum()),
            "xpos": _percent(self._agree("xpos").sum(), words),
            "ufeats": _percent(self._agree("feats", _scored_features).sum(), words),
            "lemmas": _percent(lemmas.sum(), words),
            "uas": _percent(self.heads.sum(), words),
            "las": _percent(self.arcs.sum(), words),
        }

    def by_relation(self) -> dict[str, dict[str, float]]:
        """Counts, precision and recall of labelled arcs, commonest relation first."""
        is_counted = self.predicted.tags != TAG["PUNCT"]  # Unless it has a gold word to go by.
        is_counted[self.match[self.match >= 0]] = self.scored[self.match >= 0]
        gold = _count_relations(self.gold, self.scored)
        right = _count_relations(self.gold, self.scored & self.arcs)
        predicted = _count_relations(self.predicted, is_counted)
        return {
            name: {
                "words": gold[name],
                "predicted": predicted[name],
                "precision": _percent(right[name], predicted[name]),
                "recall": _percent(right[name], gold[name]),
            }
            for name in sorted(gold | predicted, key=lambda name: (-gold[name], name))
        }

    def _agree(self, field: str, reduce: Callable[[str], str] = str) -> Array:
        """Where a gold word's match has the same in a column."""
        columns = [getattr(text, field) for text in (self.gold, self.predicted)]
        gold, predicted = np.split(Column.join(columns).rename(reduce).ids, [len(self.gold)])
        return (self.match >= 0) & (gold == predicted[self.match])


def compare(gold: Sequence[Block], predicted: Sequence[Block]) -> Comparison:
    return Comparison.aligned(Analysis.of(gold), Analysis.of(predicted))


def _relation(deprel: str) -> str:
    return universal(deprel).lower()


def _scored_features(feats: str) -> str:
    return "|".join(sorted(f for f in feats.split("|") if f.partition("=")[0] in SCORED_FEATURES))


def _count_relations(trees: Text, is_counted: Array) -> Counter[str]:
    return Counter(trees.deprels.rename(_relation)[np.flatnonzero(is_counted)].tolist())


def _percent(part: Any, whole: Any) -> float:
    return float(100 * part / whole) if whole else 0.0


def _span_f1(gold_cuts: Array, found_cuts: Array) -> float:
    gold, found = set(pairwise(gold_cuts.tolist())), set(pairwise(found_cuts.tolist()))
    return _percent(2 * len(gold & found), len(gold) + len(found))
