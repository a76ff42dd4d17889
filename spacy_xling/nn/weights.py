"""A network's weights by name: storing, restoring and blending them."""

from collections import Counter
from collections.abc import Mapping

from ..text.arrays import Array
from .base import Layer


def parameters(model: Layer) -> dict[str, tuple[Layer, str]]:
    """Each parameter and its layer. `residual.1.W` is W of the second layer called residual."""
    seen: Counter[str] = Counter()
    found: dict[str, tuple[Layer, str]] = {}
    for node in model.walk(order="dfs_pre"):
        found |= {f"{node.name}.{seen[node.name]}.{p}": (node, p) for p in node.param_names}
        seen[node.name] += 1
    return found


def named(model: Layer) -> dict[str, Array]:
    return {name: node.get_param(param) for name, (node, param) in parameters(model).items()}


def restore(model: Layer, weights: Mapping[str, Array]) -> Layer:
    """Give the model copies of these weights. The compiled loops trust their shapes."""
    for name, (node, param) in parameters(model).items():
        node.set_param(param, weights[name].astype("f4").reshape(node.get_param(param).shape))
    return model


def blend(model: Layer, other: Layer, share: float) -> None:
    """Keep this share of the model's weights, and take the rest from the other's."""
    ours, theirs = named(model), named(other)
    restore(model, {name: share * ours[name] + (1 - share) * theirs[name] for name in ours})
