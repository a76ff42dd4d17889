"""From a row for each word type to a row for each word, with its tag, spelling and features."""

import numpy as np

from ..compiled import kernel, trailing_zeros
from ..text.arrays import Array
from .base import ZERO, Backprop, Layer, Words, layer, weights

BITS = 128  # Two 64-bit integers a word.


def Bits(random: np.random.Generator, *, width: int, scale: float) -> Layer:
    """X[i] = relu(rows[types[i]] + sum of E[bit] over the traits of word i)"""
    return layer("bits", forward, {"E": weights(random, BITS, width, scale=scale)})


def forward(model: Layer, words: Words, is_train: bool) -> tuple[Array, Backprop]:
    rows, types, traits = words
    X = _add_traits(rows, types, model.get_param("E"), traits)

    def backprop(dX: Array) -> Array:
        d_rows, dE = _backprop_traits(dX, X, types, len(rows), traits)
        model.inc_grad("E", dE)
        return d_rows

    return X, backprop


@kernel
def _add_traits(embedded: Array, types: Array, E: Array, traits: Array) -> Array:
    X = np.empty((len(types), E.shape[1]), E.dtype)
    for word in range(len(X)):
        for unit in range(X.shape[1]):
            X[word, unit] = embedded[types[word], unit]
        for column in range(traits.shape[1]):
            bits = traits[word, column]
            while bits:
                row = 64 * column + trailing_zeros(bits)
                for unit in range(X.shape[1]):
                    X[word, unit] += E[row, unit]
                bits &= bits - 1
        for unit in range(X.shape[1]):
            X[word, unit] = max(X[word, unit], ZERO)
    return X


@kernel
def _backprop_traits(
    dX: Array, X: Array, types: Array, type_count: int, traits: Array
) -> tuple[Array, Array]:
    d_types = np.zeros((type_count, X.shape[1]), X.dtype)
    dE, d_sum = np.zeros((BITS, X.shape[1]), X.dtype), np.empty(X.shape[1], X.dtype)
    for word in range(len(X)):
        row = types[word]
        for unit in range(X.shape[1]):
            d_sum[unit] = dX[word, unit] if X[word, unit] > 0 else ZERO
            d_types[row, unit] += d_sum[unit]
        for column in range(traits.shape[1]):
            bits = traits[word, column]
            while bits:
                row = 64 * column + trailing_zeros(bits)
                for unit in range(X.shape[1]):
                    dE[row, unit] += d_sum[unit]
                bits &= bits - 1
    return d_types, dE
