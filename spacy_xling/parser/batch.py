"""The network's input."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.text import Array, Text, select, starts_of
from .traits import traits


class Batch(NamedTuple):
    """n words in whole sentences, of any mix of languages."""

    vectors: Array  # A row for each word type: the parser's vector, or the tagger's pieces.
    types: Array  # (n,): each word's row of `vectors`.
    traits: Array  # (n, columns of 64 bits)
    starts: Array

    @classmethod
    def of(cls, text: Text, vectors: Array, types: Array) -> "Batch":
        return cls(vectors, types, traits(text), text.starts)

    def take(self, sentences: Array) -> tuple["Batch", Array]:
        """These sentences, with a row of its own for each word for dropout; and their positions."""
        words, starts = select(self.starts, sentences)
        vectors = self.vectors.take(self.types[words], axis=0)
        return Batch(vectors, np.arange(len(words)), self.traits[words], starts), words


class Lesson(NamedTuple):
    """A batch with its projective trees."""

    batch: Batch
    heads: Array
    labels: Array
    label_weights: Array  # How much each word's label counts in the loss.

    @classmethod
    def join(cls, lessons: Sequence["Lesson"]) -> "Lesson":
        batches, *columns = zip(*lessons)
        offsets = starts_of([len(batch.vectors) for batch in batches])
        joined = Batch(
            np.concatenate([batch.vectors for batch in batches]),
            np.concatenate([batch.types + offset for batch, offset in zip(batches, offsets)]),
            np.concatenate([batch.traits for batch in batches]),
            starts_of(np.concatenate([np.diff(batch.starts) for batch in batches])),
        )
        return cls(joined, *map(np.concatenate, columns))

    def take(self, sentences: Array) -> "Lesson":
        batch, words = self.batch.take(sentences)
        return Lesson(batch, self.heads[words], self.labels[words], self.label_weights[words])
