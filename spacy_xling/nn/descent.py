"""Gradient descent, for the parser and the tagger alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from thinc.api import Adam
from tqdm import tqdm

from ..compiled import one_blas_thread
from ..text.arrays import Array, spans, starts_of
from .base import Layer

WARM_UP = 0.02  # Of the schedule.


@dataclass(frozen=True)
class Schedule:
    words: int
    batch_words: int
    learn_rate: float
    weight_decay: float
    dropout: float


def minibatches(starts: Array, size: int, random: np.random.Generator) -> Iterator[Array]:
    """All the sentences, shuffled, about `size` words at a time."""
    order = random.permutation(len(starts) - 1)
    for first, last in spans(starts_of(np.diff(starts)[order]), size):
        yield order[first:last]


def dropout_mask(shape: tuple[int, ...], rate: float, random: np.random.Generator) -> Array:
    noise = np.frombuffer(random.bytes(int(np.prod(shape))), "u1").reshape(shape)
    return (noise >= int(256 * rate)) * np.float32(1 / (1 - rate))


def descend(
    model: Layer,
    steps: Iterable[tuple[int, float]],
    schedule: Schedule,
    progress: str = "",
    start: int = 0,
) -> None:
    """AdamW with a falling rate. Each step backpropagates, and yields its words and its loss.

    A run that goes on from `start` words has a new optimizer, so it warms up again.
    """
    optimizer = Adam(L2=schedule.weight_decay, beta2=0.99, grad_clip=0, use_averages=False)
    seen, recent_loss = start, 0.0
    bar = tqdm(
        desc=progress,
        total=schedule.words,
        initial=start,
        unit=" words",
        unit_scale=True,
        disable=not progress,
        mininterval=2,
    )
    with bar, one_blas_thread:
        for words, loss in steps:
            warmth = 0.05 + (seen - start) / schedule.words / WARM_UP
            optimizer.learn_rate = schedule.learn_rate * min(warmth, 1 - seen / schedule.words)
            model.finish_update(optimizer)
            recent_loss += (loss / words - recent_loss) * (0.01 if seen > start else 1)
            bar.set_postfix_str(f"loss {recent_loss:.3f}", refresh=False)
            bar.update(min(words, schedule.words - seen))
            seen += words
            if seen >= schedule.words:
                return
