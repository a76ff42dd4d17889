"""Teaching a network the moves that build some trees."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..nn.base import Layer
from ..nn.descent import Schedule, descend, dropout_mask, minibatches
from .lesson import Lesson
from .loss import cross_entropy
from .oracle import trace
from .transitions import LEFT, MOVES


def backprop(model: Layer, lesson: Lesson, dropout: float, random: np.random.Generator) -> float:
    """Add the gradients of a lesson that `Lesson.take` made, and return its loss."""
    batch = lesson.batch
    if dropout:
        np.multiply(
            batch.vectors, dropout_mask(batch.vectors.shape, dropout, random), batch.vectors
        )
    states = trace(lesson.heads, lesson.labels, batch.starts)
    scores, backward = model.begin_update((batch, states))
    loss, d_scores = cross_entropy(scores, states, model.attrs["design"].softmax == "joint")
    dependents = np.where(states.moves == LEFT, states.words[:, 1], states.words[:, 0])
    d_scores[:, MOVES:] *= lesson.label_weights[dependents, None]
    backward(d_scores)
    return loss


def learn(
    model: Layer,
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
                yield len(part.heads), backprop(model, part, schedule.dropout, random)

    descend(model, steps(), schedule, progress, start)
