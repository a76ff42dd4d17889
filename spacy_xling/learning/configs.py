"""A config file's recipe for a parser, checked before any training starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thinc.api import Config

from ..errors import XlingError
from ..nn.descent import Schedule
from ..parser.network import Design
from .curriculum import Curriculum


@dataclass(frozen=True)
class Pretrained:
    """The section [encoder]. `configs/encoder.cfg` explains each field."""

    model: str
    layer: int
    treebank_words: int
    tagger_words: int


@dataclass(frozen=True)
class Recipe:
    design: Design
    vectors: dict[str, Any]
    schedule: Schedule
    most_epochs: int
    seed: int
    members: int
    runs: int
    curriculum: Curriculum | None
    pretrained: Pretrained | None

    @classmethod
    def load(cls, path: Path, overrides: Mapping[str, Any] = {}) -> "Recipe":
        try:
            config = Config().from_disk(path)
            for name, value in overrides.items():
                section, _, field = name.partition(".")
                if section not in config or not field:
                    raise ValueError(f"{name} is no setting. Name one as in training.seed")
                config[section][field] = value
            schedule = {"members": 1, "runs": 1, **config["training"]}
            counts = {
                name: schedule.pop(name) for name in ("most_epochs", "seed", "members", "runs")
            }
            recipe = cls(
                design=Design(**config["network"]),
                vectors=config["vectors"],
                schedule=Schedule(**schedule),
                curriculum=Curriculum(**config["curriculum"]) if "curriculum" in config else None,
                pretrained=Pretrained(**config["encoder"]) if "encoder" in config else None,
                **counts,
            )
            recipe._check()
            return recipe
        except (KeyError, TypeError, ValueError) as error:
            problem = " ".join(str(error).split()).rstrip(".")
            raise XlingError(f"{path}: {problem}. Compare it with configs/base.cfg.") from None

    def _check(self) -> None:
        vectors = dict(self.vectors)
        method = vectors.pop("method")
        if method not in ("context", "skipgram", "outside", "none"):
            raise ValueError("vectors.method is context, skipgram, outside or none")
        if method == "skipgram" and vectors.keys() != {"width", "window"}:
            raise ValueError("skipgram vectors take a width and a window")
        if self.curriculum and method not in ("context", "none"):
            raise ValueError("[curriculum] needs context vectors, or none")
        if bool(self.pretrained) != bool(self.design.encoded):
            raise ValueError("[encoder] and network.encoded go together")
        if self.pretrained and method != "context":
            raise ValueError("[encoder] needs context vectors")
        numbers = {name: getattr(self, name) for name in ("most_epochs", "seed", "members", "runs")}
        for section in filter(None, (self.schedule, self.curriculum, self.pretrained)):
            numbers |= vars(section)
        for name, value in (numbers | vectors).items():
            if name in _COUNTS or name.endswith("words"):
                if not isinstance(value, int) or value < 1:
                    raise ValueError(f"{name} must be a whole number above 0")
            elif name == "seed":
                if not isinstance(value, int) or value < 0:
                    raise ValueError("seed must be a whole number, 0 or above")
            elif name != "model" and (not isinstance(value, int | float) or value < 0):
                raise ValueError(f"{name} must be a number, 0 or above")
        if self.schedule.dropout >= 1:
            raise ValueError("dropout must be below 1")


_COUNTS = ("most_epochs", "members", "runs", "layer", "width", "window")
