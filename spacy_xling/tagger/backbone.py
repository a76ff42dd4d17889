"""From the spelling of words to a row for each word in its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..compiled import one_blas_thread
from ..corpus.sentences import FINAL_MARKS
from ..nn import weights as stored
from ..nn.base import Backprop, Layer, layer
from ..nn.batch import ABSENT, Batch
from ..nn.bits import Bits
from ..nn.trunk import Trunk, blocks
from ..text.arrays import Array
from ..text.column import Column
from ..text.spellings import Spellings
from .embedding import Embedding, Keys

CASE = 3  # The bits of a shape that tell a capital, and all capitals.
STOPS = FINAL_MARKS | {"…"}


class Runs(NamedTuple):
    """Words in runs, which are sentences or longer. No word sees past its run."""

    forms: Column
    starts: Array
    spaces: Array = ABSENT  # Whether a space follows each, for a backbone that `sees_spaces`.


@dataclass
class Backbone:
    """A word is the sum of the pieces of its spelling, and `stack` mixes it with its neighbours."""

    pieces: Keys
    embedding: Embedding
    stack: Sequence[int | str]
    sees_spaces: bool

    @classmethod
    def untrained(
        cls,
        forms: Column,
        *,
        width: int,
        most_pieces: int,
        stack: Sequence[int | str],
        sees_spaces: bool = False,
    ) -> "Backbone":
        hashes = spelling(forms.values)
        hashes.sort(axis=1)
        hashes[:, 1:][hashes[:, 1:] == hashes[:, :-1]] = 0  # No word counts twice for one piece.
        pieces = Keys.of(hashes[forms.ids], most_pieces)
        return cls(pieces, Embedding.zeros(len(pieces), width), stack, sees_spaces)

    @property
    def outputs(self) -> int:
        return self.embedding.weights.shape[1]

    @cached_property
    def trunk(self) -> Layer:
        random = np.random.default_rng(0)
        by_type = layer("pieces", _embed, {}, attrs={"embedding": self.embedding})
        by_word = Bits(random, width=self.outputs, scale=0.01)
        return Trunk(random, by_type, by_word, width=self.outputs, stack=self.stack)

    def batch(self, runs: Runs) -> Batch:
        hashes = spelling(runs.forms.values)
        # Case is also a trait, which training never drops. The lowest bit is a bias.
        traits = (1 + 2 * (~hashes[:, -1:] & CASE))[runs.forms.ids]
        if self.sees_spaces:
            traits[:, 0] += 8 * runs.spaces
        rows = self.pieces.rows(hashes)
        return Batch(ABSENT, runs.forms.ids, traits, runs.starts, rows)

    def __call__(self, runs: Runs) -> Array:
        X = np.empty((len(runs.forms.ids), self.outputs), "f4")
        with one_blas_thread:
            for words, rows, _ in blocks(self.trunk, self.batch(runs)):
                X[words] = rows
        return X

    def pack(self) -> dict[str, Any]:
        weights = {name: storage.pack_array(W) for name, W in stored.named(self.trunk).items()}
        tables = {"pieces": self.pieces.pack(), "embedding": self.embedding.pack()}
        return {**tables, "stack": self.stack, "sees_spaces": self.sees_spaces, "weights": weights}

    @classmethod
    def unpack(
        cls, pieces: bytes, embedding: Any, weights: dict[str, Any], **design: Any
    ) -> "Backbone":
        backbone = cls(Keys.unpack(pieces), Embedding.unpack(embedding), **design)
        stored.restore(
            backbone.trunk, {name: storage.unpack_array(W) for name, W in weights.items()}
        )
        return backbone


def _embed(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    embedding, rows = model.attrs["embedding"], batch.pieces
    return embedding.sum(rows), lambda dY: embedding.learn(rows, dY)


def spelling(forms: Sequence[str]) -> Array:
    """Hashes of each form's pieces, of the word with its case, and of its shape."""
    shapes = np.fromiter(map(_shape, forms), int, len(forms))
    pieces = Spellings.of(forms).pieces
    cased = pieces[:, 0] + (1 + (~shapes & CASE) << 32)
    return np.column_stack([pieces, cased, shapes])


def _shape(form: str) -> int:
    """Negative, and so unlike the hash of any piece."""
    case = form[0].isupper() + 2 * form.isupper()
    letters = form.isalpha() + 2 * form[0].isdigit() + 4 * ("-" in form)
    return ~(case + 4 * letters + 32 * (len(form) > 3) + 64 * (form[-1] in STOPS))
