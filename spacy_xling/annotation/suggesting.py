"""Which sentences teach the parser most for each word corrected."""

import heapq
from collections.abc import Container, Iterator

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from ..vectors.table import ENDING

SHORTEST, LONGEST = 5, 40  # Words. Other sentences come last.


def rank(trees: Text, confidence: Array, done: Container[str]) -> Iterator[int]:
    """Sentences, best first: each covers the most doubt that those before it have not.

    The corpus's doubt is pooled by word, by ending, and by kind of arc. Each time a pool is met in
    a chosen or finished sentence, half of its doubt counts as settled.
    """
    pools = _pools(trees)
    doubt = np.sqrt(np.bincount(pools.ravel(), np.repeat(1 - confidence, pools.shape[1])))
    members = [np.unique(pools[start:end]) for start, end in trees.bounds]
    lengths, keys = trees.lengths, trees.fingerprints()
    cost = lengths * np.where((lengths >= SHORTEST) & (lengths <= LONGEST), 1, 1000)
    for sentence, key in enumerate(keys):
        if key in done:
            doubt[members[sentence]] /= 2

    # Gains only fall, so a sentence that still leads after its gain is refreshed is the best.
    candidates = {key: sentence for sentence, key in enumerate(keys) if key not in done}
    queue = [(-np.inf, sentence) for sentence in candidates.values()]
    heapq.heapify(queue)
    while queue:
        _, sentence = heapq.heappop(queue)
        entry = (-doubt[members[sentence]].sum() / cost[sentence], sentence)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            doubt[members[sentence]] /= 2
            yield sentence


def _pools(trees: Text) -> Array:
    """For each word, the numbers of its three pools."""
    heads, positions = trees.head_positions, np.arange(len(trees))
    endings = trees.words.rename(lambda word: word[-ENDING:]).ids
    kinds = (
        (trees.words.ids, trees.tags),
        (endings, trees.tags),
        (trees.deprels.ids, trees.tags, trees.tags[heads], heads > positions),
    )
    keys = [np.ravel_multi_index(kind, [part.max() + 1 for part in kind]) for kind in kinds]
    numbered = np.stack(keys, axis=1) * len(kinds) + np.arange(len(kinds))
    return np.unique(numbered, return_inverse=True)[1].reshape(numbered.shape)
