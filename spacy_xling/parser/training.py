"""Teaching a network the moves that build some trees."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from ..nn.base import Layer, layer
from ..nn.batch import Batch
from ..nn.descent import Schedule, descend, dropout_mask, minibatches
from ..nn.hashed import DROPPED
from .lesson import Lesson
from .loss import cross_entropy
from .oracle import trace
from .transitions import LEFT, MOVES


def backprop(networks: Sequence[Layer], lesson: Lesson, dropout: float, random: Generator) -> float:
    """Add each network's gradients for a lesson that `Lesson.take` made. Returns the mean loss."""
    states, total = trace(lesson.heads, lesson.labels, lesson.batch.starts), 0.0
    dependents = np.where(states.moves == LEFT, states.words[:, 1], states.words[:, 0])
    for network in networks:
        batch = _with_dropout(lesson.batch, dropout, random) if dropout else lesson.batch
        scores, backward = network.begin_update((batch, states))
        loss, d_scores = cross_entropy(scores, states, network.layers[-1].attrs["joint"])
        d_scores[:, MOVES:] *= lesson.label_weights[dependents, None]
        backward(d_scores)
        total += loss
    return total / len(networks)


def _with_dropout(batch: Batch, rate: float, random: Generator) -> Batch:
    vectors = dropout_mask(batch.vectors.shape, rate, random)
    vectors *= batch.vectors
    is_dropped = random.random(batch.pieces.shape, "f4") < rate
    return batch._replace(vectors=vectors, pieces=np.where(is_dropped, DROPPED, batch.pieces))


def learn(
    networks: Sequence[Layer],
    lessons: Iterable[Lesson],
    schedule: Schedule,
    seed: int = 0,
    progress: str = "",
    start: int = 0,
) -> None:
    """Train on each lesson in turn, in shuffled minibatches, until the schedule ends."""
    random = np.random.default_rng(seed)

    def steps() -> Iterator[tuple[int, float]]:
        for lesson in lessons:
            for sentences in minibatches(lesson.batch.starts, schedule.batch_words, random):
                part = lesson.take(sentences)
                yield len(part.heads), backprop(networks, part, schedule.dropout, random)

    descend(layer("members", None, {}, layers=networks), steps(), schedule, progress, start)
