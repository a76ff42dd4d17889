"""A network with one language's vectors: tagged text in, trees out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..errors import XlingError
from ..nn.base import Layer
from ..nn.batch import Batch
from ..storage import DATA
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import RELATIONS
from ..vectors.space import CONTEXT, Space
from ..vectors.table import Table
from ..vectors.traits import traits
from . import network, search
from .lesson import Lesson
from .network import Design
from .oracle import lift
from .search import Arcs

FILE_NAME = "parser.bin"
LEAST_FOR_VECTORS = 70  # Words.
Credit = dict[str, str]


class Parse(NamedTuple):
    trees: Text
    confidence: Array | None


@dataclass(frozen=True)
class Parser:
    """The network's attributes also name its vector space and credit its treebanks.

    They may hold a `stand_in`: a parser trained on tags alone, which does better than this
    network for as long as there is no table, or only one of a few sentences.
    """

    network: Layer
    table: Table | None = None

    @classmethod
    def untrained(
        cls,
        design: Design,
        space: Space = CONTEXT,
        labels: Sequence[str] = RELATIONS,
        credits: Sequence[Credit] = (),
        seed: int = 0,
    ) -> "Parser":
        model = network.Network(design, labels, space.width, seed)
        model.attrs.update(space=space, credits=list(credits))
        return cls(model)

    @classmethod
    def bundled(cls) -> "Parser":
        return cls.load(DATA / FILE_NAME)

    @property
    def space(self) -> Space:
        return self.network.attrs["space"]

    @property
    def labels(self) -> list[str]:
        return self.network.attrs["labels"]

    @property
    def credits(self) -> list[Credit]:
        return self.network.attrs["credits"]

    @property
    def stand_in(self) -> "Parser | None":
        is_needed = self.table is None or self.table.text_size < LEAST_FOR_VECTORS
        return self.network.attrs.get("stand_in") if is_needed else None

    def add_labels(self, labels: Iterable[str]) -> None:
        network.add_labels(self.network, labels)

    def copy(self) -> "Parser":
        """A copy to train, which its stand-in would hide."""
        model = network.from_dict(network.to_dict(self.network), self.space.width)
        model.attrs.update(space=self.space, credits=self.credits)
        return replace(self, network=model)

    def fit(self, texts: Iterable[Text]) -> "Parser":
        return replace(self, table=self.space.fit(texts))

    def with_table(self, table: Table, origin: object = "The table") -> "Parser":
        if (table.space, table.vectors.shape[1]) != (self.space.name, self.space.width):
            raise XlingError(
                f"{origin} holds {table.space} vectors, but this parser reads {self.space.name} "
                "ones. Make the table with `spacy xling vectors`, giving this parser as --model."
            )
        return replace(self, table=table)

    def parse(self, text: Text, *, confidence: bool = False) -> Parse:
        """Complete the text's trees. The heads and labels that it has stay as they are."""
        if self.stand_in:
            return self.stand_in.parse(text, confidence=confidence)
        batch, fixed = self._batch(text), Arcs(text.heads, self.label_ids(text))
        samples = search.SAMPLES if confidence else 0
        (heads, labels), votes = search.parse(self.network, batch, fixed, samples)
        # A fixed label may be one that the network does not know, so those are kept as strings.
        names = [*self.labels, "dep", "root", *text.deprels.values]
        unspecified, root, given = range(len(self.labels), len(self.labels) + 3)
        ids = np.where(labels == UNKNOWN, unspecified, labels)
        ids = np.where(text.deprels.map(_is_label, bool), given + text.deprels.ids, ids)
        ids[heads == 0] = root
        trees = replace(text, heads=heads, deprels=Column(names, ids))
        if not confidence:
            return Parse(trees, None)
        return Parse(trees, np.where(text.heads == UNKNOWN, search.confidence(votes), 1.0))

    def lesson(self, trees: Text) -> Lesson:
        """What the trees teach. Where they are partial, our own parse fills the gaps."""
        if (trees.heads == UNKNOWN).any() or "_" in trees.deprels.values:
            trees = self.parse(trees).trees
        heads, weights = lift(trees.heads, trees.starts), np.ones(len(trees), "f4")
        return Lesson(self._batch(trees), heads, self.label_ids(trees), weights)

    def _batch(self, text: Text) -> Batch:
        return Batch(*(self.table or self.space.empty()).lookup(text), traits(text), text.starts)

    def label_ids(self, text: Text) -> Array:
        index = dict(zip(self.labels, count()))
        return text.deprels.map(lambda d: index.get(d, index.get(d.partition(":")[0], UNKNOWN)))

    def to_bytes(self) -> bytes:
        content = {
            "model": network.to_dict(self.network),
            "space": asdict(self.space),
            "credits": self.credits,
            "stand_in": self.stand_in and self.stand_in.to_bytes(),
            "table": self.table and self.table.to_bytes(),
        }
        return storage.pack("parser", content)

    @classmethod
    def from_bytes(cls, data: bytes, origin: object = "The parser") -> "Parser":
        def build(model: Any, space: Any, credits: Any, stand_in: Any, table: Any) -> Parser:
            parser = cls(network.from_dict(model, space["width"]))
            parser.network.attrs.update(space=Space(**space), credits=credits)
            if stand_in:
                parser.network.attrs["stand_in"] = cls.from_bytes(stand_in, origin)
            return parser.with_table(Table.from_bytes(table, origin), origin) if table else parser

        return storage.unpack("parser", data, origin, build)

    def save(self, path: Path) -> None:
        storage.write_bytes(path, self.to_bytes())

    @classmethod
    def load(cls, path: Path) -> "Parser":
        if not path.is_file():
            raise XlingError(f"{path} is missing. Copy or build the pipeline again.")
        return cls.from_bytes(path.read_bytes(), path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser.from_bytes, (self.to_bytes(),)


def _is_label(deprel: str) -> bool:
    return deprel not in ("", "_", "root", "ROOT")
