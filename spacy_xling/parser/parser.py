"""Networks with one language's vectors: tagged text in, trees out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..errors import XlingError
from ..nn import weights
from ..nn.base import Layer
from ..nn.batch import ABSENT, Batch
from ..storage import DATA
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import RELATIONS, universal
from ..vectors.space import CONTEXT, Space
from ..vectors.table import Credit, Table
from ..vectors.traits import traits
from . import binding, crossing
from .confidence import SAMPLES, Calibration
from .decoder import Constraints
from .grammar import GUESSED, NUMBER, Grammar, number_of
from .lesson import Lesson
from .migration import migrate
from .network import Design, Network, restored
from .oracle import lift
from .scorer import copy_labels
from .search import Evidence, search
from .validity import Words

FILE_NAME = "parser.bin"
LEAST_FOR_VECTORS = 70  # Words.


class Parse(NamedTuple):
    trees: Text  # A guessed tag that its relation rules out is corrected.
    confidence: Array | None  # That the head is right.
    arc_confidence: Array | None  # That head and relation both are.
    ruled: binding.Ruled | None  # What the rules did.


@dataclass(frozen=True)
class Parser:
    """A student has one network. A teacher has several, which score each move together."""

    design: Design
    networks: Sequence[Layer]
    labels: Sequence[str]
    space: Space = CONTEXT
    credits: Sequence[Credit] = ()
    table: Table | None = None
    rules: Sequence[str] = ()  # The user's, a line each.
    calibration: Calibration = field(default_factory=Calibration)
    # Trained on tags alone. It does better for as long as the table is missing or tiny.
    stand_in: "Parser | None" = None
    is_bundled: bool = False  # Its weights are untouched, so the bundled teacher knows more.
    encode: Callable[[Text], Array] | None = None  # For a design that reads an encoder.

    @classmethod
    def untrained(
        cls,
        design: Design,
        space: Space = CONTEXT,
        labels: Sequence[str] = RELATIONS,
        credits: Sequence[Credit] = (),
        seeds: Iterable[int] = (0,),
    ) -> "Parser":
        networks = [Network(design, len(labels), space.width, seed) for seed in seeds]
        return cls(design, networks, labels, space, credits)

    @classmethod
    def bundled(cls) -> "Parser":
        return cls.load(DATA / FILE_NAME)

    def copy(self, labels: Iterable[str] = (), piece_rows: int = 0) -> "Parser":
        """A copy to train. It also has these labels and, if it had none, rows for word pieces.

        A new subtype starts as a copy of its relation, and any other label as one of `dep`.
        """
        new = sorted({label for label in labels if _is_label(label)} - {*self.labels})
        known = self._label_numbers
        originals = [known.get(universal(label), known.get("dep", 0)) for label in new]
        design = replace(self.design, piece_rows=self.design.piece_rows or piece_rows)
        networks = [
            restored(design, copy_labels(weights.named(network), originals))
            for network in self.networks
        ]
        parser = replace(self, design=design, networks=networks, labels=[*self.labels, *new])
        return replace(parser, stand_in=None, is_bundled=False)

    def fit(self, texts: Iterable[Text]) -> "Parser":
        return replace(self, table=self.space.fit(texts))

    def with_table(self, table: Table, origin: object = "The table") -> "Parser":
        self.space.check(table, origin)
        return replace(self, table=table)

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self.table.lacking if self.table else ())

    def parse(self, text: Text, *, confidence: bool = False) -> Parse:
        """Complete the text's trees. The heads and labels that it has stay as they are."""
        trees, evidence = self.search(text, SAMPLES if confidence else 0)
        ruled = None
        if self.rules:
            trees, ruled = binding.bind(self.rules, text, trees, self.grammar)
        if self.design.constrained:
            trees = self.grammar.retagged(trees)
        if not confidence:
            return Parse(trees, None, None, ruled)
        head_chances, arc_chances = self.calibration.chances(evidence, trees, ruled)
        has_head = text.heads != UNKNOWN
        has_arc = has_head & (text.deprels.map(_is_label, bool) | (text.heads == 0))
        return Parse(
            trees, np.maximum(head_chances, has_head), np.maximum(arc_chances, has_arc), ruled
        )

    def complete(self, text: Text) -> Text:
        """The networks' own trees around the text's fixed arcs, before any rules."""
        return self.search(text, 0)[0]

    def search(self, text: Text, samples: int) -> tuple[Text, Evidence]:
        """As `complete`, with the votes of so many sampled trees."""
        if self.stand_in and self._lacks_vectors:
            return self.stand_in.search(text, samples)
        batch = self._batch(text)
        if batch.encoded.size:
            batch, _ = batch.take(np.arange(text.sentence_count))
        roles = self.grammar.roles(text) + GUESSED * text.is_guessed
        words = Words(text.tags, roles, text.heads, text.deprels.map(number_of))
        arcs, evidence = search(
            self.networks, batch, self._constraints, words, self.label_ids(text), samples
        )
        if not ((text.heads != UNKNOWN) & (text.heads != arcs.heads)).any():
            return self._trees(text, arcs.heads, arcs.labels), evidence
        trees = self._trees(
            text, crossing.with_fixed(arcs.heads, text.heads, text.starts), arcs.labels
        )
        if self.design.constrained:
            trees = crossing.mended(trees, text, self.grammar)
        return trees, Evidence(*(np.where(trees.heads == arcs.heads, part, 0) for part in evidence))

    def lesson(self, trees: Text) -> Lesson:
        """What the trees teach. Where they are partial, our own parse fills the gaps."""
        if (trees.heads == UNKNOWN).any() or "_" in trees.deprels.values:
            trees = self.parse(trees).trees
        heads, label_weights = lift(trees.heads, trees.starts), np.ones(len(trees), "f4")
        return Lesson(self._batch(trees), heads, self.label_ids(trees), label_weights)

    def label_ids(self, text: Text) -> Array:
        known = self._label_numbers
        return text.deprels.map(lambda d: known.get(d, known.get(universal(d), UNKNOWN)))

    def _batch(self, text: Text) -> Batch:
        forms, tags, types = text.forms.pairs(text.tags)
        table = self.table or self.space.empty()
        vectors = table.vectors.take(table.rows(text.spellings, forms, tags), axis=0)
        pieces = text.spellings.pieces[forms] if self.design.piece_rows else ABSENT
        encoded = self.encode(text) if self.encode else text.encoded
        encoded = encoded if self.design.encoded else ABSENT
        return Batch(vectors, types, traits(text), text.starts, pieces, encoded)

    def _trees(self, text: Text, heads: Array, labels: Array) -> Text:
        # A fixed label may be one that the network does not know, so those are kept as strings.
        names = [*self.labels, "dep", "root", *text.deprels.values]
        unspecified, root, given = range(len(self.labels), len(self.labels) + 3)
        ids = np.where(labels == UNKNOWN, unspecified, labels)
        ids = np.where(text.deprels.map(_is_label, bool), given + text.deprels.ids, ids)
        ids[heads == 0] = root
        return replace(text, heads=heads, deprels=Column(names, ids))

    @property
    def _lacks_vectors(self) -> bool:
        return self.table is None or self.table.text_size < LEAST_FOR_VECTORS

    @cached_property
    def _label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def _constraints(self) -> Constraints:
        relations = np.array([number_of(label) for label in self.labels])
        relations[relations == UNKNOWN] = NUMBER["dep"]
        return Constraints(self.design.constrained, self.grammar.limits, relations)

    def to_bytes(self) -> bytes:
        stand_in = self.stand_in if self._lacks_vectors else None
        content = {
            "design": asdict(self.design),
            "networks": [
                {name: storage.pack_array(array) for name, array in weights.named(network).items()}
                for network in self.networks
            ],
            "labels": self.labels,
            "space": asdict(self.space),
            "credits": self.credits,
            "table": self.table and self.table.to_bytes(),
            "rules": self.rules,
            "calibration": [] if self.calibration == Calibration() else list(self.calibration),
            "stand_in": stand_in and stand_in.to_bytes(),
            "is_bundled": self.is_bundled,
        }
        return storage.pack("parser", content)

    @classmethod
    def from_bytes(cls, data: bytes, origin: object = "The parser") -> "Parser":
        def build(
            design: Any,
            networks: Any,
            space: Any,
            table: Any,
            calibration: Any,
            stand_in: Any,
            **plain: Any,
        ) -> Parser:
            design = Design(**design)
            unpacked = [
                {name: storage.unpack_array(packed) for name, packed in stored.items()}
                for stored in networks
            ]
            return cls(
                design,
                [restored(design, named) for named in unpacked],
                space=Space(**space),
                table=table and Table.from_bytes(table, origin),
                calibration=Calibration(*calibration),
                stand_in=stand_in and cls.from_bytes(stand_in, origin),
                **plain,
            )

        return storage.unpack("parser", data, origin, build, migrate)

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
