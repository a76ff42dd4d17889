"""The grammar inside the decoder: which relations each arc may still have.

`room` has a column for each word of the sentence, counted from 1. Its entries are sets of
relations, which shrink as arcs are made.
"""

from typing import NamedTuple

from ..compiled import step
from ..text.arrays import UNKNOWN, Array
from .grammar import CLAUSE_SIGNS, EVERY, NOMINAL_RELATIONS, NUMBER, Limits, bits

OWN, BELOW, DEPENDENTS = range(3)  # What the word may be, what may hang from it, and what does.
ROWS = 3
# A `goeswith` would need a certain spelling and features, so the parser never chooses it.
_CHOICES = EVERY & ~bits("goeswith")
_LAST_RESORTS = bits("dep punct")
_NOMINAL, _CLAUSAL = bits(NOMINAL_RELATIONS), bits(CLAUSE_SIGNS)
_OBL, _GIVEN_OBL = NUMBER["obl"], EVERY + 1


class Words(NamedTuple):
    """What the grammar asks of each word, and the arcs that the user has fixed or UNKNOWN."""

    tags: Array
    roles: Array
    heads: Array
    relations: Array


@step
def begin(room: Array, limits: Limits, words: Words, start: int, length: int) -> None:
    for word in range(1, length + 1):
        given = words.relations[start + word - 1]
        room[OWN, word] = limits.of_role[words.roles[start + word - 1]] & _CHOICES
        room[BELOW, word] = limits.under_tag[words.tags[start + word - 1]]
        room[DEPENDENTS, word] = 0
        if given != UNKNOWN:
            room[BELOW, word] &= limits.under[given]
    for word in range(1, length + 1):
        head, given = words.heads[start + word - 1], words.relations[start + word - 1]
        if head > 0 and given != UNKNOWN:
            note(room, limits, head, given, True)


@step
def note(room: Array, limits: Limits, head: int, relation: int, is_given: bool) -> None:
    """The head has gained a dependent with this relation."""
    room[OWN, head] &= limits.above[relation]
    room[BELOW, head] &= limits.beside[relation]
    room[DEPENDENTS, head] |= 1 << relation | _GIVEN_OBL * (is_given and relation == _OBL)


@step
def choices(room: Array, limits: Limits, tag: int, head: int, dependent: int) -> int:
    """The relations that this arc may have."""
    allowed = room[OWN, dependent] & room[BELOW, head]
    if room[DEPENDENTS, dependent] & _GIVEN_OBL and _is_phrase(room, limits, tag, dependent):
        allowed &= ~_NOMINAL
    return allowed & limits.leftward if dependent < head else allowed


@step
def is_open(room: Array, limits: Limits, head: int, dependent: int, given: int) -> bool:
    """Whether the arc can be labelled without forcing: a function word takes no stray word."""
    if given == UNKNOWN:
        return room[OWN, dependent] & room[BELOW, head] & _LAST_RESORTS != 0
    allowed = room[BELOW, head] & (limits.leftward if dependent < head else EVERY)
    return allowed >> given & 1 != 0


@step
def is_nominal(room: Array, limits: Limits, tag: int, word: int, relation: int) -> bool:
    """Whether an `obl` under this finished word should be `nmod`."""
    return (
        relation != UNKNOWN
        and _NOMINAL >> relation & 1 != 0
        and _is_phrase(room, limits, tag, word)
    )


@step
def _is_phrase(room: Array, limits: Limits, tag: int, word: int) -> bool:
    return limits.is_nominal[tag] and not room[DEPENDENTS, word] & _CLAUSAL
