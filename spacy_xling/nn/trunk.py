"""From word types to words in context."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..text.arrays import Array, spans
from .base import Backprop, Layer, layer
from .batch import Batch
from .scan import Scan
from .window import Window

BLOCK = 512  # Words to encode at a time: their arrays stay in the processor's cache.


def Trunk(
    random: np.random.Generator,
    by_type: Layer,
    by_word: Layer,
    *,
    width: int,
    stack: Sequence[int | str],
) -> Layer:
    """Batch -> a row for each word

    `by_type` embeds each word type once, and `by_word` adds what differs from word to word.
    Each entry of `stack` is a window's dilation, or "scan".
    """
    residuals = [
        Scan(random, width=width)
        if kind == "scan"
        else Window(random, width=width, dilation=int(kind))
        for kind in stack
    ]
    return layer("trunk", forward, {}, layers=[by_type, by_word, *residuals])


def forward(model: Layer, batch: Batch, is_train: bool, mask: Any = 1) -> tuple[Array, Backprop]:
    """`mask` is dropout on the embedded words."""
    by_type, by_word, *residuals = model.layers
    rows, backprop_types = by_type(batch, is_train)
    X, backprop_words = by_word((rows, batch.types, batch.traits), is_train)
    X, callbacks = X * mask, []
    for residual in residuals:
        X, callback = residual((X, batch.starts), is_train)
        callbacks.append(callback)

    def backprop(dY: Array) -> None:
        for callback in reversed(callbacks):
            dY = callback(dY)
        backprop_types(backprop_words(dY * mask))

    return X, backprop


def blocks(model: Layer, batch: Batch) -> Iterator[tuple[slice, Array, Array]]:
    """The forward pass, a few sentences at a time: their words, their rows and their starts."""
    by_type, by_word, *residuals = model.layers
    rows = by_type.predict(batch)
    for first, last in spans(batch.starts, BLOCK):
        words = slice(batch.starts[first], batch.starts[last])
        starts = batch.starts[first : last + 1] - words.start
        X = by_word.predict((rows, batch.types[words], batch.traits[words]))
        for residual in residuals:
            X = residual.predict((X, starts))
        yield words, X, starts
