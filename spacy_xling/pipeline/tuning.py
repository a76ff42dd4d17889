"""Tuning a trained parser to one language: on its own trees, and on corrected ones."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import repeat

import numpy as np

from ..corpus.text import UNKNOWN, Text
from ..parser import training
from ..parser.training import Schedule
from .parser import Parser

OPENING = 200_000  # Words. Vectors gain nothing from more.
ADAPT_LEAST, ADAPT_MOST, ADAPT_LONGEST = 2_000, 30_000, 200  # Words.
ADAPT = Schedule(0, batch_words=500, learn_rate=1e-3, weight_decay=0.05, dropout=0.3)
ADAPT_EPOCHS = 2
TEACH = Schedule(0, batch_words=200, learn_rate=2e-3, weight_decay=0.05, dropout=0.3)
TEACH_EPOCHS, TEACH_MOST = 20, 400_000


def opening(texts: Iterable[Text], size: int = OPENING) -> Text:
    """The first sentences, up to about `size` words. Reads no further than it must."""
    found, count = [], 0
    for text in texts:
        found.append(text)
        count += len(text)
        if count >= size:
            break
    whole = Text.join(found)
    return next(whole.pieces(size), whole)


def settle(parser: Parser, text: Text) -> Parser:
    """All that tagged text alone can teach."""
    return adapt(parser.fit([text]), text)


def adapt(parser: Parser, text: Text) -> Parser:
    """Self-training: under noise, learn to repeat the trees found without it."""
    text = text.take(np.flatnonzero(text.lengths <= ADAPT_LONGEST))
    if len(text) < ADAPT_LEAST:
        return parser
    sample = text.spread(text.sentence_count * ADAPT_MOST // len(text) + 1)
    lesson, adapted = parser.lesson(sample), parser.copy()
    training.learn(
        adapted.network, repeat(lesson), replace(ADAPT, words=ADAPT_EPOCHS * len(sample))
    )
    return adapted


def annotated(trees: Text) -> Text:
    """The sentences that have any head or label."""
    is_known = (trees.heads != UNKNOWN) | trees.deprels.map("_".__ne__, bool)
    return trees.take(np.flatnonzero(np.add.reduceat(is_known, trees.starts[:-1])))


def teach(parser: Parser, trees: Text, text: Text) -> Parser:
    taught = parser.copy()
    taught.add_labels(trees.deprels.values)
    words = min(TEACH_EPOCHS * len(trees), TEACH_MOST)
    training.learn(taught.network, repeat(taught.lesson(trees)), replace(TEACH, words=words))
    return adapt(taught, text)
