"""A word sees the whole sentence, through a gated running average from each end."""

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from .base import HALF, ONE, ZERO, Backprop, Layer
from .residual import Residual


def Scan(random: np.random.Generator, *, width: int) -> Layer:
    """mix(P)[i] = H[i] = keep * H[i - 1] + (1 - keep) * P[i, 0], keep = squash(P[i, 1])

    Half of the units run left to right and half right to left. The gates do not depend on H,
    so this costs one matrix product for the batch where an LSTM needs one for each position.
    squash(g) = (1 + g / sqrt(1 + g²)) / 2 is a sigmoid that vectorises.
    """
    return Residual(random, mix, width=width, parts=2)


def mix(product: Array, starts: Array) -> tuple[Array, Backprop]:
    parts = product.reshape(len(product), 2, 2, -1)  # Word, direction, value or gate, unit.
    H = _scan(parts, starts)

    def backprop(dH: Array) -> Array:
        return _backprop_scan(dH.reshape(H.shape), H, parts, starts).reshape(product.shape)

    return H.reshape(len(product), -1), backprop


@kernel
def _scan(parts: Array, starts: Array) -> Array:
    H, memory = np.empty_like(parts[:, :, 0]), np.empty(parts.shape[3], parts.dtype)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for side in range(2):
            memory[:] = 0
            for offset in range(end - start):
                word = end - 1 - offset if side else start + offset
                for unit in range(len(memory)):
                    value, gate = parts[word, side, 0, unit], parts[word, side, 1, unit]
                    keep = HALF + HALF * gate / np.sqrt(ONE + gate * gate)
                    H[word, side, unit] = memory[unit] = value + keep * (memory[unit] - value)
    return H


@kernel
def _backprop_scan(dH: Array, H: Array, parts: Array, starts: Array) -> Array:
    d_parts, d_memory = np.empty_like(parts), np.empty(parts.shape[3], parts.dtype)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for side in range(2):
            d_memory[:] = 0
            for offset in range(end - start - 1, -1, -1):
                word = end - 1 - offset if side else start + offset
                before, has_before = (word - 1 + 2 * side, ONE) if offset else (word, ZERO)
                for unit in range(len(d_memory)):
                    value, gate = parts[word, side, 0, unit], parts[word, side, 1, unit]
                    root = ONE / np.sqrt(ONE + gate * gate)
                    keep, d_state = HALF + HALF * gate * root, d_memory[unit] + dH[word, side, unit]
                    d_keep = d_state * (has_before * H[before, side, unit] - value)
                    d_parts[word, side, 0, unit] = d_state * (ONE - keep)
                    d_parts[word, side, 1, unit] = d_keep * HALF * root * root * root
                    d_memory[unit] = d_state * keep
    return d_parts
