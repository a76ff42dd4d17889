"""What all our layers share."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model, NumpyOps

from ..text.arrays import Array

Layer: TypeAlias = Model[Any, Any]
Backprop = Callable[[Array], Any]
Words = tuple[Array, Array, Array]  # A row for each type, each word's type, and its traits.
Sentences = tuple[Array, Array]  # A row for each word, and the sentence starts.

ZERO, ONE, HALF = np.float32(0), np.float32(1), np.float32(0.5)


def layer(name: str, forward: Any, params: dict[str, Any], **options: Any) -> Layer:
    """A thinc layer that is ready for use. Its products run on numpy's BLAS, on the CPU."""
    return Model(name, forward, params=params, ops=NumpyOps(use_blis=False), **options)


def weights(random: np.random.Generator, *shape: int, scale: float | None = None) -> Array:
    """Normal values which, by default, keep the variance through a product with the first axis."""
    return random.standard_normal(shape, "f4") * np.float32(scale or max(shape[0], 1) ** -0.5)
