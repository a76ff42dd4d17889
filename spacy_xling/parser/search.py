"""Running a network: trees, trees around fixed arcs, and confidence."""

from typing import NamedTuple

import numpy as np

from ..compiled import one_blas_thread
from ..nn.base import Layer
from ..nn.batch import Batch
from ..nn.trunk import blocks
from ..text.arrays import UNKNOWN, Array
from .decoder import decode
from .scorer import decoder_weights, project

SAMPLES = 24
TEMPERATURE = 1.5  # The network is surer than it should be in a language that it never saw.


class Arcs(NamedTuple):
    heads: Array
    labels: Array


def parse(model: Layer, batch: Batch, fixed: Arcs, samples: int = 0) -> tuple[Arcs, Array]:
    """The best trees around the `fixed` arcs, and how many sampled trees share each head."""
    heads, labels = fixed.heads.copy(), fixed.labels.copy()
    (encoder, scorer), votes = model.layers, np.zeros(len(heads), int)
    with one_blas_thread:
        weights = decoder_weights(scorer)
        for words, X, starts in blocks(encoder, batch):
            projected = project(scorer, X)
            decode(projected, starts, weights, heads[words], labels[words], 0.0, 0)
            for seed in range(samples):
                sample = fixed.heads[words].copy(), fixed.labels[words].copy()
                decode(projected, starts, weights, *sample, TEMPERATURE, seed)
                votes[words] += sample[0] == heads[words]
    lost = np.flatnonzero((fixed.heads != UNKNOWN) & (fixed.heads != heads))
    for sentence in np.unique(batch.starts.searchsorted(lost, "right")) if len(lost) else ():
        words = slice(batch.starts[sentence - 1], batch.starts[sentence])
        restored = _restore(heads[words].tolist(), fixed.heads[words].tolist())
        votes[words] *= restored == heads[words]
        heads[words] = restored
    return Arcs(heads, np.where(fixed.labels == UNKNOWN, labels, fixed.labels)), votes


def _restore(parsed: list[int], fixed: list[int]) -> list[int]:
    """One tree with every fixed arc, crossing or not, and the parsed ones that fit beside them."""
    heads, group = [UNKNOWN, *fixed], list(range(len(fixed) + 1))

    def top(word: int) -> int:
        while group[word] != word:
            group[word] = group[group[word]]
            word = group[word]
        return word

    for word, head in enumerate(fixed, 1):
        if head > 0:
            group[word] = top(head)
    root = fixed.index(0) + 1 if 0 in fixed else top(parsed.index(0) + 1)
    heads[root] = 0
    for word, head in enumerate(parsed, 1):
        if heads[word] == UNKNOWN:
            heads[word] = head if head and top(head) != word else root
            group[word] = top(heads[word])
    return heads[1:]


def confidence(votes: Array) -> Array:
    """From votes to the chance that a head is right: a curve fitted on the target languages."""
    return 0.04 + 0.92 * (votes / SAMPLES) ** 1.2
