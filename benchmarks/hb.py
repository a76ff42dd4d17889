"""Hermann and Blunsom's (2014) bilingual embeddings, with additive composition.

A sentence is the sum of its word vectors. For a translation pair (a, b) and a random sentence n,
the loss is max(0, margin + |a - b|² - |a - n|²). AdaGrad minimises it, in both directions.
"""

import numpy as np

from spacy_xling.text.arrays import Array
from spacy_xling.text.text import Text

EPOCHS, BATCH, NOISE, RATE, DECAY = 100, 50, 10, 0.05, 1e-4


def loss(a: Array, b: Array, noise: Array, margin: float) -> tuple[float, Array, Array]:
    """The loss and its gradients for sentence vectors, where b[noise[i]] are a[i]'s random ones."""
    near, far = a - b, a[:, None] - b[noise]
    excess = margin + (near**2).sum(axis=1)[:, None] - (far**2).sum(axis=2)
    active = (excess > 0)[..., None]
    d_near, d_far = 2 * active.sum(axis=1, dtype=a.dtype) * near, -2 * far * active
    d_b = -d_near
    np.add.at(d_b, noise, -d_far)
    return float(excess.clip(min=0).sum()), d_near + d_far.sum(axis=1), d_b


def train(one: Text, other: Text, width: int = 50) -> list[dict[str, Array]]:
    """Word vectors for two texts whose sentences are translations, in order."""
    random, texts = np.random.default_rng(0), (one, other)
    bags = [np.zeros((text.sentence_count, len(text.words.values)), "f4") for text in texts]
    for bag, text in zip(bags, texts):
        np.add.at(bag, (np.repeat(np.arange(len(bag)), text.lengths), text.words.ids), 1)
    vectors = [random.normal(0, 0.1, (bag.shape[1], width)).astype("f4") for bag in bags]
    squares = [np.full_like(V, 1e-6) for V in vectors]
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(bags[0])), len(bags[0]) // BATCH):
            a, b = (bag[batch] @ V for bag, V in zip(bags, vectors))
            steps = random.integers(1, len(batch), (len(batch), NOISE))
            noise = (np.arange(len(batch))[:, None] + steps) % len(batch)
            (_, d_a, d_b), (_, e_b, e_a) = loss(a, b, noise, width), loss(b, a, noise, width)
            for bag, V, square, d in zip(bags, vectors, squares, (d_a + e_a, d_b + e_b)):
                gradient = bag[batch].T @ d + DECAY * V
                square += gradient**2
                V -= RATE * gradient / np.sqrt(square)
    return [dict(zip(text.words.values, V)) for text, V in zip(texts, vectors)]
