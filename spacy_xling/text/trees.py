"""What makes heads a tree."""

import numpy as np

from ..compiled import kernel
from .arrays import UNKNOWN, Array


def find_fault(heads: Array, starts: Array, complete: bool, one_root: bool) -> tuple[int, str]:
    """A word whose head no tree can hold, and why; or an empty reason."""
    lengths = np.diff(starts)
    first = np.repeat(starts[:-1], lengths)
    if (faulty := heads > np.repeat(lengths, lengths)).any():
        return int(faulty.argmax()), "points to no word. Give it a word's ID, or 0 for the root."
    if complete and (faulty := heads == UNKNOWN).any():
        return int(faulty.argmax()), "has no head. This command needs complete trees."
    roots = np.r_[0, np.cumsum(heads == 0)]
    if one_root and (faulty := (heads == 0) & (roots[:-1] > roots[first])).any():
        return int(faulty.argmax()), "is a second root. Attach it, or write _ to leave it open."
    ancestors = tops(np.where(heads > 0, first + heads - 1, np.arange(len(heads))), lengths)
    if (faulty := heads[ancestors] > 0).any():
        return int(ancestors[faulty.argmax()]), "is its own ancestor. Change a head in the cycle."
    return 0, ""


def tops(parents: Array, lengths: Array) -> Array:
    """Follow parents as far as they go: to a word that is its own parent, or into a cycle."""
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        parents = parents[parents]
    return parents


@kernel
def is_crossing(heads: Array, starts: Array) -> Array:
    """Whether each word's arc crosses another. A root's arc comes from before the sentence."""
    crossing = np.zeros(len(heads), np.bool_)
    for sentence in range(len(starts) - 1):
        tree = heads[starts[sentence] : starts[sentence + 1]]
        for word, head in enumerate(tree, 1):
            low, high = min(word, head), max(word, head)
            for inner in range(low + 1, high if head > 0 else 0):
                if tree[inner - 1] != UNKNOWN and not low <= tree[inner - 1] <= high:
                    crossing[starts[sentence] + word - 1] = True
                    crossing[starts[sentence] + inner - 1] = True
    return crossing


def with_one_root(heads: Array, starts: Array) -> Array:
    """Attach each sentence's later roots to its first."""
    roots = np.flatnonzero(heads == 0)
    offsets = starts[starts.searchsorted(roots, "right") - 1]
    first_roots = roots[roots.searchsorted(offsets)]
    heads = heads.copy()
    heads[roots] = np.where(roots == first_roots, 0, first_roots - offsets + 1)
    return heads
