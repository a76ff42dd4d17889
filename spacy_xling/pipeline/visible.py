"""The tokens that the tagger's networks see, which are all but whitespace."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..tagger.backbone import Runs
from ..text.arrays import Array, starts_of
from ..text.column import Column
from .docs import column, strings_of


class Visible(NamedTuple):
    runs: Runs
    positions: Array  # Among all the tokens of the Docs, laid end to end.
    doc_starts: Array

    @classmethod
    def read(cls, docs: Sequence[Doc], by_sentence: bool = True) -> "Visible":
        """A run is a Doc or, `by_sentence`, what lies between the starts that are known."""
        table = np.concatenate([doc.to_array([ORTH, SPACY, SENT_START]) for doc in docs])
        forms, lengths = column(table[:, 0], strings_of(docs)), [len(doc) for doc in docs]
        is_space = forms.map(str.isspace, bool)
        positions = np.flatnonzero(~is_space)
        run = np.repeat(np.arange(len(docs)), lengths)
        if by_sentence:
            run += (table[:, 2] == 1).cumsum()
        sizes = np.bincount(run[positions])
        spaces = table[:, 1].astype(bool)
        spaces[:-1] |= is_space[1:]
        forms = Column(forms.values, forms.ids[positions])
        runs = Runs(forms, starts_of(sizes[sizes > 0]), spaces[positions])
        return cls(runs, positions, starts_of(lengths))

    def by_doc(self, rows: Array) -> list[Array]:
        """A row for every token of each Doc, with zeros for whitespace."""
        if len(rows) < self.doc_starts[-1]:
            rows, given = np.zeros((self.doc_starts[-1], *rows.shape[1:]), rows.dtype), rows
            rows[self.positions] = given
        return [rows[start:end] for start, end in pairwise(self.doc_starts.tolist())]
