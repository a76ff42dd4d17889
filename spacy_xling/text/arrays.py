"""Words laid end to end, and where their sentences start."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..compiled import kernel

Array = np.ndarray[Any, Any]
UNKNOWN = -1  # A head or label that nobody has decided.


@kernel
def distinct(keys: Array) -> tuple[Array, Array]:
    """The integers in order of appearance, and where each key is among them. Hashes, not sorts."""
    size = 4
    while size < 2 * len(keys):
        size *= 2
    slots, values, ids = np.full(size, -1, np.int32), np.empty_like(keys), np.empty_like(keys)
    count = 0
    for index, key in enumerate(keys):
        slot = (key * 0x2545F4914F6CDD1D >> 32) & (size - 1)
        while slots[slot] >= 0 and values[slots[slot]] != key:
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], values[count] = count, key
            count += 1
        ids[index] = slots[slot]
    return values[:count], ids


def starts_of(lengths: Sequence[int] | Array) -> Array:
    """Where each of these consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = lengths
    return starts.cumsum()


def spans(starts: Array, size: int) -> Iterator[tuple[int, int]]:
    """Cut sentences into consecutive ranges of about `size` words."""
    first, count = 0, len(starts) - 1
    while first < count:
        last = min(int(starts.searchsorted(starts[first] + size)), count)
        yield first, last
        first = last


def select(starts: Array, sentences: Array) -> tuple[Array, Array]:
    """The positions of the words of these sentences, and the starts of the selection."""
    lengths = starts[sentences + 1] - starts[sentences]
    chosen = starts_of(lengths)
    return np.repeat(starts[sentences] - chosen[:-1], lengths) + np.arange(chosen[-1]), chosen
