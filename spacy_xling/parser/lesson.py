"""What a parser learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..nn.batch import Batch
from ..text.arrays import Array


class Lesson(NamedTuple):
    """A batch with its projective trees."""

    batch: Batch
    heads: Array
    labels: Array
    label_weights: Array  # How much each word's label counts in the loss.

    @classmethod
    def join(cls, lessons: Sequence["Lesson"]) -> "Lesson":
        batches, *columns = zip(*lessons)
        return cls(Batch.join(batches), *map(np.concatenate, columns))

    def take(self, sentences: Array) -> "Lesson":
        batch, words = self.batch.take(sentences)
        return Lesson(batch, self.heads[words], self.labels[words], self.label_weights[words])
