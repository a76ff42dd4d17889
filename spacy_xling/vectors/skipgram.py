"""The paper's syntactic embeddings: a word predicts the tags around it.

P(t | w) = exp(U[t] . V[w]) / sum_z exp(U[z] . V[w]), with one U for every offset and language.
"""

from collections.abc import Sequence

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array, starts_of
from ..text.text import Text
from .counts import BOUNDARY, CONTEXTS
from .table import Table

EPOCHS = 2  # More passes fit rare words too closely, and transfer worse.
LEARN_RATE = 0.05


def train(
    texts: Sequence[Text], *, width: int, window: int, seed: int = 0, tags: Array | None = None
) -> tuple[Array, list[Array]]:
    """U, and each language's V with a row for each of its `words`. A given U stays as it is."""
    random = np.random.default_rng(seed)
    offsets = starts_of([len(text.words.values) for text in texts])
    words = np.concatenate([text.words.ids + offset for text, offset in zip(texts, offsets)])
    contexts = np.concatenate([_contexts(text, window) for text in texts])
    V = np.zeros((offsets[-1], width), "f4")
    U = random.normal(0, width**-0.5, (CONTEXTS, width)).astype("f4") if tags is None else tags
    for epoch in range(EPOCHS):
        rate = LEARN_RATE * (1 - epoch / EPOCHS)
        order = random.permutation(len(words))
        # U is in every example and a word in few, so U takes smaller steps.
        descend(V, U, words[order], contexts[order], rate, rate / 50 * (tags is None))
    return U, np.split(V, offsets[1:-1])


def table(space: str, text: Text, V: Array) -> Table:
    return Table.of_words(space, text, dict(zip(text.words.values, V)), V.shape[1])


def _contexts(text: Text, window: int) -> Array:
    offsets = np.r_[-window:0, 1 : window + 1]
    others = np.arange(len(text))[:, None] + offsets
    start, end = (np.repeat(s, text.lengths)[:, None] for s in (text.starts[:-1], text.starts[1:]))
    return np.where(
        (start <= others) & (others < end), text.tags.take(others, mode="clip"), BOUNDARY
    )


@kernel
def descend(
    V: Array, U: Array, words: Array, contexts: Array, rate: float, tag_rate: float
) -> None:
    """One pass of stochastic gradient descent on the mean of -log P(context | word)."""
    error, d_word = np.empty(len(U), U.dtype), np.empty(U.shape[1], U.dtype)
    for example in range(len(words)):
        word = words[example]
        for tag in range(len(U)):
            score = np.float32(0)
            for unit in range(len(d_word)):
                score += U[tag, unit] * V[word, unit]
            error[tag] = np.exp(min(score, np.float32(60)))
        error /= error.sum()
        for slot in range(contexts.shape[1]):
            error[contexts[example, slot]] -= 1 / contexts.shape[1]
        d_word[:] = 0
        for tag in range(len(U)):
            share, step = error[tag], np.float32(tag_rate * error[tag])
            for unit in range(len(d_word)):
                d_word[unit] += share * U[tag, unit]
                U[tag, unit] -= step * V[word, unit]
        for unit in range(len(d_word)):
            V[word, unit] -= rate * d_word[unit]
