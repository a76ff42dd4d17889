"""A word type is the sum of the pieces of its spelling."""

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from .base import Backprop, Layer, layer, weights
from .batch import Batch

DROPPED = -1  # A piece that training has left out.


def Hashed(random: np.random.Generator, *, rows: int, width: int) -> Layer:
    """Y[i] = sum of H[piece % rows] over pieces[i]"""
    return layer("hashed", forward, {"H": weights(random, rows, width, scale=0.01)})


def forward(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    H, pieces = model.get_param("H"), batch.pieces

    def backprop(dY: Array) -> None:
        model.inc_grad("H", _backprop_pieces(dY, pieces, len(H)))

    return _sum_pieces(H, pieces), backprop


@kernel
def _sum_pieces(H: Array, pieces: Array) -> Array:
    sums = np.zeros((len(pieces), H.shape[1]), H.dtype)
    for word in range(len(pieces)):
        for slot in range(pieces.shape[1]):
            if pieces[word, slot] != DROPPED:
                row = pieces[word, slot] % len(H)
                for unit in range(H.shape[1]):
                    sums[word, unit] += H[row, unit]
    return sums


@kernel
def _backprop_pieces(d_sums: Array, pieces: Array, rows: int) -> Array:
    dH = np.zeros((rows, d_sums.shape[1]), d_sums.dtype)
    for word in range(len(pieces)):
        for slot in range(pieces.shape[1]):
            if pieces[word, slot] != DROPPED:
                row = pieces[word, slot] % rows
                for unit in range(dH.shape[1]):
                    dH[row, unit] += d_sums[word, unit]
    return dH
