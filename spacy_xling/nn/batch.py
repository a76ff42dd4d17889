"""The network's input."""

from typing import NamedTuple

import numpy as np

from ..text.arrays import Array, select


class Batch(NamedTuple):
    """n words in whole sentences, of any mix of languages."""

    vectors: Array  # A row for each word type: the parser's vector, or the tagger's pieces.
    types: Array  # (n,): each word's row of `vectors`.
    traits: Array  # (n, columns of 64 bits)
    starts: Array

    def take(self, sentences: Array) -> tuple["Batch", Array]:
        """These sentences, with a row of its own for each word for dropout; and their positions."""
        words, starts = select(self.starts, sentences)
        vectors = self.vectors.take(self.types[words], axis=0)
        return Batch(vectors, np.arange(len(words)), self.traits[words], starts), words
