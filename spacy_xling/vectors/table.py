"""The vectors of one language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from .. import storage
from ..text.arrays import Array, distinct
from ..text.column import normalise
from ..text.text import Text
from ..text.ud import UPOS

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
    text_size: int  # How many words of text it was made from.

    @classmethod
    def empty(cls, space: str, width: int) -> "Table":
        return cls(space, [], [], np.zeros((len(UPOS), width), "f4"), 0)

    @classmethod
    def of_words(cls, space: str, text: Text, vectors: Mapping[str, Array], width: int) -> "Table":
        """A table for the text from vectors of bare words. A tag's row is its words' mean."""
        words = [key for key in text.types[0] if key[0] in vectors]
        rows = np.array([vectors[word] for word, _ in words], "f4").reshape(len(words), width)
        members = np.array([tag for _, tag in words], int) == np.arange(len(UPOS))[:, None]
        means = members @ rows / np.maximum(members.sum(axis=1, keepdims=True), 1)
        rounded = np.vstack([means, rows]).astype(PRECISION).astype("f4")
        return cls(space, [], words, rounded, len(text))

    @cached_property
    def _row_of(self) -> Callable[[str, int], int]:
        first_word = len(UPOS) + len(self.endings)
        endings = dict(zip(self.endings, count(len(UPOS))))
        words = dict(zip(self.words, count(first_word)))

        @lru_cache(1 << 17)
        def row_of(form: str, tag: int) -> int:
            word = normalise(form)
            return words.get((word, tag)) or endings.get((word[-ENDING:], tag), tag)

        return row_of

    def lookup(self, text: Text) -> tuple[Array, Array]:
        """The distinct vectors that the text needs, and which of them is at each position."""
        forms, tags, ids = text.forms.paired(text.tags)
        rows, types = distinct(np.fromiter(map(self._row_of, forms, tags), int, len(tags)))
        return self.vectors.take(rows, axis=0), types[ids]

    def to_bytes(self) -> bytes:
        keys = {"space": self.space, "endings": self.endings, "words": self.words}
        vectors = storage.pack_array(self.vectors, PRECISION)
        return storage.pack("vectors table", keys | {"vectors": vectors, "size": self.text_size})

    @classmethod
    def from_bytes(cls, data: bytes, origin: object = "The table") -> "Table":
        def build(space: str, endings: Any, words: Any, vectors: Any, size: int) -> Table:
            keys = [list(map(tuple, pairs)) for pairs in (endings, words)]
            return cls(space, keys[0], keys[1], storage.unpack_array(vectors), size)

        return storage.unpack("vectors table", data, origin, build)

    @classmethod
    def load(cls, path: str | Path) -> "Table":
        return cls.from_bytes(Path(path).read_bytes(), path)
