"""Training a backbone together with the tasks that read it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from ..nn import descent, trunk
from ..nn.descent import Schedule
from ..text.arrays import Array
from .backbone import Backbone, Runs
from .embedding import ABSENT, Embedding

BATCH, RATE, DECAY, DROPOUT, PIECE_DROPOUT = 200, 1e-2, 0.1, 0.2, 0.3
PIECE_RATE, TASK_RATE = 0.004, 0.01
LEAST_STEPS = 10  # In a pass over a tiny corpus.


class Task(Protocol):
    embedding: Embedding

    def learn(self, X: Array, words: Array) -> tuple[Array, float]:
        """Take a step on these words, whose rows are X. Returns X's gradient, and the loss."""


def words_for(size: int, most_epochs: int, most_words: int) -> int:
    """How long to learn from a corpus of this size. A small one needs more passes."""
    return min(most_epochs * size, most_words // 3 + 20 * size, most_words)


def fit(
    backbone: Backbone,
    runs: Runs,
    tasks: Sequence[Task],
    words: int,
    progress: str = "",
    usable: Callable[[float], Array] | None = None,
) -> None:
    """Learn from so many `words`. Before each pass, `usable(share done)` picks its runs."""
    random, batch = np.random.default_rng(0), backbone.batch(runs)
    size = min(BATCH, len(batch.types) // LEAST_STEPS + 1)

    def steps() -> Iterator[tuple[int, float]]:
        seen = 0
        while True:
            chosen = usable(seen / words) if usable else np.arange(len(runs.starts) - 1)
            starts = np.r_[0, np.diff(runs.starts)[chosen].cumsum()]
            for some in descent.minibatches(starts, size, random):
                backbone.embedding.rate = PIECE_RATE * (1 - seen / words)
                for task in tasks:
                    task.embedding.rate = TASK_RATE * (1 - seen / words)
                part, places = batch.take(chosen[some])
                part.pieces[random.random(part.pieces.shape, "f4") < PIECE_DROPOUT] = ABSENT
                mask = descent.dropout_mask((len(places), backbone.outputs), DROPOUT, random)
                X, backprop = trunk.forward(backbone.trunk, part, True, mask)
                gradients, losses = zip(*(task.learn(X, places) for task in tasks))
                backprop(np.sum(gradients, axis=0))
                seen += len(places)
                yield len(places), sum(losses)

    descent.descend(backbone.trunk, steps(), Schedule(words, size, RATE, DECAY, DROPOUT), progress)
    for embedding in (backbone.embedding, *(task.embedding for task in tasks)):
        embedding.halve()
