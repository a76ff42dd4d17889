"""From a tree to the states and moves that build it."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import UNKNOWN, Array
from . import transitions as system
from .transitions import CHILDREN, FIRST_CHILD, LABEL, LEFT, RIGHT, SHIFT, SLOT_COUNT


class Trace(NamedTuple):
    """The m states that offer a choice, and the right choice in each."""

    words: Array  # (m, SLOT_COUNT): the position in each slot, or -1.
    children: Array  # (m, CHILDREN): each child's label plus one, or 0.
    can_shift: Array  # (m,)
    moves: Array  # (m,)
    labels: Array  # (m,): UNKNOWN for a shift.


@kernel
def lift(heads: Array, starts: Array) -> Array:
    """Make trees projective: raise the shortest crossing arc to the grandparent until none is."""
    lifted = heads.copy()
    for sentence in range(len(starts) - 1):
        tree = lifted[starts[sentence] : starts[sentence + 1]]
        word = _shortest_crossing(tree)
        while word:
            tree[word - 1] = tree[tree[word - 1] - 1]
            word = _shortest_crossing(tree)
    return lifted


@step
def _shortest_crossing(tree: Array) -> int:
    found, shortest = 0, len(tree)
    for word in range(1, len(tree) + 1):
        head = tree[word - 1]
        if head == 0 or abs(head - word) >= shortest:
            continue
        low, high = min(head, word), max(head, word)
        for between in range(low + 1, high):
            ancestor = between
            while ancestor != head and ancestor != 0:
                ancestor = tree[ancestor - 1]
            if ancestor == 0:
                found, shortest = word, high - low
                break
    return found


@step
def count_dependents(heads: Array, start: int, length: int, waiting: Array) -> None:
    for word in range(length + 1):
        waiting[word] = 0
    for word in range(length):
        if heads[start + word] > 0:
            waiting[heads[start + word]] += 1


@kernel
def trace(heads: Array, labels: Array, starts: Array) -> Trace:
    """The static oracle's path through projective trees: attach each word as soon as possible."""
    room = 2 * len(heads)
    words, children = np.empty((room, SLOT_COUNT), np.int64), np.empty((room, CHILDREN), np.int64)
    can_shift = np.empty(room, np.bool_)
    moves, move_labels = np.empty(room, np.int64), np.empty(room, np.int64)
    state, slots = system.allocate(starts), np.empty(SLOT_COUNT, np.int64)
    waiting = np.empty(state.shape[1], np.int64)
    row = 0
    for sentence in range(len(starts) - 1):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        system.begin(state, length)
        count_dependents(heads, start, length, waiting)
        for _ in range(2 * length - 1):
            move, label = SHIFT, UNKNOWN
            if system.is_legal(state, LEFT):
                for reduce in (LEFT, RIGHT):
                    head, dependent = system.arc(state, reduce)
                    if heads[start + dependent - 1] == head and waiting[dependent] == 0:
                        move, label = reduce, labels[start + dependent - 1]
                        waiting[head] -= 1
                system.fill_slots(state, slots)
                for slot in range(SLOT_COUNT):
                    words[row, slot] = start + slots[slot] - 1 if slots[slot] else -1
                for child in range(CHILDREN):
                    children[row, child] = state[LABEL, slots[FIRST_CHILD + child]]
                can_shift[row] = system.is_legal(state, SHIFT)
                moves[row], move_labels[row] = move, label
                row += 1
            if not system.is_legal(state, move):
                raise ValueError("The oracle needs projective trees with one root.")
            system.apply(state, move, label)
    return Trace(words[:row], children[:row], can_shift[:row], moves[:row], move_labels[:row])
