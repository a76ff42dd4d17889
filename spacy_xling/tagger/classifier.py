"""Choosing a label for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import storage
from ..compiled import one_blas_thread
from ..nn.trunk import BLOCK
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from .embedding import ABSENT, Embedding


@dataclass
class Classifier:
    """scores = X @ W.T. With no bias, a row of zeros gets the first label."""

    W: Array

    @property
    def outputs(self) -> int:
        return len(self.W)

    def __call__(self, X: Array) -> Array:
        best = np.empty(len(X), int)
        with one_blas_thread:
            for start in range(0, len(X), BLOCK):
                best[start : start + BLOCK] = (X[start : start + BLOCK] @ self.W.T).argmax(axis=1)
        return best

    def pack(self) -> dict[str, Any]:
        return {"W": storage.pack_array(self.W)}

    @classmethod
    def unpack(cls, W: Any) -> "Classifier":
        return cls(storage.unpack_array(W))


class Labelling:
    """The task of learning a Classifier.

    A label's weights are its own plus those of its parts, which `|` separates. So a rare bundle
    of features profits from all the words that have one of them.
    """

    def __init__(self, labels: Sequence[str], truths: Array, width: int) -> None:
        parts = [[f"|{label}", *label.split("|")] for label in labels]
        named = Column.of([part for found in parts for part in found])
        sizes = np.array([len(found) for found in parts])
        self.rows = np.full((len(labels), sizes.max()), ABSENT)
        self.rows[np.arange(sizes.max()) < sizes[:, None]] = named.ids
        self.embedding, self.truths = Embedding.zeros(len(named.values), width), truths

    @property
    def classifier(self) -> Classifier:
        return Classifier(self.embedding.sum(self.rows).astype("f2").astype("f4"))

    def learn(self, X: Array, words: Array) -> tuple[Array, float]:
        W, truths = self.embedding.sum(self.rows), self.truths[words]
        scores = X @ W.T
        scores -= scores.max(axis=1, keepdims=True)
        # The floor keeps out denormal numbers, which are slow.
        d_scores = np.exp(np.maximum(scores, -20, out=scores), out=scores)
        d_scores *= (truths != UNKNOWN)[:, None] / d_scores.sum(axis=1, keepdims=True)
        known = np.flatnonzero(truths != UNKNOWN)
        loss = -float(np.log(d_scores[known, truths[known]]).sum())
        d_scores[known, truths[known]] -= 1
        self.embedding.learn(self.rows, d_scores.T @ X)
        return d_scores @ W, loss
