"""Changing the labels of finished trees, without breaking the grammar."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import UNKNOWN, Array
from ..text.ud import TAG
from .grammar import CLAUSE_SIGNS, NOMINAL_RELATIONS, NUMBER, Limits, bits

_NOMINAL, _CLAUSAL, _OBL = bits(NOMINAL_RELATIONS), bits(CLAUSE_SIGNS), NUMBER["obl"]
_PUNCT = TAG["PUNCT"]
DEPENDENTS, REPEATED, WAS_FAULTY, IS_FAULTY, SAVED = range(5)  # The rows of `scratch`.


class Trees(NamedTuple):
    """The arrays have an entry for each word, but for `relations`."""

    tags: Array
    roles: Array
    heads: Array  # As positions. A root is its own head.
    labels: Array
    relations: Array  # The grammar's number for each label.


@kernel
def relabel(
    trees: Trees, starts: Array, wishes: Array, is_free: Array, fallbacks: Array, limits: Limits
) -> None:
    """Give each word the label that it `wishes`, in place, unless that adds a fault.

    A free word whose label is in the way takes the one that the wisher gave up, or else one of
    the `fallbacks`. A word that has its wish is no longer free.
    """
    labels, scratch = trees.labels, np.empty((5, len(wishes)), np.int64)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        pending = 0
        for word in range(start, end):
            scratch[SAVED, word], scratch[WAS_FAULTY, word] = labels[word], 0
            pending += wishes[word] != UNKNOWN and wishes[word] != labels[word]
        if not pending:
            continue
        _new_faults(trees, start, end, limits, scratch)
        for word in range(start, end):
            scratch[WAS_FAULTY, word] = scratch[IS_FAULTY, word]
            labels[word] = labels[word] if wishes[word] == UNKNOWN else wishes[word]
        if not _new_faults(trees, start, end, limits, scratch):
            continue  # Usually, all can have their wishes at once.

        for word in range(start, end):
            labels[word] = scratch[SAVED, word]
            is_free[word] &= labels[word] != wishes[word]
        for word in range(start, end):
            if wishes[word] != UNKNOWN and wishes[word] != labels[word]:
                _try(trees, start, end, word, wishes[word], is_free, fallbacks, limits, scratch)


@step
def _try(
    trees: Trees,
    start: int,
    end: int,
    wisher: int,
    wish: int,
    is_free: Array,
    fallbacks: Array,
    limits: Limits,
    scratch: Array,
) -> None:
    labels, given_up = trees.labels, trees.labels[wisher]
    for word in range(start, end):
        scratch[SAVED, word] = labels[word]
    labels[wisher], is_free[wisher] = wish, False
    faults = _new_faults(trees, start, end, limits, scratch)
    for word in range(start, end):
        if is_free[word] and scratch[IS_FAULTY, word]:
            for option in range(len(fallbacks) + 1):
                labels[word] = fallbacks[option - 1] if option else given_up
                faults = _new_faults(trees, start, end, limits, scratch)
                if not scratch[IS_FAULTY, word]:
                    break
    if faults:
        is_free[wisher] = True
        for word in range(start, end):
            labels[word] = scratch[SAVED, word]


@step
def _new_faults(trees: Trees, start: int, end: int, limits: Limits, scratch: Array) -> int:
    """Mark and count the words whose labels `Grammar.faults` would name, and did not before."""
    tags, roles, heads, labels, relations = trees
    for word in range(start, end):
        scratch[DEPENDENTS, word] = scratch[REPEATED, word] = 0
    for word in range(start, end):
        head, relation = heads[word], relations[labels[word]]
        if head != word and relation != UNKNOWN:
            scratch[REPEATED, head] |= scratch[DEPENDENTS, head] & 1 << relation
            scratch[DEPENDENTS, head] |= 1 << relation

    count = 0
    for word in range(start, end):
        head, relation, is_faulty = heads[word], relations[labels[word]], False
        if head != word and relation != UNKNOWN and not scratch[WAS_FAULTY, word]:
            allowed, above = limits.of_role[roles[word]], relations[labels[head]]
            if heads[head] != head or tags[head] != _PUNCT:
                allowed &= limits.under_tag[tags[head]]
            if word < head:
                allowed &= limits.leftward
            siblings = scratch[DEPENDENTS, head] & ~(1 << relation) | scratch[REPEATED, head]
            if above != UNKNOWN:
                allowed &= limits.under[above]
                is_phrase = limits.is_nominal[tags[head]] and not siblings & _CLAUSAL
                if is_phrase and _NOMINAL >> above & 1:
                    allowed &= ~(1 << _OBL)
            is_faulty = not allowed >> relation & 1 or siblings & ~limits.beside[relation] != 0
        scratch[IS_FAULTY, word] = is_faulty
        count += is_faulty
    return count
