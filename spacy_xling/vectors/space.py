"""What a table's coordinates mean, and so how to make a table for one more language."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import XlingError
from ..text.text import Text
from . import context, skipgram, word2vec
from .table import Table


@dataclass(frozen=True)
class Space:
    method: str  # context, skipgram, outside or none.
    width: int
    window: int = 0
    tags: Sequence[Sequence[float]] = ()  # The skip-gram's tag matrix.

    @classmethod
    def of_skipgram(
        cls, texts: Sequence[Text], *, width: int, window: int, seed: int = 0
    ) -> tuple["Space", list[Table]]:
        """Train one model on all these languages, and return its space and their tables."""
        U, Vs = skipgram.train(texts, width=width, window=window, seed=seed)
        space = cls("skipgram", width, window, U.tolist())
        return space, [skipgram.table(space.name, text, V) for text, V in zip(texts, Vs)]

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


CONTEXT = Space(context.SPACE, context.WIDTH)
NO_VECTORS = Space("none", 0)
