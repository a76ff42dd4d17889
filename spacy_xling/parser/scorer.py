"""From encoded words and parser states to a score for each move and label."""

from collections.abc import Sequence

import numpy as np

from ..compiled import kernel
from ..nn.base import ZERO, Backprop, Layer, layer, weights
from ..text.arrays import Array
from .decoder import Weights
from .oracle import Trace
from .transitions import CHILDREN, MOVES, SLOTS


def Scorer(
    random: np.random.Generator,
    *,
    width: int,
    slots: Sequence[str],
    label_count: int,
    label_width: int,
    hidden: int,
    cube: bool,
    joint: bool,
) -> Layer:
    """scores = activate(sum X[word] @ W[slot] + sum L[label] @ V[child] + b) @ O.T + c

    The sums run over the filled slots. X @ W is computed once a word, not once a state.
    """
    params = {
        "W": weights(random, width, len(slots) * hidden, scale=0.5 / (width * len(slots)) ** 0.5),
        "L": weights(random, label_count + 1, label_width, scale=0.3),
        "V": weights(random, CHILDREN, label_width, hidden, scale=0.3 / label_width**0.5),
        "b": np.zeros(hidden, "f4"),
        "O": weights(random, MOVES + 2 * label_count, hidden, scale=0.01),
        "c": np.zeros(MOVES + 2 * label_count, "f4"),
    }
    attrs = {"slots": np.array([SLOTS.index(slot) for slot in slots]), "cube": cube, "joint": joint}
    return layer("scorer", forward, params, attrs=attrs)


def project(model: Layer, X: Array) -> Array:
    """Each word's share of the hidden layer from each slot: (words, slots, hidden)."""
    return (X @ model.get_param("W")).reshape(len(X), len(model.attrs["slots"]), -1)


def decoder_weights(model: Layer) -> Weights:
    L, V, b, output, c = map(model.get_param, "LVbOc")
    attrs = model.attrs
    return Weights(attrs["slots"], L @ V, b, output, c, attrs["cube"], attrs["joint"])


def side_by_side(members: Sequence[Weights]) -> Weights:
    """One wide hidden layer, whose scores are the mean of the members' scores."""
    if len(members) == 1:
        return members[0]
    return members[0]._replace(
        children=np.concatenate([member.children for member in members], axis=-1),
        hidden_bias=np.concatenate([member.hidden_bias for member in members]),
        output=np.hstack([member.output for member in members]) / np.float32(len(members)),
        output_bias=np.mean([member.output_bias for member in members], axis=0),
    )


def copy_labels(weights: dict[str, Array], originals: Sequence[int]) -> dict[str, Array]:
    """The weights with a copy of each of these labels, a little less likely than the original."""
    embeddings, output, bias = (weights[f"scorer.0.{name}"] for name in "LOc")
    count = len(embeddings) - 1  # Row 0 stands for no child.
    labels = np.array([*range(count), *originals])
    left_rows, right_rows = MOVES + labels, MOVES + count + labels
    rows = np.concatenate([np.arange(MOVES), left_rows, right_rows])
    handicap = [0.0] * count + [0.1] * len(originals)
    return weights | {
        "scorer.0.L": embeddings[[0, *(labels + 1)]],
        "scorer.0.O": output[rows],
        "scorer.0.c": bias[rows] - np.array([0.0] * MOVES + handicap + handicap, bias.dtype),
    }


def forward(model: Layer, inputs: tuple[Array, Trace], is_train: bool) -> tuple[Array, Backprop]:
    X, trace = inputs
    slots, children, b, output, c, cube, _ = decoder_weights(model)
    projected, words = project(model, X), np.ascontiguousarray(trace.words[:, slots])
    total = _sum_slots(projected, words, children, trace.children, b)
    hidden = total * total * total if cube else np.maximum(total, ZERO, out=total)

    def backprop(d_scores: Array) -> Array:
        W, L, V = map(model.get_param, "WLV")
        d_total = d_scores @ output
        d_total *= 3 * total * total if cube else hidden > 0
        d_projected, d_children = np.zeros_like(projected), np.zeros_like(children)
        _backprop_slots(d_total, words, trace.children, d_projected, d_children)
        d_projected = d_projected.reshape(len(X), -1)
        model.inc_grad("W", X.T @ d_projected)
        model.inc_grad("L", (d_children @ V.transpose(0, 2, 1)).sum(axis=0))
        model.inc_grad("V", L.T @ d_children)
        model.inc_grad("b", d_total.sum(axis=0))
        model.inc_grad("O", d_scores.T @ hidden)
        model.inc_grad("c", d_scores.sum(axis=0))
        return d_projected @ W.T

    return hidden @ output.T + c, backprop


@kernel
def _sum_slots(projected: Array, words: Array, children: Array, labels: Array, b: Array) -> Array:
    total = np.empty((len(words), len(b)), b.dtype)
    for state in range(len(words)):
        for unit in range(len(b)):
            total[state, unit] = b[unit]
        for slot in range(words.shape[1]):
            word = words[state, slot]
            if word >= 0:
                for unit in range(len(b)):
                    total[state, unit] += projected[word, slot, unit]
        for child in range(CHILDREN):
            label = labels[state, child]
            if label:
                for unit in range(len(b)):
                    total[state, unit] += children[child, label, unit]
    return total


@kernel
def _backprop_slots(
    d_total: Array, words: Array, labels: Array, d_projected: Array, d_children: Array
) -> None:
    for state in range(len(words)):
        for slot in range(words.shape[1]):
            word = words[state, slot]
            if word >= 0:
                for unit in range(d_total.shape[1]):
                    d_projected[word, slot, unit] += d_total[state, unit]
        for child in range(CHILDREN):
            label = labels[state, child]
            if label:
                for unit in range(d_total.shape[1]):
                    d_children[child, label, unit] += d_total[state, unit]
