"""The layers put together."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from thinc.api import noop

from .. import storage
from ..errors import XlingError
from ..nn.base import Backprop, Layer, layer
from ..nn.batch import Batch
from ..nn.bits import Bits
from ..nn.concat import Concat
from ..nn.linear import Linear
from ..nn.trunk import Trunk
from ..text.arrays import Array
from ..text.ud import universal
from .oracle import Trace
from .scorer import Scorer, copy_labels
from .transitions import SLOTS


@dataclass(frozen=True)
class Design:
    """The shape of a network. `configs/base.cfg` explains each field."""

    embed: str
    width: int
    encoder: Sequence[int | str]
    slots: Sequence[str]
    label_width: int
    hidden: int
    activation: str
    softmax: str

    def __post_init__(self) -> None:
        for name, values, choices in (
            ("embed", [self.embed], ("sum", "concat")),
            ("activation", [self.activation], ("relu", "cube")),
            ("softmax", [self.softmax], ("split", "joint")),
            ("slots", self.slots, SLOTS),
        ):
            if not set(values) <= set(choices):
                raise XlingError(f"The network's {name} must be among: {', '.join(choices)}.")


def Network(design: Design, labels: Sequence[str], vector_width: int, seed: int = 0) -> Layer:
    """(Batch, Trace) -> a score for each move and label in each state"""
    random, width = np.random.default_rng(seed), design.width
    if design.embed == "concat":
        embed, width = (noop(), Concat(random, tag_width=width)), width + vector_width
    else:
        linear = Linear(random, vector_width=vector_width, width=width)
        embed = linear, Bits(random, width=width, scale=0.2)
    encoder = Trunk(random, *embed, width=width, stack=design.encoder)
    scorer = Scorer(
        random,
        width=width,
        slots=design.slots,
        label_count=len(labels),
        label_width=design.label_width,
        hidden=design.hidden,
        cube=design.activation == "cube",
        joint=design.softmax == "joint",
    )
    attrs = {"design": design, "labels": list(labels)}
    return layer("parser", forward, {}, layers=[encoder, scorer], attrs=attrs)


def forward(model: Layer, inputs: tuple[Batch, Trace], is_train: bool) -> tuple[Array, Backprop]:
    (encoder, scorer), (batch, trace) = model.layers, inputs
    X, backprop_encoder = encoder(batch, is_train)
    scores, backprop_scorer = scorer((X, trace), is_train)
    return scores, lambda d_scores: backprop_encoder(backprop_scorer(d_scores))


def add_labels(model: Layer, labels: Iterable[str]) -> None:
    """A new subtype starts as a copy of its relation, and any other label as one of `dep`."""
    known = model.attrs["labels"]
    if new := sorted(set(labels) - {*known, "", "_", "root", "ROOT"}):
        index = {label: number for number, label in enumerate(known)}
        parents = [index.get(universal(label), index.get("dep", 0)) for label in new]
        copy_labels(model.layers[-1], parents)
        model.attrs["labels"] = known + new


def blend(model: Layer, other: Layer, share: float) -> None:
    """Keep this share of the model's weights, and take the rest from the other's."""
    for (node, name), (twin, _) in zip(_parameters(model), _parameters(other)):
        node.set_param(
            name, float(share) * node.get_param(name) + float(1 - share) * twin.get_param(name)
        )


def to_dict(model: Layer) -> dict[str, Any]:
    weights = [storage.pack_array(node.get_param(name)) for node, name in _parameters(model)]
    design, labels = asdict(model.attrs["design"]), model.attrs["labels"]
    return {"design": design, "labels": labels, "weights": weights}


def from_dict(stored: dict[str, Any], vector_width: int) -> Layer:
    model = Network(Design(**stored["design"]), stored["labels"], vector_width)
    for (node, name), packed in zip(_parameters(model), stored["weights"], strict=True):
        # The compiled loops trust these shapes.
        node.set_param(name, storage.unpack_array(packed).reshape(node.get_param(name).shape))
    return model


def _parameters(model: Layer) -> list[tuple[Layer, str]]:
    return [(node, name) for node in model.walk() for name in node.param_names]
