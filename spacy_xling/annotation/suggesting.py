"""Which sentences teach the parser most for each word corrected."""

import heapq
import logging
from collections.abc import Container, Iterator
from itertools import compress, islice

import numpy as np

from ..corpus import marks
from ..text.arrays import UNKNOWN, Array
from ..text.spellings import ENDING
from ..text.text import Text
from . import merging
from .sample import Sample

log = logging.getLogger(__name__)

SHORTEST, LONGEST = 5, 40  # Words. Other sentences come last.


def batch(sample: Sample, count: int) -> list[str]:
    """The best sentences that are not done, as CoNLL-U."""
    if not sample.is_whole:
        log.info("Choosing among the first %s words", f"{len(sample.given):,}")
    chosen = list(islice(rank(sample.trees, sample.arc_confidence, _done(sample)), count))
    if len(chosen) < count:
        log.info("Only %d sentences are left to correct", len(chosen))
    sentences = list(sample.sentences())
    return marks.as_batch([sentences[index] for index in chosen])


def _done(sample: Sample) -> set[str]:
    """The fingerprints of the sentences that are corrected, or are in a batch already."""
    given, corrections = sample.given, sample.settled.knowledge.corrections
    is_done = sample.is_taught | sample.is_marked
    has_tree = np.logical_and.reduceat(given.heads != UNKNOWN, given.starts[:-1])
    if not has_tree.all():  # Where every sentence has one, they are some parser's.
        is_done |= has_tree
    conllu = (s for block in sample.blocks for s in block.sentences())
    is_done[merging.places_of(corrections.annotated, conllu)] = True
    return {*compress(given.fingerprints(), is_done), *corrections.waiting}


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
