"""Chen and Manning's first layer."""

import numpy as np

from ..text.arrays import Array
from ..text.ud import UPOS
from .base import Backprop, Layer, Words, layer, weights
from .batch import Batch


def Vectors() -> Layer:
    """Y = the vectors, as they are"""
    return layer("vectors", pass_vectors, {})


def pass_vectors(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    return batch.vectors, lambda dY: None


def Concat(random: np.random.Generator, *, tag_width: int) -> Layer:
    """X[i] = E[tag of word i], followed by the word's fixed vector"""
    return layer("concat", forward, {"E": weights(random, len(UPOS), tag_width, scale=0.3)})


def forward(model: Layer, words: Words, is_train: bool) -> tuple[Array, Backprop]:
    (vectors, types, traits), E = words, model.get_param("E")
    one_hot = (traits[:, :1] >> np.arange(len(UPOS)) & 1).astype(E.dtype)

    def backprop(dX: Array) -> None:
        model.inc_grad("E", one_hot.T @ dX[:, : E.shape[1]])

    return np.hstack([one_hot @ E, vectors[types]]), backprop
