"""Klein and Manning's (2004) dependency model with valence, trained by EM on tags.

A head generates its dependents outward on each side. Before each, it decides whether to stop,
knowing its tag, the side, and whether it has a dependent there yet.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from spacy_xling.compiled import kernel
from spacy_xling.text.arrays import Array
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG, UPOS

LONGEST = 10  # Words in a training sentence, punctuation aside.
ITERATIONS = 40
SMOOTHING = 0.1


@dataclass
class Tables:
    """Probabilities or expected counts. A side is 1 for the right."""

    root: Array  # (tag,)
    attach: Array  # (head, side, dependent)
    decide: Array  # (head, side, has a dependent, go on or stop)

    @classmethod
    def filled(cls, value: float) -> "Tables":
        n = len(UPOS)
        return cls(np.full(n, value), np.full((n, 2, n), value), np.full((n, 2, 2, 2), value))

    def normalised(self) -> "Tables":
        return Tables(*(a / a.sum(axis=-1, keepdims=True) for a in vars(self).values()))

    def weights(self, tags: Array) -> Array:
        """A sentence's weights: 1, roots (n), stops (n, 2, 2), then arcs (n, n, 2)."""
        head, side, dependent = _pairs(tags)
        arcs = self.attach[head, side, dependent][..., None] * self.decide[head, side, :, 0]
        return np.r_[1.0, self.root[tags], self.decide[tags, :, :, 1].ravel(), arcs.ravel()]

    def add(self, tags: Array, counts: Array) -> None:
        """Add counts that are laid out as `weights` are."""
        n, (head, side, dependent) = len(tags), _pairs(tags)
        _, roots, stops, arcs = np.split(counts, [1, 1 + n, 1 + 5 * n])
        np.add.at(self.root, tags, roots)
        np.add.at(self.decide[..., 1], tags, stops.reshape(n, 2, 2))
        np.add.at(self.decide[..., 0], (head, side), arcs.reshape(n, n, 2))
        np.add.at(self.attach, (head, side, dependent), arcs.reshape(n, n, 2).sum(axis=-1))


def _pairs(tags: Array) -> list[Array]:
    positions = np.arange(len(tags))
    sides = (positions > positions[:, None]).astype(int)
    return list(np.broadcast_arrays(tags[:, None], sides, tags))


@lru_cache(LONGEST)
@kernel
def chart(n: int) -> Array:
    """Eisner's split-head chart, bottom up: rows of (item, part, other part, weight).

    Item 0 is worth 1 and item 1 is the sentence. Each (side, head, edge) has an item that can take
    more dependents, then one that has stopped, then one that ends in an arc to the edge.
    """
    edges = [(0, 0, 0, 0) for _ in range(0)]
    items = 2 + 3 * np.arange(2 * n * n).reshape(2, n, n)
    for span in range(n):
        for head in range(n):
            for side in range(2):
                way = 2 * side - 1
                edge = head + way * span
                if not 0 <= edge < n:
                    continue
                item = items[side, head, edge]
                for split in range(head, edge, way):
                    near = items[side, head, split] if split != head else 0
                    arc = 1 + 5 * n + 2 * (head * n + edge) + (split != head)
                    edges.append((item + 2, near, items[1 - side, edge, split + way] + 1, arc))
                for dependent in range(head + way, edge + way, way):
                    far = items[side, dependent, edge] + 1
                    edges.append((item, items[side, head, dependent] + 2, far, 0))
                stop = 1 + n + 4 * head + 2 * side + (span > 0)
                edges.append((item + 1, item if span else 0, 0, stop))
    for head in range(n):
        edges.append((1, items[0, head, 0] + 1, items[1, head, n - 1] + 1, 1 + head))
    return np.array([number for edge in edges for number in edge]).reshape(-1, 4)


@kernel
def expect(edges: Array, weights: Array) -> tuple[float, Array]:
    """The sentence's probability, and each weight's expected uses, by inside-outside."""
    inside, counts = np.zeros(edges[:, 0].max() + 1), np.zeros_like(weights)
    inside[0] = 1
    for item, one, other, weight in edges:
        inside[item] += inside[one] * inside[other] * weights[weight]
    outside = np.zeros_like(inside)
    outside[1] = 1 / inside[1]
    for item, one, other, weight in edges[::-1]:
        share = outside[item] * weights[weight]
        outside[one] += share * inside[other]
        outside[other] += share * inside[one]
        counts[weight] += share * inside[one] * inside[other]
    return inside[1], counts


@kernel
def viterbi(edges: Array, weights: Array, n: int) -> Array:
    """The likeliest tree's heads, counted from 1."""
    best, logs = np.full(edges[:, 0].max() + 1, -np.inf), np.log(weights)
    best[0], chosen, heads = 0, np.zeros(len(best), np.int64), np.zeros(n, np.int64)
    for index, (item, one, other, weight) in enumerate(edges):
        if best[one] + best[other] + logs[weight] > best[item]:
            best[item], chosen[item] = best[one] + best[other] + logs[weight], index
    agenda = [1]
    while agenda:
        _, one, other, weight = edges[chosen[agenda.pop()]]
        agenda.extend([part for part in (one, other) if part])
        if weight > 5 * n:
            head, dependent = divmod((weight - 1 - 5 * n) // 2, n)
            heads[dependent] = head + 1
    return heads


def _words(text: Text) -> list[Array]:
    """Each sentence's positions, without punctuation."""
    return [
        start + np.flatnonzero(text.tags[start:end] != TAG["PUNCT"]) for start, end in text.bounds
    ]


def train(text: Text) -> Tables:
    sentences = [text.tags[words] for words in _words(text) if 0 < len(words) <= LONGEST]
    model = None
    for _ in range(ITERATIONS):
        counts = Tables.filled(SMOOTHING)
        for tags in sentences:
            weights = model.weights(tags) if model else _harmonic(len(tags))
            counts.add(tags, expect(chart(len(tags)), weights)[1])
        model = counts.normalised()
    assert model
    return model


def _harmonic(n: int) -> Array:
    """EM starts from trees that favour short arcs."""
    distances = np.abs(np.arange(n) - np.arange(n)[:, None]).clip(min=1)
    return np.r_[np.ones(1 + 5 * n), np.repeat(1 / distances, 2)]


def parse(model: Tables, text: Text) -> Text:
    heads = np.zeros(len(text), int)
    for start, words in sorted(zip(text.starts, _words(text)), key=lambda pair: len(pair[1])):
        if len(words):
            found = viterbi(chart(len(words)), model.weights(text.tags[words]), len(words))
            heads[words] = np.where(found, words[found - 1] - start + 1, 0)
    return replace(text, heads=heads)
