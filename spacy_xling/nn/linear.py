"""The first step on a word's vector, taken once for each word type."""

import numpy as np

from ..text.arrays import Array
from .base import Backprop, Layer, layer, weights
from .batch import Batch


def Linear(random: np.random.Generator, *, vector_width: int, width: int) -> Layer:
    """Y = vectors @ W. The vectors are fixed, so they get no gradient."""
    return layer("linear", forward, {"W": weights(random, vector_width, width)})


def forward(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    vectors = batch.vectors
    return vectors @ model.get_param("W"), lambda dY: model.inc_grad("W", vectors.T @ dY)
