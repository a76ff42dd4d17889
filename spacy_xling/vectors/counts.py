"""A word's contexts, counted: the tags near it, and the landmarks on either side of it."""

from collections.abc import Iterable

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import TAG, UPOS
from .table import keys_of

BOUNDARY = len(UPOS)
CONTEXTS = len(UPOS) + 1
OFFSETS = (-1, 1, -2, 2)
# For each list, a word's context is the first of its classes that is met going left, and going
# right. That sees past a phrase's own words, to where the phrase stands in its clause.
LANDMARKS = (
    ("VERB",),
    ("VERB", "NOUN PROPN PRON"),
    ("VERB", "AUX", "PUNCT", "CCONJ SCONJ"),
    ("VERB", "NOUN", "PROPN", "PRON", "PUNCT"),
    ("ADP", "VERB", "AUX", "PRON", "ADV PART", "CCONJ", "SCONJ", "PUNCT"),
)
# The columns of each distribution: the offsets, then each list's left and right.
SIZES = [CONTEXTS] * len(OFFSETS) + [len(classes) + 1 for classes in LANDMARKS for _ in "LR"]
_FIRST = np.cumsum([0, *SIZES])
_CLASS = np.zeros((len(LANDMARKS), len(UPOS)), int)  # 0 is no landmark, or the sentence's edge.
for _row, _classes in zip(_CLASS, LANDMARKS):
    for _number, _tags in enumerate(_classes, 1):
        _row[[TAG[tag] for tag in _tags.split()]] = _number


def count_contexts(texts: Iterable[Text]) -> tuple[Array, Array, Array]:
    """The keys of the word types and of their endings, and a row of counts for each type.

    Reads one text at a time, so memory grows with the vocabulary alone. A word whose tag was
    guessed is not counted, unless the corpus opens with little else.
    """
    rows: dict[int, int] = {}
    counts, endings = np.zeros((0, sum(SIZES)), np.int32), np.zeros(0, int)
    counts_guesses = None
    for text in texts:
        forms, tags, ids = text.forms.pairs(text.tags)
        keys = keys_of(text.spellings.words[forms], tags).tolist()
        known = np.array([rows.setdefault(key, len(rows)) for key in keys], int)
        if len(rows) > len(counts):
            room = max(len(rows), len(counts) * 5 // 4)
            counts.resize((room, sum(SIZES)), refcheck=False)
            endings.resize(room, refcheck=False)
        endings[known] = keys_of(text.spellings.endings[forms], tags)
        if counts_guesses is None and len(text):
            counts_guesses = bool(text.is_guessed.mean() > 0.5)
        shares = (~text.is_guessed | bool(counts_guesses)).astype(np.int32)
        _count(known[ids], shares, text.tags, text.starts, _FIRST, _CLASS, counts)
    return np.array(list(rows), int), endings[: len(rows)], counts[: len(rows)]


@kernel
def _count(
    rows: Array,
    shares: Array,
    tags: Array,
    starts: Array,
    first: Array,
    kinds: Array,
    counts: Array,
) -> None:
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for word in range(start, end):
            for slot, offset in enumerate(OFFSETS):
                tag = tags[word + offset] if start <= word + offset < end else BOUNDARY
                counts[rows[word], first[slot] + tag] += shares[word]
        for slot in range(2 * len(kinds)):
            landmark = 0
            for offset in range(end - start):
                word = end - 1 - offset if slot % 2 else start + offset
                counts[rows[word], first[len(OFFSETS) + slot] + landmark] += shares[word]
                landmark = kinds[slot // 2, tags[word]] or landmark


@kernel
def sum_by(groups: Array, rows: Array, count: int) -> Array:
    """Add up the rows of each of `count` groups."""
    totals = np.zeros((count, rows.shape[1]), np.int64)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            totals[groups[row], column] += rows[row, column]
    return totals
