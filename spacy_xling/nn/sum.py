"""Several views of a word type, added up."""

from ..text.arrays import Array
from .base import Backprop, Layer, layer
from .batch import Batch


def Sum(*views: Layer) -> Layer:
    """Y = sum of view(batch)"""
    return layer("sum", forward, {}, layers=views)


def forward(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    rows, callbacks = zip(*(view(batch, is_train) for view in model.layers))

    def backprop(dY: Array) -> None:
        for callback in callbacks:
            callback(dY)

    return sum(rows[1:], rows[0]), backprop
