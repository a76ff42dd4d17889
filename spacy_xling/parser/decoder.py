"""Greedy decoding, with optional fixed arcs and optional sampling."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import UNKNOWN, Array
from . import transitions as system
from .oracle import count_dependents
from .transitions import CHILDREN, FIRST_CHILD, HEAD, LABEL, LEFT, MOVES, RIGHT, SHIFT, SLOT_COUNT

# Far beyond any score, so that fixed arcs outweigh the network without ever leaving it stuck.
DECISIVE = 1e9


class Weights(NamedTuple):
    """The scorer's parameters, for h hidden units and l labels."""

    slots: Array  # Indices into SLOTS.
    children: Array  # (CHILDREN, l + 1, h)
    hidden_bias: Array  # (h,)
    output: Array  # (MOVES + 2l, h): the moves, the labels of LEFT, the labels of RIGHT.
    output_bias: Array
    cube: bool
    joint: bool


@kernel
def decode(
    projected: Array,
    starts: Array,
    weights: Weights,
    heads: Array,
    labels: Array,
    temperature: float,
    seed: int,
) -> None:
    """Complete `heads` and `labels` in place, as one projective tree a sentence.

    `projected` is (words, slots, hidden). Entries that are not UNKNOWN steer the search, and
    survive wherever a projective tree holds them all. The root's label comes back UNKNOWN.
    With a temperature, moves are sampled, from a stream that restarts at each sentence.
    """
    state, slots = system.allocate(starts), np.empty(SLOT_COUNT, np.int64)
    waiting, hidden = np.empty(state.shape[1], np.int64), np.empty_like(weights.hidden_bias)
    for sentence in range(len(starts) - 1):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        system.begin(state, length)
        count_dependents(heads, start, length, waiting)
        random = np.uint64(seed)
        for _ in range(2 * length - 1):
            if not system.is_legal(state, LEFT):
                system.apply(state, SHIFT, UNKNOWN)
                continue
            system.fill_slots(state, slots)
            _activate(projected, start, weights, state, slots, hidden)
            move, best = LEFT, -np.inf
            for option in range(SHIFT if system.is_legal(state, SHIFT) else LEFT, MOVES):
                if weights.joint and option != SHIFT:
                    score = float(_best_label(weights, hidden, option)[1])
                else:
                    score = float(_score(weights, hidden, option))
                if temperature:
                    random, noise = _gumbel(random)
                    score += temperature * noise
                if option != SHIFT:
                    score += DECISIVE * _verdict(state, option, heads, labels, start, waiting)
                if score > best:
                    move, best = option, score
            label = UNKNOWN
            if move != SHIFT:
                word = start + system.arc(state, move)[1] - 1
                waiting[max(heads[word], 0)] -= 1
                label = labels[word]
                if label == UNKNOWN:
                    label = _best_label(weights, hidden, move)[0]
            system.apply(state, move, label)
        for word in range(length):
            heads[start + word] = state[HEAD, word + 1]
            labels[start + word] = state[LABEL, word + 1] - 1


@step
def _activate(
    projected: Array, start: int, weights: Weights, state: Array, slots: Array, hidden: Array
) -> None:
    for unit in range(len(hidden)):
        hidden[unit] = weights.hidden_bias[unit]
    for slot in range(len(weights.slots)):
        word = slots[weights.slots[slot]]
        if word:
            for unit in range(len(hidden)):
                hidden[unit] += projected[start + word - 1, slot, unit]
    for child in range(CHILDREN):
        label = state[LABEL, slots[FIRST_CHILD + child]]
        if label:
            for unit in range(len(hidden)):
                hidden[unit] += weights.children[child, label, unit]
    for unit in range(len(hidden)):
        value = hidden[unit]
        hidden[unit] = value * value * value if weights.cube else max(value, np.float32(0))


@step
def _score(weights: Weights, hidden: Array, row: int) -> float:
    total = weights.output_bias[row]
    for unit in range(len(hidden)):
        total += weights.output[row, unit] * hidden[unit]
    return total


@step
def _best_label(weights: Weights, hidden: Array, move: int) -> tuple[int, float]:
    count = (len(weights.output) - MOVES) // 2
    first = MOVES + (count if move == RIGHT else 0)
    label, best = 0, -np.inf
    for option in range(count):
        score = _score(weights, hidden, first + option)
        if score > best:
            label, best = option, score
    return label, best


@step
def _verdict(
    state: Array, move: int, heads: Array, labels: Array, start: int, waiting: Array
) -> int:
    """-1 if the move loses a fixed arc or label, 1 if it must be made now to gain one, else 0."""
    head, dependent = system.arc(state, move)
    fixed = heads[start + dependent - 1]
    if waiting[dependent] > 0 or (fixed != UNKNOWN and fixed != head):
        return -1
    makes_root = not system.buffer(state, 0) and not system.stack(state, 2)
    if makes_root and labels[start + head - 1] != UNKNOWN and heads[start + head - 1] == UNKNOWN:
        return -1
    return int(fixed == head and move == LEFT)


@step
def _gumbel(random: np.uint64) -> tuple[np.uint64, float]:
    """One step of Knuth's 64-bit congruential generator, as a Gumbel variate."""
    random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    uniform = (float(random >> np.uint64(40)) + 0.5) / 2**24
    return random, -np.log(-np.log(uniform))
