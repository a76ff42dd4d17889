"""One of the user's rules for relations, and the words that it matches."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ..text.arrays import Array
from ..text.column import Column, normalise
from ..text.text import Text
from ..text.ud import UPOS, universal

COLUMNS = {"form": "forms", "lemma": "lemmas", "xpos": "xpos", "gloss": "glosses"}
NAMES = ("upos", "deprel", *COLUMNS)  # Any other name is a feature's.
CONDITION = re.compile(r"([^\s=]+)\s*=\s*((?:\\.|\S)+)")


class Condition(NamedTuple):
    name: str
    pattern: str  # `*` is a wildcard, and a backslash makes the next character plain.
    of_head: bool = False

    def __str__(self) -> str:
        return f"{'head.' * self.of_head}{self.name}={self.pattern}"

    def fits(self, cell: str) -> bool:
        return _test(self.name, self.pattern)(cell)

    def holds(self, trees: Text, words: Array) -> Array:
        """For each of these positions."""
        test = _test(self.name, self.pattern)
        if self.name == "upos":
            column = Column(list(UPOS), trees.tags)
        else:
            field = "deprels" if self.name == "deprel" else COLUMNS.get(self.name, "feats")
            column = getattr(trees, field)
        if len(column.values) > len(words):  # Only the values that these words have are tested.
            return column[words].map(test, bool)
        return Column(column.values, column.ids[words]).map(test, bool)


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    deprel: str

    def __str__(self) -> str:
        return f"{' '.join(map(str, self.conditions))} -> {self.deprel}"

    @classmethod
    @lru_cache(1 << 10)
    def of(cls, line: str) -> "Rule":
        """From a line as `str` writes it, which is how a parser stores its rules."""
        left, _, deprel = line.rpartition(" -> ")
        conditions = (
            Condition(name.removeprefix("head."), pattern, name.startswith("head."))
            for name, pattern in CONDITION.findall(left)
        )
        return cls(tuple(conditions), deprel)

    def matches(self, trees: Text, words: Array, heads: Array) -> Array:
        """Those of `words` that meet every condition. `heads` is `trees.head_positions`."""
        # Tags, labels and features have few values, so they narrow the search cheaply.
        for condition in sorted(self.conditions, key=lambda c: c.name in COLUMNS):
            words = words[condition.holds(trees, heads[words] if condition.of_head else words)]
        return words


@lru_cache(1 << 10)
def _test(name: str, pattern: str) -> Callable[[str], bool]:
    """Whether a cell of the named column fits the pattern. Only `_` fits a cell with no value."""
    is_feature = name not in NAMES
    if name == "form" or is_feature:
        pattern = normalise(pattern)
    pieces = re.findall(r"\\?.", pattern)
    expression = "".join(".*" if piece == "*" else re.escape(piece[-1]) for piece in pieces)
    fits = re.compile(expression).fullmatch

    def values_in(cell: str) -> list[str]:
        if name == "form":
            return [normalise(cell)]
        if name == "deprel":
            return [cell, universal(cell)]
        if is_feature:
            values = f"|{cell}".partition(f"|{name}=")[2].partition("|")[0].lower()
            return [values, *values.split(",")] if values else []
        return [] if cell == "_" else [cell]

    @lru_cache(1 << 16)  # A corpus's blocks have much the same words.
    def test(cell: str) -> bool:
        values = values_in(cell)
        return any(map(fits, values)) if values else pattern == "_"

    return test
