"""An encoder layer: one matrix product, a way to mix neighbours, and a residual sum."""

from collections.abc import Callable

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from .base import ONE, ZERO, Backprop, Layer, Sentences, layer, weights

Mix = Callable[[Array, Array], tuple[Array, Backprop]]
EPSILON = np.float32(1e-5)


def Residual(random: np.random.Generator, mix: Mix, *, width: int, parts: int) -> Layer:
    """Y = X + relu(gain * normalise(mix(X @ W)) + bias)

    W is (width, parts * width), and `mix` takes the parts back to one.
    """
    params = {
        "W": weights(random, width, parts * width),
        "gain": np.ones(width, "f4"),
        "bias": np.zeros(width, "f4"),
    }
    return layer("residual", forward, params, attrs={"mix": mix})


def forward(model: Layer, sentences: Sentences, is_train: bool) -> tuple[Array, Backprop]:
    X, starts = sentences
    W, gain, bias = model.get_param("W"), model.get_param("gain"), model.get_param("bias")
    mixed, backprop_mix = model.attrs["mix"](X @ W, starts)
    Y, moments = _add_normalised(X, mixed, gain, bias)

    def backprop(dY: Array) -> Array:
        d_mixed, d_gain, d_bias = _backprop_normalised(dY, mixed, moments, gain, bias)
        d_product = backprop_mix(d_mixed)
        model.inc_grad("W", X.T @ d_product)
        model.inc_grad("gain", d_gain)
        model.inc_grad("bias", d_bias)
        dX = d_product @ W.T
        dX += dY
        return dX

    return Y, backprop


@kernel
def _add_normalised(X: Array, mixed: Array, gain: Array, bias: Array) -> tuple[Array, Array]:
    Y, moments = np.empty_like(X), np.empty((len(X), 2), X.dtype)
    width = X.shape[1]
    for word in range(len(X)):
        total = squares = ZERO
        for unit in range(width):
            total += mixed[word, unit]
            squares += mixed[word, unit] * mixed[word, unit]
        mean = total / np.float32(width)
        variance = max(squares / np.float32(width) - mean * mean, ZERO)
        moments[word, 0], moments[word, 1] = mean, ONE / np.sqrt(variance + EPSILON)
    for word in range(len(X)):
        mean, scale = moments[word, 0], moments[word, 1]
        for unit in range(width):
            value = (mixed[word, unit] - mean) * scale * gain[unit] + bias[unit]
            Y[word, unit] = X[word, unit] + max(value, ZERO)
    return Y, moments


@kernel
def _backprop_normalised(
    dY: Array, mixed: Array, moments: Array, gain: Array, bias: Array
) -> tuple[Array, Array, Array]:
    d_mixed, d_gain, d_bias = np.empty_like(mixed), np.zeros_like(gain), np.zeros_like(bias)
    width = mixed.shape[1]
    for word in range(len(mixed)):
        mean, scale = moments[word, 0], moments[word, 1]
        total = along = ZERO
        for unit in range(width):
            normal, upstream = (mixed[word, unit] - mean) * scale, dY[word, unit]
            d_value = upstream if normal * gain[unit] + bias[unit] > 0 else ZERO
            d_gain[unit] += d_value * normal
            d_bias[unit] += d_value
            d_normal = d_value * gain[unit]
            d_mixed[word, unit] = d_normal
            total += d_normal
            along += d_normal * normal
        total, along = total / np.float32(width), along / np.float32(width)
        for unit in range(width):
            normal = (mixed[word, unit] - mean) * scale
            d_mixed[word, unit] = scale * (d_mixed[word, unit] - total - normal * along)
    return d_mixed, d_gain, d_bias
