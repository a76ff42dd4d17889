"""The layers put together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import XlingError
from ..nn import weights
from ..nn.base import Backprop, Layer, layer
from ..nn.batch import Batch
from ..nn.bits import Bits
from ..nn.concat import Concat, Vectors
from ..nn.hashed import Hashed
from ..nn.linear import Linear
from ..nn.sum import Sum
from ..nn.trunk import Trunk
from ..text.arrays import Array
from .oracle import Trace
from .scorer import Scorer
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
    constrained: bool = False
    piece_rows: int = 0
    encoded: int = 0

    def __post_init__(self) -> None:
        for name, values, choices in (
            ("embed", [self.embed], ("sum", "concat")),
            ("activation", [self.activation], ("relu", "cube")),
            ("softmax", [self.softmax], ("split", "joint")),
            ("slots", self.slots, SLOTS),
        ):
            if not set(values) <= set(choices):
                raise XlingError(f"The network's {name} must be among: {', '.join(choices)}.")
        for name in ("width", "label_width", "hidden"):
            if not isinstance(getattr(self, name), int) or getattr(self, name) < 1:
                raise XlingError(f"The network's {name} must be a whole number above 0.")
        if not all(kind == "scan" or (isinstance(kind, int) and kind > 0) for kind in self.encoder):
            raise XlingError('Each layer of the network\'s encoder is "scan" or a number above 0.')
        if "scan" in self.encoder and self.width % 2:
            raise XlingError("The network's width must be even: half of a scan runs each way.")


def Network(design: Design, label_count: int, vector_width: int, seed: int = 0) -> Layer:
    """(Batch, Trace) -> a score for each move and label in each state"""
    random, width = np.random.default_rng(seed), design.width
    vector_width += design.encoded
    if design.embed == "concat":
        by_type, by_word = Vectors(), Concat(random, tag_width=width)
        width += vector_width
    else:
        by_type = Linear(random, vector_width=vector_width, width=width)
        by_word = Bits(random, width=width, scale=0.2)
        if design.piece_rows:
            by_type = Sum(by_type, Hashed(random, rows=design.piece_rows, width=width))
    trunk = Trunk(random, by_type, by_word, width=width, stack=design.encoder)
    scorer = Scorer(
        random,
        width=width,
        slots=design.slots,
        label_count=label_count,
        label_width=design.label_width,
        hidden=design.hidden,
        cube=design.activation == "cube",
        joint=design.softmax == "joint",
    )
    return layer("parser", forward, {}, layers=[trunk, scorer])


def restored(design: Design, named: Mapping[str, Array]) -> Layer:
    """A network with these weights, and their sizes: a teacher's members may differ in size.

    Rows for word pieces that the weights lack start at zero.
    """
    label_count = len(named["scorer.0.L"]) - 1
    if design.embed == "concat":
        vector_width = len(named["scorer.0.W"]) - design.width
    else:
        vector_width, width = named["linear.0.W"].shape
        design = replace(design, width=width, hidden=len(named["scorer.0.b"]))
    no_pieces = {"hashed.0.H": np.zeros((design.piece_rows, design.width), "f4")}
    network = Network(design, label_count, vector_width - design.encoded)
    return weights.restore(network, {**no_pieces, **named})


def forward(model: Layer, inputs: tuple[Batch, Trace], is_train: bool) -> tuple[Array, Backprop]:
    (trunk, scorer), (batch, trace) = model.layers, inputs
    X, backprop_trunk = trunk(batch, is_train)
    scores, backprop_scorer = scorer((X, trace), is_train)
    return scores, lambda d_scores: backprop_trunk(backprop_scorer(d_scores))
