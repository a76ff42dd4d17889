"""What a table's coordinates mean, and so how to make a table for one more language."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import XlingError
from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import UPOS
from . import context, skipgram, word2vec
from .table import Table, tags_of

LEAST_LIKENESS = 0.25  # A cosine. Unrelated spaces are near 0.


@dataclass(frozen=True)
class Space:
    method: str  # context, skipgram, outside or none.
    width: int
    window: int = 0
    tags: Sequence[Sequence[float]] = ()  # The skip-gram's tag matrix.
    # Outside vectors carry no name, so they are known by where they put each tag's words.
    landmarks: Sequence[Sequence[float]] = ()

    @classmethod
    def of_skipgram(
        cls, texts: Sequence[Text], *, width: int, window: int, seed: int = 0
    ) -> tuple["Space", list[Table]]:
        """Train one model on all these languages, and return its space and their tables."""
        U, Vs = skipgram.train(texts, width=width, window=window, seed=seed)
        space = cls("skipgram", width, window, U.tolist())
        return space, [skipgram.table(space.name, text, V) for text, V in zip(texts, Vs)]

    @classmethod
    def of_outside(cls, tables: Sequence[Table]) -> "Space":
        widths = {table.vectors.shape[1] for table in tables}
        if len(widths) > 1:
            raise XlingError(
                f"The vectors have different sizes, {widths}. They must share a space."
            )
        return cls(word2vec.SPACE, widths.pop(), landmarks=[_layout(t).tolist() for t in tables])

    def check(self, table: Table, origin: object) -> None:
        if (table.space, table.vectors.shape[1]) != (self.name, self.width):
            raise XlingError(
                f"{origin} holds {table.space} vectors, but this parser reads {self.name} "
                "ones. Make the table with `spacy xling vectors`, giving this parser as --model."
            )
        if self.landmarks and max(np.array(self.landmarks) @ _layout(table)) < LEAST_LIKENESS:
            raise XlingError(
                f"{origin} holds vectors of another space than this parser was trained in: its "
                "nouns, verbs and so on lie elsewhere. Use vectors aligned with the sources' own."
            )

    @property
    def name(self) -> str:
        if not self.tags:
            return self.method
        return f"{self.method}-{zlib.crc32(np.array(self.tags, '<f4').tobytes()):08x}"

    def empty(self) -> Table:
        return Table.empty(self.name, self.width)

    def fit(self, texts: Iterable[Text]) -> Table:
        if self.method == "context":
            return context.fit(texts)
        if self.method == "skipgram":
            text, U = Text.join(list(texts)), np.array(self.tags, "f4")
            _, [V] = skipgram.train([text], width=self.width, window=self.window, tags=U)
            return skipgram.table(self.name, text, V)
        if self.method == word2vec.SPACE:
            raise XlingError(
                "This parser was trained on outside vectors, so it cannot fit its own. "
                "Make its table with `spacy xling vectors INPUT --word2vec FILE`."
            )
        return self.empty()


def _layout(table: Table) -> Array:
    """Where each tag's words lie from the middle of all, as one vector of length 1."""
    counts = np.bincount(tags_of(table.words), minlength=len(UPOS))[:, None]
    means = table.vectors[: len(UPOS)]
    offsets = (means - (counts * means).sum(axis=0) / max(counts.sum(), 1)) * np.sqrt(counts)
    return offsets.ravel() / max(np.linalg.norm(offsets), 1e-9)


CONTEXT = Space(context.SPACE, context.WIDTH)
NO_VECTORS = Space("none", 0)
