"""Binding a parse by the user's rules, as far as its trees stay valid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..text.arrays import UNKNOWN, Array, select
from ..text.column import Column
from ..text.text import Text
from .grammar import Grammar, number_of
from .rule import Rule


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


def bind(
    rules: Sequence[str], given: Text, own: Text, grammar: Grammar, complete: Callable[[Text], Text]
) -> tuple[Text, Ruled]:
    """Give the parser's `own` trees the labels that the rules ask for.

    The labels that `given` has are fixed. `complete` parses around a text's fixed arcs. It is
    needed only where a choice of the parser's must give way, as a second subject must.
    """
    labels, winners, matched = wishes(rules, own, _is_blank(given.deprels))
    differs = (winners != UNKNOWN) & ~are_equal(labels, own.deprels)
    trees = _relabelled(own, differs, labels)

    if len(broken := _broken(grammar, own, trees, _sentences_of(own, differs))):
        words, _ = select(own.starts, broken)
        mender = _Mender(grammar, given.take(broken), own.take(broken), labels[words])
        trees = _spliced(trees, words, mender.mend(complete))

    is_bound = (winners != UNKNOWN) & are_equal(labels, trees.deprels)
    changed = np.bincount(winners[differs & is_bound], minlength=len(rules))
    yielded = np.bincount(winners[differs & ~is_bound], minlength=len(rules))
    return trees, Ruled(own, is_bound, np.c_[matched, changed, yielded])


def teachable(rules: Sequence[str], trees: Text, ruled: Ruled | None) -> Text:
    """The bound trees, as a lesson for a parser that has the same rules.

    It keeps the old label where a rule about `deprel` would change the new one again. Otherwise,
    two rules that swap labels would swap them back.
    """
    if ruled is None:
        return trees
    again = wishes(rules, trees, ruled.is_bound)
    is_unstable = (again.winners != UNKNOWN) & ~are_equal(again.labels, trees.deprels)
    return _relabelled(trees, is_unstable, ruled.own.deprels)


class _Mender:
    """For sentences that the rules' labels, or `wishes`, have made invalid."""

    def __init__(self, grammar: Grammar, given: Text, own: Text, wishes: Column) -> None:
        self.grammar, self.given, self.own, self.wishes = grammar, given, own, wishes
        self.is_ruled = ~_is_blank(wishes)
        self.differs = self.is_ruled & ~are_equal(wishes, own.deprels)
        self.all_sentences = np.arange(own.sentence_count)

    def mend(self, complete: Callable[[Text], Text]) -> Text:
        own, given = self.own, self.given
        is_granted = self._granted()
        trees = _relabelled(own, is_granted, self.wishes)
        if not len(broken := _broken(self.grammar, own, trees, self.all_sentences)):
            return trees
        fixed = _relabelled(given, is_granted, self.wishes)
        fixed = replace(fixed, heads=np.where(is_granted, own.heads, given.heads))
        trees = _spliced(trees, select(own.starts, broken)[0], complete(fixed.take(broken)))
        if len(broken := _broken(self.grammar, own, trees, broken)):
            words, _ = select(own.starts, broken)
            is_left = np.isin(np.arange(len(own)), words) & is_granted & self.differs
            trees = _spliced(trees, words, self._one_by_one(own, is_left, None).take(broken))
        return trees

    def _granted(self) -> Array:
        """The ruled words whose own arcs are valid, once the parser's rival labels are gone."""
        own, heads, words = self.own, self.own.head_positions, np.flatnonzero(self.differs)
        taken = np.zeros(len(own), int)
        excluded = ~self.grammar.limits.beside[self.wishes.map(number_of)]
        np.bitwise_or.at(taken, heads[words], excluded[words])
        is_rival = (taken[heads] >> own.deprels.map(number_of).clip(0) & 1 > 0) & (own.heads > 0)
        is_rival &= ~self.is_ruled & _is_blank(self.given.deprels)

        cleared = _relabelled(own, is_rival, Column.blank(len(own)))
        wished = _relabelled(cleared, self.differs, self.wishes)
        is_doubtful = self.differs & _is_faulty(self.grammar, wished)
        # Of two words that the rules make one verb's subject, the first may still be it.
        base = _relabelled(wished, is_doubtful, Column.blank(len(own)))
        tried = self._one_by_one(base, is_doubtful, self.is_ruled)
        return self.is_ruled & are_equal(self.wishes, tried.deprels)

    def _one_by_one(self, trees: Text, is_pending: Array, is_watched: Array | None) -> Text:
        """Grant each pending wish that adds no fault, or none on the words that are watched."""
        pending = np.flatnonzero(is_pending)
        while len(pending):
            sentences = trees.starts.searchsorted(pending, "right") - 1
            sentences, firsts = np.unique(sentences, return_index=True)
            is_tried = np.isin(np.arange(len(trees)), pending[firsts])
            tried = _relabelled(trees, is_tried, self.wishes)
            broken = _broken(self.grammar, trees, tried, sentences, is_watched)
            is_tried[pending[firsts][np.isin(sentences, broken)]] = False
            trees, pending = _relabelled(trees, is_tried, self.wishes), np.delete(pending, firsts)
        return trees


def _broken(
    grammar: Grammar, old: Text, new: Text, sentences: Array, is_watched: Array | None = None
) -> Array:
    """Those of the sentences in which `new` has a fault that `old` has not."""
    if not len(sentences):
        return sentences
    new = new.take(sentences)
    is_faulty = _is_faulty(grammar, new)
    if is_watched is not None:
        is_faulty &= is_watched[select(old.starts, sentences)[0]]
    if is_faulty.any():
        is_faulty &= ~_is_faulty(grammar, old.take(sentences))
    return sentences[_sentences_of(new, is_faulty)]


def _is_faulty(grammar: Grammar, trees: Text) -> Array:
    is_faulty = np.zeros(len(trees), bool)
    is_faulty[list(grammar.faults(grammar.retagged(trees)))] = True
    return is_faulty


def _sentences_of(text: Text, is_chosen: Array) -> Array:
    return np.unique(text.starts.searchsorted(np.flatnonzero(is_chosen), "right") - 1)


def _is_blank(labels: Column) -> Array:
    return labels.map("_".__eq__, bool)


def are_equal(one: Column, other: Column) -> Array:
    return np.equal(*np.split(Column.join([one, other]).ids, 2))


def _relabelled(trees: Text, is_chosen: Array, labels: Column) -> Text:
    both = Column.join([trees.deprels, labels])
    old, new = np.split(both.ids, 2)
    return replace(trees, deprels=Column(both.values, np.where(is_chosen, new, old)))


def _spliced(trees: Text, words: Array, part: Text) -> Text:
    """With the arcs of `part` at these positions."""
    both, heads = Column.join([trees.deprels, part.deprels]), trees.heads.copy()
    ids = both.ids[: len(trees)]
    heads[words], ids[words] = part.heads, both.ids[len(trees) :]
    return replace(trees, heads=heads, deprels=Column(both.values, ids))
