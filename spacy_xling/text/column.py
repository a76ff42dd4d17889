"""A string for each word."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, distinct, starts_of
from .ud import UPOS


def normalise(form: str) -> str:
    """The word behind a spelling."""
    return unicodedata.normalize("NFC", form.lower())


@dataclass(frozen=True)
class Column:
    """A string for each word, with each distinct string stored, and worked on, once."""

    values: list[str]
    ids: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Column":
        index = {value: number for number, value in enumerate(dict.fromkeys(strings))}
        return cls(list(index), np.fromiter(map(index.__getitem__, strings), int, len(strings)))

    @classmethod
    def blank(cls, length: int) -> "Column":
        return cls(["_"], np.zeros(length, int))

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        merged = cls.of([value for column in columns for value in column.values])
        offsets = starts_of([len(column.values) for column in columns])
        ids = [column.ids + offset for column, offset in zip(columns, offsets)]
        return cls(merged.values, merged.ids[np.concatenate(ids)])

    def __getitem__(self, positions: Array) -> "Column":
        if len(self.values) == 1:  # As a blank column is, which then costs next to nothing.
            return Column(self.values, self.ids[positions])
        used, ids = distinct(self.ids[positions])
        return Column([self.values[index] for index in used.tolist()], ids)

    def map(self, function: Callable[[str], Any], dtype: Any = int) -> Array:
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.ids]

    def rename(self, function: Callable[[str], str]) -> "Column":
        renamed = Column.of([function(value) for value in self.values])
        return Column(renamed.values, renamed.ids[self.ids])

    def combine(self, other: "Column", function: Callable[[str, str], str]) -> "Column":
        used, ids = distinct(self.ids * len(other.values) + other.ids)
        pairs = (divmod(pair, len(other.values)) for pair in used.tolist())
        return Column([function(self.values[one], other.values[two]) for one, two in pairs], ids)

    def pairs(self, tags: Array) -> tuple[Array, Array, Array]:
        """The distinct pairs of a value's index and a tag, as two arrays, and each word's pair."""
        used, ids = distinct(self.ids * len(UPOS) + tags)
        return used // len(UPOS), used % len(UPOS), ids

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.ids].tolist()
