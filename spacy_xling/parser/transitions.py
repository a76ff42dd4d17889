"""The arc-standard transition system, and Chen and Manning's view of a state.

A state is one integer array with a column for each word, counted from 1. Column 0 stands for
"no word", and is all zeros in the tree's rows. A sentence of n words takes 2n - 1 moves, and
the word left on the stack is its one root.
"""

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import Array

SHIFT, LEFT, RIGHT = range(3)
MOVES = 3

# Rows of a state. A label is stored plus one. LEFT1 is the leftmost child, LEFT2 the next.
HEAD, LABEL, LEFT1, LEFT2, RIGHT1, RIGHT2, STACK, COUNTERS = range(8)
DEPTH, NEXT, LENGTH = range(3)  # Columns of COUNTERS.

# s: stack, b: buffer, l and r: outermost children, ll: the leftmost child's leftmost child.
SLOTS = (
    *("s0", "s1", "s2", "b0", "b1", "b2"),
    *("s0.l1", "s0.r1", "s0.l2", "s0.r2", "s0.ll", "s0.rr"),
    *("s1.l1", "s1.r1", "s1.l2", "s1.r2", "s1.ll", "s1.rr"),
)
SLOT_COUNT = len(SLOTS)
FIRST_CHILD = 6
CHILDREN = SLOT_COUNT - FIRST_CHILD


@kernel
def allocate(starts: Array) -> Array:
    """Room for the state of any one of these sentences."""
    longest = 0
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    return np.zeros((COUNTERS + 1, longest + 3), np.int64)


@step
def begin(state: Array, length: int) -> None:
    for row in range(STACK):
        for word in range(length + 1):
            state[row, word] = 0
    state[COUNTERS, DEPTH], state[COUNTERS, NEXT], state[COUNTERS, LENGTH] = 0, 1, length


@step
def stack(state: Array, below: int) -> int:
    return state[STACK, max(state[COUNTERS, DEPTH] - below, 0)]


@step
def buffer(state: Array, ahead: int) -> int:
    word = state[COUNTERS, NEXT] + ahead
    return word if word <= state[COUNTERS, LENGTH] else 0


@step
def is_legal(state: Array, move: int) -> bool:
    return buffer(state, 0) > 0 if move == SHIFT else stack(state, 1) > 0


@step
def arc(state: Array, move: int) -> tuple[int, int]:
    """The head and the dependent that LEFT or RIGHT would join."""
    top, second = stack(state, 0), stack(state, 1)
    return (top, second) if move == LEFT else (second, top)


@step
def apply(state: Array, move: int, label: int) -> None:
    if move == SHIFT:
        state[COUNTERS, DEPTH] += 1
        state[STACK, state[COUNTERS, DEPTH]] = state[COUNTERS, NEXT]
        state[COUNTERS, NEXT] += 1
        return
    head, dependent = arc(state, move)
    state[HEAD, dependent], state[LABEL, dependent] = head, label + 1
    outermost = LEFT1 if move == LEFT else RIGHT1
    state[outermost + 1, head] = state[outermost, head]
    state[outermost, head] = dependent
    state[COUNTERS, DEPTH] -= 1
    state[STACK, state[COUNTERS, DEPTH]] = head


@step
def fill_slots(state: Array, words: Array) -> None:
    """Write the word in each of SLOTS, or 0."""
    for offset in range(3):
        words[offset], words[3 + offset] = stack(state, offset), buffer(state, offset)
    for below in range(2):
        word, slot = words[below], FIRST_CHILD + 6 * below
        left, right = state[LEFT1, word], state[RIGHT1, word]
        words[slot], words[slot + 1] = left, right
        words[slot + 2], words[slot + 3] = state[LEFT2, word], state[RIGHT2, word]
        words[slot + 4], words[slot + 5] = state[LEFT1, left], state[RIGHT1, right]
