"""The vectors of one language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .. import storage
from ..corpus.text import UPOS, Array, Text

ENDING = 2  # Letters.
PRECISION = "<f2"  # Vectors are rounded to this when made, so that storing them loses nothing.
Key = tuple[str, int]  # A word or an ending, with its tag.


@dataclass(frozen=True)
class Table:
    """A row for each tag, then for each ending, then for each word.

    An unseen word takes its ending's row, else its tag's. `space` names the meaning of the
    coordinates: a parser reads only the tables of the space that it was trained in.
    """

    space: str
    endings: list[Key]
    words: list[Key]
    vectors: Array

    @classmethod
    def empty(cls, space: str, width: int) -> "Table":
        return cls(space, [], [], np.zeros((len(UPOS), width), "f4"))

    @classmethod
    def of_words(cls, space: str, text: Text, vectors: Mapping[str, Array], width: int) -> "Table":
        """A table for the text from vectors of bare words. A tag's row is its words' mean."""
        words = [key for key in text.types[0] if key[0] in vectors]
        rows = np.array([vectors[word] for word, _ in words], "f4").reshape(len(words), width)
        members = np.array([tag for _, tag in words], int) == np.arange(len(UPOS))[:, None]
        means = members @ rows / np.maximum(members.sum(axis=1, keepdims=True), 1)
        return cls(space, [], words, np.vstack([means, rows]).astype(PRECISION).astype("f4"))

    @cached_property
    def _rows(self) -> tuple[dict[Key, int], dict[Key, int]]:
        first_word = len(UPOS) + len(self.endings)
        return (
            dict(zip(self.endings, range(len(UPOS), first_word))),
            dict(zip(self.words, range(first_word, len(self.vectors)))),
        )

    def lookup(self, text: Text) -> tuple[Array, Array]:
        """A vector for each word type of the text, and the type at each position."""
        endings, words = self._rows
        types, ids = text.types
        rows = [words.get(key) or endings.get((key[0][-ENDING:], key[1]), key[1]) for key in types]
        return self.vectors.take(np.array(rows, int), axis=0), ids

    def to_bytes(self) -> bytes:
        keys = {"space": self.space, "endings": self.endings, "words": self.words}
        vectors = storage.pack_array(self.vectors, PRECISION)
        return storage.pack("vectors table", {**keys, "vectors": vectors})

    @classmethod
    def from_bytes(cls, data: bytes, origin: object = "The table") -> "Table":
        def build(space: str, endings: Any, words: Any, vectors: Any) -> Table:
            keys = [list(map(tuple, pairs)) for pairs in (endings, words)]
            return cls(space, keys[0], keys[1], storage.unpack_array(vectors))

        return storage.unpack("vectors table", data, origin, build)

    @classmethod
    def load(cls, path: str | Path) -> "Table":
        return cls.from_bytes(Path(path).read_bytes(), path)
