"""The network's input."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.text import Array, Text, select, starts_of
from .traits import traits


class Batch(NamedTuple):
    """n words in whole sentences, of any mix of languages."""

    vectors: Array  # (types, width)
    types: Array  # (n,): each word's row of `vectors`.
    traits: Array  # (n, 2)
    starts: Array

    @classmethod
    def of(cls, text: Text, vectors: Array, types: Array) -> "Batch":
        return cls(vectors, types, traits(text), text.starts)


class Lesson(NamedTuple):
    """A batch with its projective trees."""

    batch: Batch
    heads: Array
    labels: Array

    @classmethod
    def join(cls, lessons: Sequence["Lesson"]) -> "Lesson":
        batches, heads, labels = zip(*lessons)
        offsets = starts_of([len(batch.vectors) for batch in batches])
        joined = Batch(
            np.concatenate([batch.vectors for batch in batches]),
            np.concatenate([batch.types + offset for batch, offset in zip(batches, offsets)]),
            np.concatenate([batch.traits for batch in batches]),
            starts_of(np.concatenate([np.diff(batch.starts) for batch in batches])),
        )
        return cls(joined, np.concatenate(heads), np.concatenate(labels))

    def take(self, sentences: Array) -> "Lesson":
        """These sentences, with a vector of its own for each word, for dropout to work on."""
        vectors, types, bits, starts = self.batch
        words, starts = select(starts, sentences)
        batch = Batch(vectors.take(types[words], 0), np.arange(len(words)), bits[words], starts)
        return Lesson(batch, self.heads[words], self.labels[words])
