"""Changes to the two ends of a form, which make its lemma or its words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array, starts_of
from .embedding import LEAST

BREAK = "\t"  # Between the words of a result.
MOST_ENDS, MOST_EDITS = 1000, 3000
LEAST_EXPECTED = 0.05  # Of a front and a back that were never seen together.
_BASE = 0x2545F4914F6CDD1D


class Edit(NamedTuple):
    """Replace the front and the back of a form and keep its middle, or replace all of it."""

    old_front: str = ""
    new_front: str = ""
    old_back: str = ""
    new_back: str = ""
    is_whole: bool = False

    @classmethod
    def between(cls, form: str, result: str, stem: slice = slice(None), least: int = 1) -> "Edit":
        """It keeps the longest stretch, of `least` letters, that is also in `result[stem]`."""
        if form == result:
            return KEEP
        if form.lower() == result:
            return LOWER
        matcher = SequenceMatcher(None, form, result, autojunk=False)
        old, new, size = matcher.find_longest_match(0, len(form), *stem.indices(len(result))[:2])
        if size < least:
            return cls(form, result, is_whole=True)
        return cls(form[:old], result[:new], form[old + size :], result[new + size :])

    def apply(self, form: str) -> str:
        if self == LOWER:
            return form.lower()
        middle = form[len(self.old_front) : len(form) - len(self.old_back)]
        return self.new_front + middle + self.new_back


KEEP, LOWER = Edit(), Edit(is_whole=True)


def choose(seen: Mapping[Edit, int]) -> list[Edit]:
    """KEEP, LOWER, and the likeliest edits of which both ends recur."""
    fronts: Counter[tuple[str, str]] = Counter()
    backs: Counter[tuple[str, str]] = Counter()
    for edit, count in seen.items():
        if not edit.is_whole:
            fronts[edit[:2]] += count
            backs[edit[2:4]] += count
    common_fronts, common_backs = (
        {end for end, count in ends.most_common(MOST_ENDS) if count >= LEAST}
        for ends in (fronts, backs)
    )
    weights = {edit: float(n) for edit, n in seen.items() if edit.is_whole and n >= LEAST}
    total = fronts.total()
    for front, back in product(common_fronts, common_backs):
        edit = Edit(*front, *back)
        weight = seen.get(edit, 0) + fronts[front] * backs[back] / total
        if weight >= LEAST_EXPECTED:
            weights[edit] = weight
    others = sorted(weights.keys() - {KEEP, LOWER}, key=lambda edit: (-weights[edit], edit))
    return [KEEP, LOWER, *sorted(others[:MOST_EDITS])]


class Options(NamedTuple):
    """The edits that fit some forms. Those of form i lie between starts[i] and starts[i + 1]."""

    starts: Array
    edits: Array
    stems: Array  # A hash of the word that the edit makes of the form's middle.
    lengths: Array  # Of that middle.


class Matcher:
    """Finds the edits that fit a form, and their results, by hashes alone."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        ends = (
            [edit.old_front for edit in edits],
            [edit.old_back for edit in edits],
            [edit.new_front.rpartition(BREAK)[2] for edit in edits],
            [edit.new_back.partition(BREAK)[0] for edit in edits],
        )
        self.hashes = np.array([hashes(strings) for strings in ends])
        self.sizes = np.array([list(map(len, strings)) for strings in ends])
        self.is_whole = np.array([edit.is_whole for edit in edits])

    def __call__(self, forms: Sequence[str]) -> Options:
        lowered = hashes([form.lower() for form in forms])
        return Options(*_match(*_letters(forms), lowered, self.hashes, self.sizes, self.is_whole))


def hashes(strings: Sequence[str]) -> Array:
    """A polynomial hash, so that a joined string's hash follows from those of its parts."""
    return _hashes(*_letters(strings))


def _letters(strings: Sequence[str]) -> tuple[Array, Array]:
    letters = np.frombuffer("".join(strings).encode("utf-32-le"), "<u4")
    return letters, starts_of(list(map(len, strings)))


@kernel
def _hashes(letters: Array, starts: Array) -> Array:
    found = np.zeros(len(starts) - 1, np.int64)
    for string in range(len(found)):
        for at in range(starts[string], starts[string + 1]):
            found[string] = found[string] * _BASE + letters[at]
    return found


@kernel
def _match(
    letters: Array, starts: Array, lowered: Array, ends: Array, sizes: Array, is_whole: Array
) -> tuple[Array, Array, Array, Array]:
    longest = sizes.max() + (starts[1:] - starts[:-1]).max() if len(lowered) else 0
    powers = np.ones(longest + 1, np.int64)
    for size in range(longest):
        powers[size + 1] = powers[size] * _BASE
    fronts, backs = np.zeros((2, longest + 1), np.int64)  # Hashes of the form's ends, by size.
    found, bounds, count = np.empty((0, 3), np.int64), np.zeros(len(starts), np.int64), 0
    for form in range(len(lowered)):
        if count + len(is_whole) > len(found):
            found = np.concatenate((found, np.empty((count + len(is_whole), 3), np.int64)))
        length = starts[form + 1] - starts[form]
        for size in range(length):
            fronts[size + 1] = fronts[size] * _BASE + letters[starts[form] + size]
            backs[size + 1] = backs[size] + powers[size] * letters[starts[form + 1] - 1 - size]
        for edit in range(len(is_whole)):
            front, back = sizes[0, edit], sizes[1, edit]
            if fronts[front] != ends[0, edit] or backs[back] != ends[1, edit]:
                continue
            size = length - front - back
            if (size > 0 and not is_whole[edit]) or (size == 0 and is_whole[edit]):
                middle = fronts[front + size] - fronts[front] * powers[size]
                stem = ends[2, edit] * powers[size] + middle
                stem = stem * powers[sizes[3, edit]] + ends[3, edit]
            elif is_whole[edit] and front == 0 and lowered[form] != fronts[length]:
                stem = lowered[form]
            else:
                continue
            found[count, 0], found[count, 1], found[count, 2] = edit, stem, size
            count += 1
        bounds[form + 1] = count
    return bounds, found[:count, 0].copy(), found[:count, 1].copy(), found[:count, 2].copy()
