"""The first layer: a word's vector and traits in one row."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...compiled import kernel
from ...corpus.text import Array
from ..batch import Batch
from ..traits import BITS
from .base import ZERO, Backprop, Layer, layer, weights


def Embed(random: np.random.Generator, *, vector_width: int, width: int) -> Layer:
    """X[i] = relu(vectors[types[i]] @ W + sum of E[bit] over the traits of word i)

    The product is computed once for each word type.
    """
    params = {
        "W": weights(random, vector_width, width),
        "E": weights(random, BITS, width, scale=0.2),
    }
    return layer("embed", forward, params)


def forward(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    W, E = model.get_param("W"), model.get_param("E")
    X = add_traits(batch.vectors @ W, batch.types, E, batch.traits)

    def backprop(dX: Array) -> None:
        d_types, dE = backprop_traits(dX, X, batch.types, len(batch.vectors), batch.traits)
        model.inc_grad("W", batch.vectors.T @ d_types)
        model.inc_grad("E", dE)

    return X, backprop


@kernel
def add_traits(embedded: Array, types: Array, E: Array, traits: Array) -> Array:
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
def backprop_traits(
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
