"""Keeping confidence honest as a parser learns, which makes it surer whether it is right or not."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..corpus.scores import Comparison
from ..parser import binding
from ..parser.confidence import SAMPLES, SECOND_CHANCE, Observed
from ..parser.parser import Parser
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text

ENOUGH = 300  # Corrected words. A parser that has learned fewer has hardly moved.
PLENTY = 1500  # With so many, the halves need not change places, which saves a training.
MOST_TREES = 600  # To cross-validate on. More would only cost time.
COMPARED = 2000  # Words on which a student is compared with its teacher.
Learn = Callable[[Text], Parser]  # From corrected trees.


def folds(trees: Text, learn: Learn, count: int) -> Iterator[tuple[Parser, Text]]:
    """Parts of the trees, each with what `learn` makes of the other parts.

    A sentence that is there twice stays in one part.
    """
    trees = trees.spread(MOST_TREES)
    parts = np.unique(trees.fingerprints(), return_inverse=True)[1] % count
    for part in np.unique(parts):
        if (parts != part).any():
            rest, held_out = np.flatnonzero(parts != part), np.flatnonzero(parts == part)
            yield learn(trees.take(rest)), trees.take(held_out)


def on_trees(parser: Parser, trees: Text, learn: Learn) -> Parser:
    """`parser` is `learn(trees)`. Half of the trees test what the other half teaches."""
    if np.count_nonzero(trees.heads != UNKNOWN) < ENOUGH:
        return parser
    halves = islice(folds(trees, learn, 2), 1 if len(trees) >= PLENTY else 2)
    return _fitted(parser, [against_gold(*half) for half in halves])


def like_teacher(student: Parser, teacher: Parser, text: Text) -> Parser:
    """Make the student as sure of this text's arcs as its teacher is, and no surer."""
    text = text.spread(text.sentence_count * COMPARED // max(len(text), 1) + 1).without_trees()
    if not len(text):
        return replace(student, calibration=teacher.calibration)
    taught, head_chances, arc_chances, _ = teacher.parse(text, confidence=True)
    assert head_chances is not None and arc_chances is not None
    trees, evidence = student.search(text, SAMPLES)
    comparison, label_chances = Comparison.of(taught, trees), arc_chances / head_chances
    heads = np.where(comparison.heads, head_chances, SECOND_CHANCE * (1 - head_chances))
    labels = np.where(comparison.arcs, label_chances, SECOND_CHANCE * (1 - label_chances))
    labels[~comparison.heads | _is_ruled(student, trees)] = np.nan
    return _fitted(student, [Observed(trees, evidence, heads, labels)])


def against_gold(parser: Parser, gold: Text) -> Observed:
    trees, evidence = parser.search(gold.without_trees(), SAMPLES)
    comparison = Comparison.of(gold, trees)
    has_label = gold.deprels.map("_".__ne__, bool) & ~_is_ruled(parser, trees)
    heads = np.where(gold.heads != UNKNOWN, comparison.heads, np.nan)
    return Observed(trees, evidence, heads, np.where(has_label, comparison.arcs, np.nan))


def _is_ruled(parser: Parser, trees: Text) -> Array:
    return binding.wishes(parser.rules, trees, np.ones(len(trees), bool)).winners != UNKNOWN


def _fitted(parser: Parser, observed: list[Observed]) -> Parser:
    return replace(parser, calibration=parser.calibration.fitted(observed)) if observed else parser
