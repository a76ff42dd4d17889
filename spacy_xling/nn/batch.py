"""A network's input."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..text.arrays import Array, select, starts_of

ABSENT = np.zeros((0, 0), "f4")


class Batch(NamedTuple):
    """n words in whole sentences, of any mix of languages.

    What does not depend on a word's place is held once for each word type.
    """

    vectors: Array  # (types, width), or ABSENT.
    types: Array  # (n,)
    traits: Array  # (n, columns of 64 bits)
    starts: Array
    pieces: Array = ABSENT  # (types, hashes)
    encoded: Array = ABSENT  # (n, width). `take` appends these to the vectors.

    @classmethod
    def join(cls, batches: Sequence["Batch"]) -> "Batch":
        offsets = starts_of([max(len(batch.vectors), len(batch.pieces)) for batch in batches])
        return cls(
            vectors=np.concatenate([batch.vectors for batch in batches]),
            types=np.concatenate([batch.types + first for batch, first in zip(batches, offsets)]),
            traits=np.concatenate([batch.traits for batch in batches]),
            starts=starts_of(np.concatenate([np.diff(batch.starts) for batch in batches])),
            pieces=np.concatenate([batch.pieces for batch in batches]),
            encoded=np.concatenate([batch.encoded for batch in batches]),
        )

    def take(self, sentences: Array) -> tuple["Batch", Array]:
        """These sentences, with a row of its own for each word for dropout; and their positions."""
        words, starts = select(self.starts, sentences)
        vectors, pieces = (
            rows.take(self.types[words], axis=0) if len(rows) else rows
            for rows in (self.vectors, self.pieces)
        )
        if self.encoded.size:
            vectors = np.hstack([vectors, self.encoded[words]], dtype=vectors.dtype)
        return Batch(vectors, np.arange(len(words)), self.traits[words], starts, pieces), words
