"""From a parser's evidence to the chance that it is right.

Two logistic curves, each on a few clues, give

    HeadConfidence = P(the head is right)
    ArcConfidence  = P(the head is right) × P(the label is right, given the head)
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import TAG
from .binding import Ruled, are_equal
from .search import Evidence

SAMPLES = 24
WIDEST_MARGIN = 12
RULE_CHANCE = 0.9  # That a rule's label is right, where the head is.
SECOND_CHANCE = 0.48  # That a second choice is right where the first is wrong, on held-out sources.
STIFFNESS = 2.0  # How firmly a fit holds to the old weights. It matters only with few words.


class Observed(NamedTuple):
    """A parser's own trees with its evidence, and how far each arc turned out to be right."""

    trees: Text
    evidence: Evidence
    head_is_right: Array  # From 0 to 1, or NaN where nobody knows.
    label_is_right: Array  # The same, given the head.


class Calibration(NamedTuple):
    """The weight of each clue. The defaults were fitted on languages that the parser never saw."""

    head: float = -0.92
    head_votes: float = 0.95
    sentence_votes: float = 1.53
    distance: float = -0.02
    sentence_length: float = 0.22
    label: float = -1.36
    margin: float = 0.47
    label_votes: float = 0.81

    def chances(self, evidence: Evidence, trees: Text, ruled: Ruled | None) -> tuple[Array, Array]:
        """That each head is right, and that head and relation both are."""
        head_weights, label_weights = self._weights
        head = _logistic(_head_clues(trees, evidence) @ head_weights)
        label = _logistic(_label_clues(evidence) @ label_weights)
        label[_has_one_label(trees)] = 1
        if ruled:
            gave_way = ~are_equal(ruled.own.deprels, trees.deprels)
            label = np.select([ruled.is_bound, gave_way], [RULE_CHANCE, SECOND_CHANCE], label)
        return head, head * label

    def fitted(self, observed: Sequence[Observed]) -> "Calibration":
        head_clues = np.vstack([_head_clues(part.trees, part.evidence) for part in observed])
        label_clues = np.vstack([_label_clues(part.evidence) for part in observed])
        heads = np.concatenate([part.head_is_right for part in observed])
        labels = np.concatenate([part.label_is_right for part in observed])
        had_choice = ~np.concatenate([_has_one_label(part.trees) for part in observed])
        head_weights, label_weights = self._weights
        return Calibration(
            *_regress(head_clues, heads, np.ones(len(heads)), head_weights),
            *_regress(label_clues, labels, np.nan_to_num(heads) * had_choice, label_weights),
        )

    @property
    def _weights(self) -> list[Array]:
        return np.split(np.array(self), [self._fields.index("label")])


def _head_clues(trees: Text, evidence: Evidence) -> Array:
    votes, lengths = evidence.head_votes, trees.lengths
    sentence_votes = np.add.reduceat(evidence.arc_votes, trees.starts[:-1]) / lengths
    return np.c_[
        np.ones(len(trees)),
        np.log((votes + 0.03) / (1.03 - votes)),
        sentence_votes.repeat(lengths),
        np.log1p(np.abs(trees.head_positions - np.arange(len(trees)))),
        np.log(lengths).repeat(lengths),
    ]


def _label_clues(evidence: Evidence) -> Array:
    head_votes, arc_votes, margins = evidence
    label_votes = (arc_votes + 0.02) / (head_votes + 0.02)
    return np.c_[np.ones(len(margins)), np.minimum(margins, WIDEST_MARGIN), label_votes]


def _has_one_label(trees: Text) -> Array:
    return (trees.heads == 0) | (trees.tags == TAG["PUNCT"])


def _logistic(scores: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def _regress(clues: Array, targets: Array, counts: Array, old: Array) -> list[float]:
    """Logistic regression, with each row counted so many times, pulled toward the `old` weights.

    Each step minimises a quadratic bound on the loss, so that it cannot overshoot.
    """
    counts, targets = counts * ~np.isnan(targets), np.nan_to_num(targets)
    bound = np.linalg.inv(clues.T * counts @ clues / 4 + STIFFNESS * np.eye(len(old)))
    weights = old
    for _ in range(60):
        errors = counts * (_logistic(clues @ weights) - targets)
        weights = weights - bound @ (clues.T @ errors + STIFFNESS * (weights - old))
    return weights.round(3).tolist()
