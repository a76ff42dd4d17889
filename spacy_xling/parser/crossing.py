"""Fixed arcs that no projective tree holds: putting them back, and mending what that breaks."""

from dataclasses import replace

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.trees import is_crossing
from ..text.ud import TAG
from .grammar import Grammar


def with_fixed(parsed: Array, fixed: Array, starts: Array) -> Array:
    """Heads with every fixed arc, and the parsed ones that fit beside them."""
    heads, lost = parsed.copy(), np.flatnonzero((fixed != UNKNOWN) & (fixed != parsed))
    for sentence in np.unique(starts.searchsorted(lost, "right")):
        words = slice(starts[sentence - 1], starts[sentence])
        heads[words] = _restore(parsed[words].tolist(), fixed[words].tolist())
    return heads


def mended(trees: Text, given: Text, grammar: Grammar) -> Text:
    """Our punctuation steps out of crossings, and our labels that break the grammar are `dep`."""
    heads, has_dependents = trees.heads.copy(), np.bincount(trees.head_positions, None, len(trees))
    numbers = np.arange(len(trees)) - trees.starts[:-1].repeat(trees.lengths) + 1
    is_loose = (trees.tags == TAG["PUNCT"]) & (given.heads == UNKNOWN) & (has_dependents == 0)
    # An arc between neighbours crosses nothing.
    moves = is_loose & is_crossing(heads, trees.starts)
    heads[moves] = np.where(numbers == 1, 2, numbers - 1)[moves]
    heads[1:][moves[1:] & moves[:-1] & (numbers[1:] == 2)] = 3
    trees = replace(trees, heads=heads)

    is_open = given.deprels.map(lambda deprel: deprel in ("", "_"), bool) & (heads > 0)
    for blamed in (np.arange(len(trees)), trees.head_positions):  # The word, or else its head.
        deprels, words = trees.deprels.tolist(), blamed[list(grammar.faults(trees))]
        for word in words[is_open[words]].tolist():
            deprels[word] = "punct" if trees.tags[word] == TAG["PUNCT"] else "dep"
        trees = replace(trees, deprels=Column.of(deprels))
    return trees


def _restore(parsed: list[int], fixed: list[int]) -> list[int]:
    heads, group = [UNKNOWN, *fixed], list(range(len(fixed) + 1))

    def top(word: int) -> int:
        while group[word] != word:
            group[word] = group[group[word]]
            word = group[word]
        return word

    for word, head in enumerate(fixed, 1):
        if head > 0:
            group[word] = top(head)
    root = fixed.index(0) + 1 if 0 in fixed else top(parsed.index(0) + 1)
    heads[root] = 0
    for word, head in enumerate(parsed, 1):
        if heads[word] == UNKNOWN:
            heads[word] = head if head and top(head) != word else root
            group[word] = top(heads[word])
    return heads[1:]
