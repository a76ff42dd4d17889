"""Where the lines and the cells of CoNLL-U are, found for all lines at once."""

from dataclasses import dataclass

import numpy as np

from ..text.arrays import Array
from .fields import Field
from .splicing import Spans

TAB, NEWLINE, SPACE, HASH = b"\t\n #"


@dataclass(frozen=True)
class Rows:
    """Lines of ten cells: words, multiword tokens or empty nodes."""

    lines: Array
    edges: Array  # For each, the newline before it, its nine tabs, and the newline after it.

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, chosen: Array) -> "Rows":
        return Rows(self.lines[chosen], self.edges[chosen])

    def cells(self, field: Field) -> Spans:
        return Spans(self.edges[:, field] + 1, self.edges[:, field + 1])


class Scan:
    """Each array but `data` and `tabs` has an entry for each line."""

    def __init__(self, conllu: bytes) -> None:
        self.data = np.frombuffer(conllu, np.uint8)
        self.tabs = np.flatnonzero(self.data == TAB)
        self.ends = np.flatnonzero(self.data == NEWLINE)
        self.starts = np.r_[0, self.ends + 1][:-1]
        self.is_blank = self.starts == self.ends
        self.is_comment = self.data[self.starts] == HASH
        self.is_row = ~self.is_blank & ~self.is_comment
        self.sentences = self.is_blank.cumsum()  # Right for all but the blank lines.
        self._first_tabs = self.tabs.searchsorted(self.starts)
        self.cell_counts = np.diff(self._first_tabs, append=len(self.tabs)) + 1

    def rows(self) -> Rows:
        """Each must have ten cells."""
        lines = np.flatnonzero(self.is_row)
        edges = np.empty((len(lines), len(Field) + 1), int)
        edges[:, 0], edges[:, -1] = self.starts[lines] - 1, self.ends[lines]
        edges[:, 1:-1] = self.tabs[self._first_tabs[lines, None] + np.arange(len(Field) - 1)]
        return Rows(lines, edges)

    def is_tidy(self) -> bool:
        return self._has_lines_in_order() and not self._has_gaps()

    def _has_lines_in_order(self) -> bool:
        """A blank line follows a row, and a comment does not."""
        follows_row = np.r_[False, self.is_row][:-1]
        return not ((self.is_blank & ~follows_row) | (self.is_comment & follows_row)).any()

    def _has_gaps(self) -> bool:
        """Whether a row has an empty cell, or a space at either end of a cell."""
        outer = np.r_[self.starts[self.is_row], self.ends[self.is_row] - 1]
        if (self.data[outer] <= SPACE).any():
            return True
        is_bare = (self.data[self.tabs - 1] <= SPACE) | (self.data[self.tabs + 1] <= SPACE)
        return bool(self.is_row[self.ends.searchsorted(self.tabs[is_bare])].any())
