"""Running networks: trees around fixed arcs, and the votes of sampled trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiled import one_blas_thread
from ..nn.base import Layer
from ..nn.batch import Batch
from ..nn.trunk import blocks
from ..text.arrays import Array
from .decoder import Arcs, Constraints, decode
from .scorer import decoder_weights, project, side_by_side
from .validity import Words

TEMPERATURE = 1.5  # The network is surer than it should be in a language that it never saw.


class Evidence(NamedTuple):
    """For each word, how firmly the parser holds its arc."""

    head_votes: Array  # The share of sampled trees that have the same head.
    arc_votes: Array  # The share that have the same head and label.
    margins: Array  # How far the label's score is ahead of the next one's. It may be infinite.


def search(
    networks: Sequence[Layer],
    batch: Batch,
    constraints: Constraints,
    words: Words,
    labels: Array,
    samples: int = 0,
) -> tuple[Arcs, Evidence]:
    """The best projective trees around the fixed heads of `words` and the fixed `labels`."""
    trunks, scorers = zip(*(network.layers for network in networks))
    arcs, votes = _open_arcs(labels), np.zeros((2, len(labels)), "f4")
    with one_blas_thread:
        weights = side_by_side([decoder_weights(scorer) for scorer in scorers])
        for members in zip(*(blocks(trunk, batch) for trunk in trunks)):
            block, _, starts = members[0]
            shares = [project(scorer, X) for scorer, (_, X, _) in zip(scorers, members)]
            projected = np.concatenate(shares, axis=-1) if len(shares) > 1 else shares[0]
            inputs = (
                projected,
                starts,
                weights,
                constraints,
                Words(*(part[block] for part in words)),
            )
            best = Arcs(*(part[block] for part in arcs))
            decode(*inputs, best, 0.0, 0)
            for seed in range(samples):
                sample = _open_arcs(labels[block])
                decode(*inputs, sample, TEMPERATURE, seed)
                agrees = sample.heads == best.heads
                votes[:, block] += agrees, agrees & (sample.labels == best.labels)
    head_votes, arc_votes = votes / max(samples, 1)
    return arcs, Evidence(head_votes, arc_votes, arcs.margins)


def _open_arcs(labels: Array) -> Arcs:
    return Arcs(np.empty_like(labels), labels.copy(), np.full(len(labels), np.inf, "f4"))
