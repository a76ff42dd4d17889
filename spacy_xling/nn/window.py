"""A word sees the words at a fixed distance on either side."""

from functools import partial

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from .base import ONE, ZERO, Backprop, Layer
from .residual import Residual


def Window(random: np.random.Generator, *, width: int, dilation: int) -> Layer:
    """mix(P)[i] = P[i - dilation, 0] + P[i, 1] + P[i + dilation, 2], within the sentence"""
    return Residual(random, partial(mix, dilation=dilation), width=width, parts=3)


def mix(product: Array, starts: Array, dilation: int) -> tuple[Array, Backprop]:
    def backprop(d_mixed: Array) -> Array:
        return _scatter(d_mixed, starts, dilation).reshape(product.shape)

    return _gather(product.reshape(len(product), 3, -1), starts, dilation), backprop


@kernel
def _gather(parts: Array, starts: Array, dilation: int) -> Array:
    mixed = np.empty((len(parts), parts.shape[2]), parts.dtype)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for word in range(start, end):
            left, has_left = (word - dilation, ONE) if word - dilation >= start else (word, ZERO)
            right, has_right = (word + dilation, ONE) if word + dilation < end else (word, ZERO)
            for unit in range(mixed.shape[1]):
                sides = has_left * parts[left, 0, unit] + has_right * parts[right, 2, unit]
                mixed[word, unit] = parts[word, 1, unit] + sides
    return mixed


@kernel
def _scatter(d_mixed: Array, starts: Array, dilation: int) -> Array:
    d_parts = np.empty((len(d_mixed), 3, d_mixed.shape[1]), d_mixed.dtype)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for word in range(start, end):
            for part in range(3):
                reader = word + (1 - part) * dilation
                reader, was_read = (reader, ONE) if start <= reader < end else (word, ZERO)
                for unit in range(d_mixed.shape[1]):
                    d_parts[word, part, unit] = was_read * d_mixed[reader, unit]
    return d_parts
