"""Parsers that earlier releases stored, in today's terms."""

from typing import Any

from .. import storage
from ..vectors.traits import GUESSED_BIT


def migrate(version: int, stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has one unconstrained network, whose weights are a list in a fixed order."""
    model = stored.pop("model")
    design = model["design"]
    names = [f"scorer.0.{name}" for name in "WLVbOc"]
    names += ["concat.0.E"] if design["embed"] == "concat" else ["linear.0.W", "bits.0.E"]
    for number in range(len(design["encoder"])):
        names += [f"residual.{number}.{name}" for name in ("W", "gain", "bias")]
    weights = dict(zip(names, model["weights"], strict=True))
    if "bits.0.E" in weights:
        embeddings = storage.unpack_array(weights["bits.0.E"])
        embeddings[GUESSED_BIT] = 0  # That bit was unused, so its row was never trained.
        weights["bits.0.E"] = storage.pack_array(embeddings)
    network = {"design": design, "networks": [weights], "labels": model["labels"]}
    return stored | network | {"calibration": []}
