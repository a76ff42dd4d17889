"""What each of the user's rules did, and what the corrected trees say of it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..parser import binding
from ..parser.parser import Parser
from ..parser.rule import COLUMNS, NAMES, Rule
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text
from . import relations
from .corrections import Corrections

log = logging.getLogger(__name__)

MOST_PLACES = 3  # Of the corrected words that contradict one rule.


class Account(NamedTuple):
    rule: str
    matched: int
    changed: int
    yielded: int  # To keep a tree valid.
    agreed: int  # Corrected words that have the rule's label.
    contradicted: list[str]  # The places of those that have another.


def of_rules(
    rules: Sequence[str], counts: Array, corrections: Corrections, parser: Parser
) -> list[Account]:
    """`counts` is of a parse whose last rules are these. `parser` has not learned from them."""
    gold = corrections.text
    winners, agrees = np.zeros(0, int), np.zeros(0, bool)
    if len(gold):
        # With the user's heads, so that a rule is not blamed for the parser's.
        own = parser.complete(gold.cleared("deprels"))
        is_corrected = (gold.heads != UNKNOWN) & gold.deprels.map("_".__ne__, bool)
        labels, winners, _ = binding.wishes(rules, own, is_corrected)
        agrees = binding.are_equal(labels, gold.deprels)
    accounts = []
    for number, (rule, row) in enumerate(zip(rules, counts[-len(rules) :].tolist())):
        words = np.flatnonzero(winners == number)
        places = [corrections.place(word) for word in words[~agrees[words]]]
        accounts.append(Account(rule, row[0], row[1], row[2], len(words) - len(places), places))
    return accounts


def count(rules: Sequence[str], parser: Parser, text: Text) -> Array:
    """What the rules do to a parser that has not learned from them."""
    ruled = replace(parser, rules=[*parser.rules, *rules]).parse(text).ruled
    assert ruled is not None
    return ruled.counts


def tell(accounts: Sequence[Account], places: Sequence[str], text: Text, words: int) -> None:
    """The accounts are of so many `words`, and `text` is their opening."""
    log.info("What the rules did to the parser's own choices for %s words:", f"{words:,}")
    for account, place in zip(accounts, places):
        name = f"{place}: `{account.rule}`"
        if not account.matched:
            log.warning("%s matched nothing.%s", name, next(_hints(account.rule, text), ""))
        else:
            done = f"changed {account.changed:,} of the {account.matched:,} words that it matched"
            if account.yielded:
                done += f", and yielded on {account.yielded:,} to keep their trees valid"
            log.info("%s %s.", name, done)
        if against := account.contradicted:
            log.warning(
                "%s is contradicted by the corrected trees on %d of %d words, as at %s.",
                *(name, len(against), len(against) + account.agreed),
                "; ".join(against[:MOST_PLACES]),
            )


def _hints(rule: str, text: Text) -> Iterator[str]:
    """For each condition that no word meets, the nearest one that some word does."""
    for condition in Rule.of(rule).conditions:
        name = condition.name
        if name == "deprel" or condition.holds(text, np.arange(len(text))).any():
            continue
        values: list[str] = []
        if name in COLUMNS:
            values = getattr(text, COLUMNS[name]).values
        elif name not in NAMES:
            entries = (e.partition("=") for feats in text.feats.values for e in feats.split("|"))
            values = [value for feature, _, value in entries if feature == name]
        hint = f" No word has {name}={condition.pattern}."
        if values := [value for value in values if value != "_"]:
            hint += f" The nearest is {name}={relations.nearest(condition.pattern, values)}."
        yield hint
