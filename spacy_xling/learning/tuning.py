"""Tuning a trained parser to one language: on its own trees, and on corrected ones."""

from dataclasses import replace
from itertools import repeat

import numpy as np

from ..nn.descent import Schedule
from ..parser import network, training
from ..parser.lesson import Lesson
from ..parser.parser import Parser
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text

OPENING = 200_000  # Words. Vectors gain nothing from more.
# Past a schedule's `words`, more data means fewer epochs.
ADAPT = Schedule(words=60_000, batch_words=500, learn_rate=1e-3, weight_decay=0, dropout=0.3)
TEACH = Schedule(words=500_000, batch_words=200, learn_rate=1.5e-3, weight_decay=0, dropout=0.3)
ADAPT_EPOCHS, TEACH_EPOCHS = 2, 25
LEAST_TO_ADAPT, LONGEST_TO_ADAPT = 2_000, 200  # Words in a text, and in a sentence.
HALF_TRUST = 120  # With so many corrected words, the parser moves halfway to what they teach.


def settle(parser: Parser, text: Text) -> Parser:
    """All that tagged text alone can teach."""
    return adapt(parser.fit([text]), text)


def adapt(parser: Parser, text: Text, trees: Text | None = None) -> Parser:
    """Self-training: under noise, learn to repeat the trees found without it.

    Any corrected `trees` make up a fifth of the lesson.
    """
    if len(text) < LEAST_TO_ADAPT:
        return parser
    sample = text.spread(text.sentence_count * ADAPT.words // ADAPT_EPOCHS // len(text) + 1)
    sample = sample.take(np.flatnonzero(sample.lengths <= LONGEST_TO_ADAPT))
    if not len(sample):
        return parser
    lessons = [parser.lesson(sample)]
    if trees:
        lessons += [parser.lesson(trees)] * max(1, len(sample) // 4 // len(trees))
    return _trained(parser, Lesson.join(lessons), ADAPT, ADAPT_EPOCHS)


def teach(parser: Parser, trees: Text, text: Text) -> Parser:
    """Fine-tune, then keep only as much of the change as so few trees can be trusted for."""
    parser = parser.copy()
    parser.add_labels(trees.deprels.values)
    taught = _trained(parser, parser.lesson(trees), TEACH, TEACH_EPOCHS)
    known = np.count_nonzero(_is_known(trees))
    network.blend(taught.network, parser.network, known / (known + HALF_TRUST))
    return adapt(taught, text, trees)


def annotated(trees: Text) -> Text:
    """The sentences that have any head or label."""
    return trees.take(np.flatnonzero(np.logical_or.reduceat(_is_known(trees), trees.starts[:-1])))


def _is_known(trees: Text) -> Array:
    return (trees.heads != UNKNOWN) | trees.deprels.map("_".__ne__, bool)


def _trained(parser: Parser, lesson: Lesson, schedule: Schedule, epochs: int) -> Parser:
    parser, size = parser.copy(), len(lesson.heads)
    words = min(epochs * size, max(schedule.words, 3 * size))
    training.learn(parser.network, repeat(lesson), replace(schedule, words=words))
    return parser
