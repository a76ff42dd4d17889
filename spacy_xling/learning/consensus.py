"""How usual a label is across treebanks, given the tags of the dependent and its head.

Each treebank has labelling habits of its own. A new language is more likely to follow the
majority than whichever source it happens to resemble.
"""

from collections.abc import Iterable

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import UPOS

SMOOTHING, FLOOR = 10, 0.002


class Consensus:
    def __init__(self, labelled: Iterable[tuple[Text, Array]], label_count: int) -> None:
        """Each treebank, given with its label numbers, has an equal vote."""
        votes = np.zeros((len(UPOS), len(UPOS), label_count))
        for trees, labels in labelled:
            counts = np.zeros_like(votes)
            np.add.at(counts, _cells(trees, labels), labels >= 0)
            votes += counts / (counts.sum(axis=2, keepdims=True) + SMOOTHING)
        best = votes.max(axis=2, keepdims=True)
        self._usual = np.maximum((votes + 0.01) / (best + 0.01), FLOOR).astype("f4")

    def of(self, trees: Text, labels: Array) -> Array:
        """1 for the usual label, and toward 0 for a rare one."""
        return self._usual[_cells(trees, labels)]


def _cells(trees: Text, labels: Array) -> tuple[Array, Array, Array]:
    return trees.tags, trees.tags[trees.head_positions], labels
