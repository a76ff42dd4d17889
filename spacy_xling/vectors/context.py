"""Context vectors: P(context | word) from smoothed counts.

A coordinate means the same in every language, so no joint training is needed. Three levels are
each smoothed toward the one before: the tag, the ending with the tag, and the word with the tag.
"""

from collections.abc import Iterable

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import TAG, UPOS
from .counts import BOUNDARY, CONTEXTS, OFFSETS, SIZES, count_contexts, sum_by
from .table import Table, lacking_tags, tags_of

SPACE = "context"
TAG_SMOOTHING, ENDING_SMOOTHING, WORD_SMOOTHING = 1, 10, 5
CONTRAST = 3  # How much louder than the tag's own part a departure from it is.
MOST_WORDS = 25_000  # Rarer words differ little from their endings.
LEAST_USES = 2  # A word that a corpus has once, such as a name, must not be found in its table.
GRID = 128  # Values are multiples of 1/GRID, which store exactly and compress well.
_ORDERED = [
    TAG[tag] for tag in ["NOUN", "PROPN", "PRON", "VERB", "AUX", "ADP", "ADJ", "SCONJ", "PUNCT"]
]
_PAIRS = np.take(_ORDERED, np.triu_indices(len(_ORDERED), 1))
WIDTH = 3 * sum(SIZES) + _PAIRS.shape[1] + len(_ORDERED) + len(UPOS) + 5


def fit(texts: Iterable[Text]) -> Table:
    words, endings, word_counts = count_contexts(texts)
    endings, ending_of = np.unique(endings, return_inverse=True)
    ending_counts = sum_by(ending_of, word_counts, len(endings))
    tag_counts = sum_by(tags_of(endings), ending_counts, len(UPOS))

    kept = _commonest(words, word_counts)
    kept = kept[np.lexsort((words[kept], ending_of[kept]))]  # Like rows compress well together.
    words, word_counts, ending_of = words[kept], word_counts[kept], ending_of[kept]
    is_kept = _totals(ending_counts)[:, 0] >= LEAST_USES
    endings, ending_counts = endings[is_kept], ending_counts[is_kept]
    ending_of, tag_of = is_kept.cumsum()[ending_of] - 1, tags_of(endings)

    uniform = 1 / np.repeat(np.array(SIZES, "f4"), SIZES)
    p_corpus = _smooth(tag_counts.sum(axis=0, keepdims=True), uniform, 1)
    p_tag = _smooth(tag_counts, p_corpus, TAG_SMOOTHING)
    p_ending = _smooth(ending_counts, p_tag[tag_of], ENDING_SMOOTHING)
    p_word = _smooth(word_counts, p_ending[ending_of], WORD_SMOOTHING)

    # Each level's rows repeat its parent's, and add their own parts.
    n_tag, n_ending, n_word = map(_totals, (tag_counts, ending_counts, word_counts))
    size, root_tag, tag_of_word = n_tag.sum() + 1, np.sqrt(p_tag), tag_of[ending_of]
    language = np.tile(np.r_[_word_order(tag_counts), np.log(size) / 8], (len(UPOS), 1))
    tag_part = _join(root_tag, np.log((n_tag + 1) / size) / 4 + 0.7, language)
    ending_part = _join(
        CONTRAST * (np.sqrt(p_ending) - root_tag[tag_of]), np.sqrt(n_ending / n_tag[tag_of])
    )
    word_part = _join(
        CONTRAST * (np.sqrt(p_word) - root_tag[tag_of_word]),
        np.sqrt(n_word / n_tag[tag_of_word]),
        np.log1p(3000 * n_word / size) / 3,
    )
    vectors = np.zeros((len(UPOS) + len(endings) + len(words), WIDTH), "f4")
    of_tags, of_endings, of_words = np.split(vectors, [len(UPOS), len(UPOS) + len(endings)])
    first, second = tag_part.shape[1], WIDTH - word_part.shape[1]
    of_tags[:, :first] = tag_part
    of_endings[:, :first], of_endings[:, first:second] = tag_part[tag_of], ending_part
    of_words[:, :second], of_words[:, second:] = of_endings[ending_of, :second], word_part
    of_endings[:, second:-2] = ending_part[:, :-1]  # An unseen word behaves as its ending does.
    return Table(SPACE, endings, words, vectors, int(n_tag.sum()), lacking_tags(n_tag[:, 0]))


def _commonest(keys: Array, counts: Array) -> Array:
    uses = _totals(counts)[:, 0]
    repeated = np.flatnonzero(uses >= LEAST_USES)
    return repeated[np.lexsort((keys[repeated], -uses[repeated]))][:MOST_WORDS]


def _totals(counts: Array) -> Array:
    return counts[:, :CONTEXTS].sum(axis=1, keepdims=True, dtype="f4")


def _smooth(counts: Array, prior: Array, strength: int) -> Array:
    return (counts.astype("f4") + strength * prior) / (_totals(counts) + strength)


def _join(*parts: Array) -> Array:
    return np.rint(np.hstack(parts, dtype="f4") * GRID) / GRID


def _word_order(tag_counts: Array) -> Array:
    """Which of two tags tends to come first, which edge a tag leans to, and how common each is."""
    near = tag_counts[:, : len(OFFSETS) * CONTEXTS].reshape(len(UPOS), len(OFFSETS), CONTEXTS)
    weights = 1 / np.array(OFFSETS)
    leaning = (weights @ near) / (np.abs(weights) @ near + 10)
    counts = _totals(tag_counts)[:, 0]
    shares = np.sqrt(counts / max(counts.sum(), 1))
    return np.r_[leaning[_PAIRS[0], _PAIRS[1]], leaning[_ORDERED, BOUNDARY], shares]
