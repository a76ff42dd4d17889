"""Rows that are summed, and that learn on their own: a step touches only the rows that it used."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import storage
from ..compiled import kernel
from ..nn.base import ZERO
from ..text.arrays import Array

ABSENT = -1  # In place of a row.
LEAST = 2  # Nothing is stored that the corpus shows only once: that may be a name or a secret.
DAMPING = 1e-3  # Keeps a row's first steps small where its gradient is.
MEMORY, EPSILON = np.float32(0.95), np.float32(1e-12)


@dataclass
class Keys:
    """The sorted hashes of what has a row."""

    hashes: Array

    @classmethod
    def of(cls, hashes: Array, most: int, least: int = LEAST) -> "Keys":
        """The commonest of those that recur."""
        found, counts = np.unique(hashes, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:most]
        return cls(np.sort(found[commonest[counts[commonest] >= least]]).astype(int))

    def __len__(self) -> int:
        return len(self.hashes)

    def rows(self, hashes: Array) -> Array:
        return _find(hashes.ravel(), self.hashes, self._slots).reshape(hashes.shape)

    @cached_property
    def _slots(self) -> Array:
        return _slots_of(self.hashes)

    def pack(self) -> bytes:
        return self.hashes.astype("<i8").tobytes()

    @classmethod
    def unpack(cls, data: bytes) -> "Keys":
        return cls(np.frombuffer(data, "<i8").astype(int))


@dataclass
class Embedding:
    weights: Array
    rate: float = 0.0

    @classmethod
    def zeros(cls, rows: int, width: int) -> "Embedding":
        return cls(np.zeros((rows, width), "f4"))

    def sum(self, rows: Array) -> Array:
        """Y[i] = sum of weights[row] over rows[i]"""
        return _sum(self.weights, rows)

    def learn(self, rows: Array, dY: Array) -> None:
        """A step of RMSProp, with one scale for each row."""
        _learn(self.weights, self._squares, rows, dY, self.rate)

    def halve(self) -> None:
        """Round to half precision, which is as accurate and is stored in half the space."""
        self.weights = self.weights.astype("f2").astype("f4")

    @cached_property
    def _squares(self) -> Array:
        return np.full(len(self.weights), DAMPING, "f4")

    def pack(self) -> dict[str, Any]:
        return storage.pack_array(self.weights)

    @classmethod
    def unpack(cls, packed: dict[str, Any]) -> "Embedding":
        return cls(storage.unpack_array(packed))


@kernel
def _slot(key: int, size: int) -> int:
    return (key * 0x2545F4914F6CDD1D >> 32) & (size - 1)


@kernel
def _slots_of(keys: Array) -> Array:
    size = 4
    while size < 4 * len(keys):
        size *= 2
    slots = np.full(size, ABSENT, np.int32)
    for row, key in enumerate(keys):
        slot = _slot(key, size)
        while slots[slot] != ABSENT:
            slot = (slot + 1) & (size - 1)
        slots[slot] = row
    return slots


@kernel
def _find(wanted: Array, keys: Array, slots: Array) -> Array:
    rows = np.empty(len(wanted), np.int64)
    for index, key in enumerate(wanted):
        slot = _slot(key, len(slots))
        while slots[slot] != ABSENT and keys[slots[slot]] != key:
            slot = (slot + 1) & (len(slots) - 1)
        rows[index] = slots[slot]
    return rows


@kernel
def _sum(weights: Array, rows: Array) -> Array:
    sums = np.zeros((len(rows), weights.shape[1]), weights.dtype)
    for item in range(len(rows)):
        for slot in range(rows.shape[1]):
            row = rows[item, slot]
            if row != ABSENT:
                for unit in range(weights.shape[1]):
                    sums[item, unit] += weights[row, unit]
    return sums


@kernel
def _learn(weights: Array, squares: Array, rows: Array, dY: Array, rate: float) -> None:
    width = weights.shape[1]
    for item in range(len(rows)):
        square = ZERO
        for unit in range(width):
            square += dY[item, unit] * dY[item, unit]
        for slot in range(rows.shape[1]):
            row = rows[item, slot]
            if row != ABSENT:
                squares[row] = MEMORY * squares[row] + square / np.float32(width) + EPSILON
                size = np.float32(rate) / np.sqrt(squares[row])
                for unit in range(width):
                    weights[row, unit] -= size * dY[item, unit]
