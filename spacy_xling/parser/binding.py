"""Binding a parse by the user's rules, as far as its trees stay valid."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from .grammar import GUESSED, Grammar, number_of
from .relabelling import Trees, relabel
from .rule import Rule

FALLBACKS = ("obl", "nmod", "dep")  # For a word whose label is in a rule's way.


class Ruled(NamedTuple):
    """What the rules did to a text."""

    own: Text  # The parser's trees before them.
    is_bound: Array  # For each word, whether it has the label that a rule asks for.
    counts: Array  # (rules, 3): the words that each matched, changed and yielded on.


class Wishes(NamedTuple):
    labels: Column  # For each word, the label of the last rule that matches it, or `_`.
    winners: Array  # That rule's number, or UNKNOWN.
    matched: Array  # For each rule, how many words it matches.


def wishes(rules: Sequence[str], trees: Text, is_open: Array) -> Wishes:
    """What the rules ask of the open words. A root is never open."""
    words, heads = np.flatnonzero(is_open & (trees.heads > 0)), trees.head_positions
    winners, matched, labels = np.full(len(trees), UNKNOWN), [], ["_"]
    for number, rule in enumerate(map(Rule.of, rules)):
        found = rule.matches(trees, words, heads)
        winners[found] = number
        matched.append(len(found))
        labels.append(rule.deprel)
    return Wishes(Column(labels, winners + 1), winners, np.array(matched))


def bind(rules: Sequence[str], given: Text, own: Text, grammar: Grammar) -> tuple[Text, Ruled]:
    """Give the parser's `own` trees the labels that the rules ask for. No head changes.

    The labels that `given` has are fixed. A choice of the parser's gives way where it must, as a
    second subject does.
    """
    is_open = given.deprels.map("_".__eq__, bool)
    wished, winners, matched = wishes(rules, own, is_open)
    names = Column.of([*own.deprels.values, *wished.values, *FALLBACKS])
    own_ids, wished_ids, fallbacks = np.split(names.ids, [len(own.deprels.values), -len(FALLBACKS)])
    before = own_ids[own.deprels.ids]
    wanted = np.where(winners == UNKNOWN, UNKNOWN, wished_ids[wished.ids])

    labels, relations = before.copy(), np.array([number_of(name) for name in names.values])
    roles = grammar.roles(own) + GUESSED * own.is_guessed
    trees = Trees(own.tags, roles, own.head_positions, labels, relations)
    relabel(trees, own.starts, wanted, is_open, fallbacks, grammar.limits)

    is_bound, differs = labels == wanted, (wanted != UNKNOWN) & (wanted != before)
    changed = np.bincount(winners[differs & is_bound], minlength=len(rules))
    yielded = np.bincount(winners[(wanted != UNKNOWN) & ~is_bound], minlength=len(rules))
    bound = replace(own, deprels=Column(names.values, labels))
    return bound, Ruled(own, is_bound, np.c_[matched, changed, yielded])


def teachable(rules: Sequence[str], trees: Text, ruled: Ruled | None) -> Text:
    """The bound trees, as a lesson for a parser that has the same rules.

    It keeps the old label where a rule about `deprel` would change the new one again. Otherwise,
    two rules that swap labels would swap them back.
    """
    if ruled is None:
        return trees
    again = wishes(rules, trees, ruled.is_bound)
    is_unstable = (again.winners != UNKNOWN) & ~are_equal(again.labels, trees.deprels)
    labels = np.where(is_unstable, ruled.own.deprels.tolist(), trees.deprels.tolist())
    return replace(trees, deprels=Column.of(labels.tolist()))


def are_equal(one: Column, other: Column) -> Array:
    return np.equal(*np.split(Column.join([one, other]).ids, 2))
