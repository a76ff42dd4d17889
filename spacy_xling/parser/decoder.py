"""Greedy decoding, within the grammar and around fixed arcs, with optional sampling."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import UNKNOWN, Array
from . import transitions as system
from . import validity
from .grammar import EVERY, NUMBER, Limits
from .oracle import count_dependents
from .transitions import CHILDREN, FIRST_CHILD, HEAD, LABEL, LEFT, MOVES, RIGHT, SHIFT, SLOT_COUNT
from .validity import Words

# Far beyond any score, so that fixed arcs outweigh the grammar, and the grammar the network,
# without ever leaving the search stuck.
FIXED, INVALID = 1e9, 1e6
_OBL, _NMOD = NUMBER["obl"], NUMBER["nmod"]


class Weights(NamedTuple):
    """The scorer's parameters, for h hidden units and l labels."""

    slots: Array  # Indices into SLOTS.
    children: Array  # (CHILDREN, l + 1, h)
    hidden_bias: Array  # (h,)
    output: Array  # (MOVES + 2l, h): the moves, the labels of LEFT, the labels of RIGHT.
    output_bias: Array
    cube: bool
    joint: bool


class Constraints(NamedTuple):
    is_on: bool
    limits: Limits
    relations: Array  # The grammar's number for each label.


class Arcs(NamedTuple):
    heads: Array
    labels: Array
    margins: Array  # How far each label's score is ahead of the next one's.


@kernel
def decode(
    projected: Array,
    starts: Array,
    weights: Weights,
    constraints: Constraints,
    words: Words,
    arcs: Arcs,
    temperature: float,
    seed: int,
) -> None:
    """Complete `arcs` in place, as one projective tree a sentence.

    `projected` is (words, slots, hidden). The heads of `words` and the labels of `arcs` that are
    not UNKNOWN steer the search, and survive wherever a projective tree holds them all. The
    root's label comes back UNKNOWN. With a temperature, moves are sampled, from a stream that
    restarts at each sentence.
    """
    is_constrained, limits, relations = constraints
    state, slots = system.allocate(starts), np.empty(SLOT_COUNT, np.int64)
    waiting, hidden = np.empty(state.shape[1], np.int64), np.empty_like(weights.hidden_bias)
    room = np.empty((validity.ROWS, state.shape[1]), np.int64)
    for sentence in range(len(starts) - 1):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        system.begin(state, length)
        validity.begin(room, limits, words, start, length)
        count_dependents(words.heads, start, length, waiting)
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
                    score = float(_best_label(weights, hidden, option, relations, EVERY)[1])
                else:
                    score = float(_score(weights, hidden, option))
                if temperature:
                    random, noise = _gumbel(random)
                    score += temperature * noise
                if option != SHIFT:
                    score += FIXED * _verdict(state, option, words, arcs.labels, start, waiting)
                    if is_constrained and not _is_open(state, option, room, limits, words, start):
                        score -= INVALID
                if score > best:
                    move, best = option, score
            label = UNKNOWN
            if move != SHIFT:
                head, dependent = system.arc(state, move)
                word = start + dependent - 1
                waiting[max(words.heads[word], 0)] -= 1
                label, relation = arcs.labels[word], words.relations[word]
                if label == UNKNOWN:
                    allowed = validity.choices(room, limits, words.tags[word], head, dependent)
                    allowed = allowed if is_constrained and allowed else EVERY
                    label, _, margin = _best_label(weights, hidden, move, relations, allowed)
                    relation, arcs.margins[word] = relations[label], margin
                if relation != UNKNOWN:
                    validity.note(room, limits, head, relation, arcs.labels[word] != UNKNOWN)
            system.apply(state, move, label)
        if is_constrained:
            _rename_obliques(state, room, constraints, words, start, length)
        for word in range(length):
            arcs.heads[start + word] = state[HEAD, word + 1]
            arcs.labels[start + word] = state[LABEL, word + 1] - 1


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
def _best_label(
    weights: Weights, hidden: Array, move: int, relations: Array, allowed: int
) -> tuple[int, float, float]:
    """The label, its score, and its lead over the next, among the `allowed` relations."""
    first = MOVES + (len(relations) if move == RIGHT else 0)
    label, best, second = 0, -np.inf, -np.inf
    for option in range(len(relations)):
        if allowed >> relations[option] & 1:
            score = _score(weights, hidden, first + option)
            second = max(second, min(score, best))
            if score > best:
                label, best = option, score
    return label, best, best - second


@step
def _verdict(
    state: Array, move: int, words: Words, labels: Array, start: int, waiting: Array
) -> int:
    """-1 if the move loses a fixed arc or label, 1 if it must be made now to gain one, else 0."""
    head, dependent = system.arc(state, move)
    fixed = words.heads[start + dependent - 1]
    if waiting[dependent] > 0 or (fixed != UNKNOWN and fixed != head):
        return -1
    makes_root = not system.buffer(state, 0) and not system.stack(state, 2)
    has_only_label = (
        labels[start + head - 1] != UNKNOWN and words.heads[start + head - 1] == UNKNOWN
    )
    if makes_root and has_only_label:
        return -1
    return int(fixed == head and move == LEFT)


@step
def _is_open(
    state: Array, move: int, room: Array, limits: Limits, words: Words, start: int
) -> bool:
    head, dependent = system.arc(state, move)
    word = start + dependent - 1
    is_fixed = words.heads[word] == head
    return is_fixed or validity.is_open(room, limits, head, dependent, words.relations[word])


@step
def _rename_obliques(
    state: Array, room: Array, constraints: Constraints, words: Words, start: int, length: int
) -> None:
    """Only the finished tree shows whether an oblique's head is a nominal or a predicate."""
    relations = constraints.relations
    for word in range(1, length + 1):
        head, label = state[HEAD, word], state[LABEL, word] - 1
        is_ours = words.relations[start + word - 1] == UNKNOWN
        if not (head and is_ours and relations[label] == _OBL and state[HEAD, head]):
            continue
        tag, relation = words.tags[start + head - 1], relations[state[LABEL, head] - 1]
        if validity.is_nominal(room, constraints.limits, tag, head, relation):
            for other in range(len(relations) - 1, -1, -1):  # Subtypes come after their relation.
                if relations[other] == _NMOD:
                    state[LABEL, word] = other + 1


@step
def _gumbel(random: np.uint64) -> tuple[np.uint64, float]:
    """One step of Knuth's 64-bit congruential generator, as a Gumbel variate."""
    random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    uniform = (float(random >> np.uint64(40)) + 0.5) / 2**24
    return random, -np.log(-np.log(uniform))
