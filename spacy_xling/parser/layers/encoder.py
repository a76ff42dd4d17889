"""A stack of layers that give each word its context."""

from collections.abc import Sequence

import numpy as np

from ...corpus.text import Array
from .base import Backprop, Layer, Sentences, layer
from .scan import Scan
from .window import Window

BLOCK = 384  # Words to encode at a time: their arrays stay in the processor's cache.


def Encoder(random: np.random.Generator, *, width: int, layers: Sequence[int | str]) -> Layer:
    """Each entry of `layers` is a window's dilation, or "scan"."""
    stack = [
        Scan(random, width=width)
        if kind == "scan"
        else Window(random, width=width, dilation=int(kind))
        for kind in layers
    ]
    return layer("encoder", forward, {}, layers=stack)


def forward(model: Layer, sentences: Sentences, is_train: bool) -> tuple[Array, Backprop]:
    callbacks = []
    for residual in model.layers:
        sentences, callback = residual(sentences, is_train)
        if is_train:
            callbacks.append(callback)
        del callback  # When parsing, the next layer then reuses this one's memory while in cache.

    def backprop(dY: Array) -> Array:
        for callback in reversed(callbacks):
            dY = callback(dY)
        return dY

    return sentences[0], backprop
