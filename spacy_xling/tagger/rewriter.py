"""Choosing, for each word, one of the edits that fit it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..compiled import kernel
from ..nn.base import ZERO
from ..text.arrays import UNKNOWN, Array, select
from ..text.column import Column
from . import edits as editing
from .edits import Edit, Matcher, Options
from .embedding import ABSENT, LEAST, Embedding, Keys

MOST_STEMS = 8000
WORDS_AT_A_TIME = 5000  # Each has dozens of options.
LENGTHS = 6  # Longer stems count as this long.
NEGLIGIBLE = 1e-3  # A smaller gradient is not worth a step.


@dataclass
class Rewriter:
    """score(word, edit) = X[word] · sum of the rows that describe the edit and its result

    The rows stand for the edit, for each of its ends, for a change of case, for the result where
    it is a known word, and for whether it is one. So a rare edit wins if it makes a known word.
    """

    edits: Sequence[Edit]
    stems: Keys
    embedding: Embedding

    @property
    def outputs(self) -> int:
        return len(self.edits)

    def __call__(self, X: Array, forms: Column) -> Array:
        """The number of each word's edit."""
        best = np.empty(len(X), int)
        for start in range(0, len(X), WORDS_AT_A_TIME):
            words = np.arange(start, min(start + WORDS_AT_A_TIME, len(X)))
            some = forms[words]
            options = self.matcher(some.values)
            rows = self.rows(options, self.stems.rows(options.stems))
            places, starts = select(options.starts, some.ids)
            scores = _scores(X[words], self.embedding.weights, rows, places, starts)
            best[words] = options.edits[places[_best(scores, starts)]]
        return best

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.edits)

    @cached_property
    def _edit_rows(self) -> Array:
        """They follow the rows of the stems, and those of known and unknown stems by length."""
        names = Column.of([name for edit in self.edits for name in _describe(edit)])
        return len(self.stems) + 2 * (LENGTHS + 1) + names.ids.reshape(len(self.edits), -1)

    def rows(self, options: Options, stems: Array) -> Array:
        kinds = len(self.stems) + 2 * np.minimum(options.lengths, LENGTHS) + (stems != ABSENT)
        return np.column_stack([self._edit_rows.take(options.edits, axis=0), stems, kinds])

    def pack(self) -> dict[str, Any]:
        return {"edits": self.edits, "stems": self.stems.pack(), "embedding": self.embedding.pack()}

    @classmethod
    def unpack(cls, edits: Sequence[Any], stems: bytes, embedding: Any) -> "Rewriter":
        return cls([Edit(*edit) for edit in edits], Keys.unpack(stems), Embedding.unpack(embedding))


def _describe(edit: Edit) -> tuple[str, ...]:
    old, new = edit.old_front.lower(), edit.new_front.lower()
    while old and old[0] == new[:1]:  # What is left is the change of the front, apart from case.
        old, new = old[1:], new[1:]
    lowers = edit.old_front[:1].isupper() and not edit.new_front[:1].isupper()
    return (
        f"edit {tuple(edit)}",
        f"front {old, new}",
        f"back {edit.old_back, edit.new_back}",
        f"case {lowers or edit == editing.LOWER}",
    )


class Rewriting:
    """The task of learning a Rewriter, from each word's edit or None, and the words to know."""

    def __init__(
        self, forms: Column, truths: Sequence[Edit | None], known: Column, width: int
    ) -> None:
        edits = editing.choose(Counter(filter(None, truths)))
        hashes = editing.hashes(known.values)[known.ids]
        rewriter = Rewriter(edits, Keys.of(hashes, MOST_STEMS), Embedding.zeros(0, width))
        self.embedding = Embedding.zeros(rewriter._edit_rows.max() + 1, width)
        self.rewriter = replace(rewriter, embedding=self.embedding)
        numbers: dict[Edit | None, int] = {edit: number for number, edit in enumerate(edits)}
        self.truths = np.array([numbers.get(edit, UNKNOWN) for edit in truths], int)
        self.types, self.options = forms.ids, rewriter.matcher(forms.values)
        # As on new text, a word must not be known thanks to the very occurrence that is learned.
        is_known = Keys.of(hashes, MOST_STEMS, LEAST + 1).rows(self.options.stems) != ABSENT
        stems = np.where(is_known, rewriter.stems.rows(self.options.stems), ABSENT)
        self.rows = rewriter.rows(self.options, stems)

    def learn(self, X: Array, words: Array) -> tuple[Array, float]:
        places, starts = select(self.options.starts, self.types[words])
        scores = _scores(X, self.embedding.weights, self.rows, places, starts)
        owners = np.repeat(np.arange(len(words)), np.diff(starts))
        is_true = self.options.edits[places] == self.truths[words][owners]
        scores = np.exp(np.maximum(scores - scores[_best(scores, starts)][owners], -20))
        d_scores = scores / np.add.reduceat(scores, starts[:-1])[owners]
        loss = -float(np.log(d_scores[is_true]).sum())
        d_scores -= is_true
        used = np.flatnonzero((abs(d_scores) > NEGLIGIBLE) & (self.truths[words] >= 0)[owners])
        rows, owners, d_scores = self.rows[places[used]], owners[used], d_scores[used, None]
        dX = _add_up(d_scores * self.embedding.sum(rows), owners, len(X))
        self.embedding.learn(rows, d_scores * X[owners])
        return dX, loss


@kernel
def _scores(X: Array, weights: Array, rows: Array, places: Array, starts: Array) -> Array:
    scores = np.zeros(len(places), X.dtype)
    # Most rows recur among a word's options, so each is multiplied once.
    products, owners = np.empty(len(weights), X.dtype), np.full(len(weights), -1)
    for word in range(len(X)):
        if starts[word + 1] - starts[word] == 1:
            continue
        for option in range(starts[word], starts[word + 1]):
            for slot in range(rows.shape[1]):
                row = rows[places[option], slot]
                if row == ABSENT:
                    continue
                if owners[row] != word:
                    total = ZERO
                    for unit in range(X.shape[1]):
                        total += X[word, unit] * weights[row, unit]
                    products[row], owners[row] = total, word
                scores[option] += products[row]
    return scores


@kernel
def _best(scores: Array, starts: Array) -> Array:
    """The place of each run's highest score: the first, among equals."""
    best = starts[:-1].copy()
    for run in range(len(best)):
        for place in range(starts[run], starts[run + 1]):
            if scores[place] > scores[best[run]]:
                best[run] = place
    return best


@kernel
def _add_up(rows: Array, owners: Array, count: int) -> Array:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    for row in range(len(rows)):
        for unit in range(rows.shape[1]):
            sums[owners[row], unit] += rows[row, unit]
    return sums
