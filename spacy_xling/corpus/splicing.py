"""Reading spans of bytes as strings, and replacing them, with no Python call for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array, distinct, starts_of
from ..text.column import Column


class Spans(NamedTuple):
    first: Array
    last: Array  # One past each span's end.


def read(data: bytes, spans: Spans) -> Column:
    """Each distinct string is decoded once. A span lies inside one line."""
    first, last = map(np.ascontiguousarray, spans)
    pool = np.frombuffer(data, np.uint8)
    hashes, ids = distinct(_hash(pool, first, last))
    examples = np.empty(len(hashes), int)
    examples[ids] = np.arange(len(ids))
    # Each is taken with the byte after it, which becomes a newline to split at.
    first, last = first[examples], last[examples] + 1
    lines = _gather(pool, first, last)
    lines[(last - first).cumsum() - 1] = ord("\n")
    return Column(lines.tobytes().decode().split("\n")[:-1], ids)


def splice(data: bytes, changes: Sequence[tuple[Spans, Column]]) -> bytes:
    """Put strings in the place of spans. Each change has one for each word, in order of place."""
    if not changes:
        return data
    pool, new_spans = _pooled(data, [strings for _, strings in changes])
    old, new = _word_by_word([spans for spans, _ in changes]), _word_by_word(new_spans)
    kept = Spans(np.r_[0, old.last], np.r_[old.first, len(data)])
    return _gather(np.frombuffer(pool, np.uint8), *_by_turns(kept, new)).tobytes()


def _pooled(data: bytes, columns: Sequence[Column]) -> tuple[bytes, list[Spans]]:
    """The data with the columns' distinct strings after it, and where each word's string is."""
    parts, spans = [data], []
    for column in columns:
        encoded = [value.encode() for value in column.values]
        bounds = sum(map(len, parts)) + starts_of([len(value) for value in encoded])
        parts.append(b"".join(encoded))
        spans.append(Spans(bounds[column.ids], bounds[column.ids + 1]))
    return b"".join(parts), spans


def _word_by_word(by_column: Sequence[Spans]) -> Spans:
    return Spans(*(np.stack(side, axis=1).ravel() for side in zip(*by_column)))


def _by_turns(outer: Spans, inner: Spans) -> Spans:
    """The first outer span, the first inner one, and so on, to the last outer one."""
    merged = np.empty((2, 2 * len(inner.first) + 1), int)
    merged[:, 0::2], merged[:, 1::2] = outer, inner
    return Spans(*merged)


@kernel
def _hash(data: Array, first: Array, last: Array) -> Array:
    """64 bits for each span, which tell a block's few thousand strings apart."""
    hashes = np.empty(len(first), np.int64)
    for span in range(len(first)):
        value = last[span] - first[span]
        for at in range(first[span], last[span]):
            value = (value * 0x2545F4914F6CDD1D) ^ (value >> 29) ^ data[at]
        hashes[span] = value
    return hashes


@kernel
def _gather(pool: Array, first: Array, last: Array) -> Array:
    joined, filled = np.empty((last - first).sum(), np.uint8), 0
    for run in range(len(first)):
        source, target = pool[first[run] : last[run]], joined[filled:]
        for at in range(len(source)):
            target[at] = source[at]
        filled += len(source)
    return joined
