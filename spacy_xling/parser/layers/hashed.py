"""The tagger's first layer: a word is the sum of the pieces of its spelling."""

from typing import Any

import numpy as np

from ...compiled import kernel
from ...corpus.text import Array
from ..traits import BITS
from .base import Backprop, Layer, layer, weights
from .embed import add_traits, backprop_traits

DROPPED = -1  # A piece that training has left out.


def HashedEmbed(random: np.random.Generator, *, rows: int, width: int) -> Layer:
    """X[i] = relu(sum of H[piece % rows] over word i's pieces + sum of E[bit] over its traits)"""
    params = {"H": weights(random, rows, width, scale=0.01), "E": np.zeros((BITS, width), "f4")}
    return layer("hashed", forward, params)


def forward(model: Layer, spellings: Any, is_train: bool) -> tuple[Array, Backprop]:
    pieces, types, traits, _ = spellings
    H = model.get_param("H")
    X = add_traits(_sum_pieces(H, pieces), types, model.get_param("E"), traits)

    def backprop(dX: Array) -> None:
        d_types, dE = backprop_traits(dX, X, types, len(pieces), traits)
        model.inc_grad("H", _backprop_pieces(d_types, pieces, len(H)))
        model.inc_grad("E", dE)

    return X, backprop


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
