"""What Universal Dependencies' guidelines demand of every tree, in one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.trees import is_crossing
from ..text.ud import RELATIONS, TAG, UPOS, universal


class Demand(NamedTuple):
    # The tags that the word may have. The first is the usual one: where a corpus never uses it,
    # any tag will do.
    tags: str = ""
    dependents: str | None = None  # The relations that may hang from the word. None is all.
    follows_head: bool = False
    one_of: str = ""  # A head has at most one dependent among these relations.


_REPAIRS = "goeswith reparandum conj punct"  # Even a function word may have these.
_SMALL = f"{_REPAIRS} fixed cc"
DEMANDS = {
    "nsubj": Demand(one_of="nsubj csubj"),
    "csubj": Demand(one_of="nsubj csubj"),
    "obj": Demand(one_of="obj"),
    "nummod": Demand("NUM NOUN SYM"),
    "advmod": Demand("ADV ADJ CCONJ DET PART SYM"),
    "expl": Demand("PRON DET PART"),
    "aux": Demand("AUX", _SMALL),
    "cop": Demand("AUX PRON DET SYM", _SMALL),
    "case": Demand("ADP ADV CCONJ INTJ NOUN PART SCONJ SYM VERB X", f"{_SMALL} advmod obl"),
    "mark": Demand("SCONJ ADP ADV CCONJ PART SYM VERB X", f"{_SMALL} advmod obl"),
    "cc": Demand("CCONJ ADP ADV PART SCONJ SYM X", f"{_REPAIRS} fixed"),
    "det": Demand(
        "DET PRON", f"{_SMALL} advmod obl det case clf flat compound discourse parataxis"
    ),
    "clf": Demand(dependents=f"{_SMALL} advmod obl"),
    "punct": Demand("PUNCT", "punct"),
    "fixed": Demand(dependents=_REPAIRS, follows_head=True),
    "goeswith": Demand("X", "", follows_head=True),
    "conj": Demand(follows_head=True),
    "flat": Demand(follows_head=True),
    "appos": Demand(follows_head=True),
}
# Beside the table: PUNCT is always `punct`, and crosses no arc. A name is no part of a `fixed`
# expression. And `obl` under a nominal is `nmod`, unless the nominal is a clause's predicate.
NOMINAL_TAGS = "NOUN PROPN PRON"
NOMINAL_RELATIONS = "nsubj nsubj:outer obj iobj obl vocative dislocated expl nmod"
CLAUSE_SIGNS = "cop nsubj csubj nsubj:outer csubj:outer"

# Sets of relations are bits. An outer subject does not count as the clause's one subject.
NAMES = (*RELATIONS, "nsubj:outer", "csubj:outer")
NUMBER = {name: number for number, name in enumerate(NAMES)}
EVERY = (1 << len(NAMES)) - 1
GUESSED = len(UPOS)  # Added to the role of a word whose tag the tree may correct.


def bits(relations: str) -> int:
    return sum(1 << NUMBER[name] for name in relations.split())


def number_of(deprel: str) -> int:
    return NUMBER.get(deprel, NUMBER.get(universal(deprel), UNKNOWN))


class Limits(NamedTuple):
    """The table as the decoder reads it. Each entry is a set of relations."""

    of_role: Array  # What a word with this tag may be.
    under_tag: Array  # What may hang from a word with this tag.
    under: Array  # What may hang from a word with this relation.
    above: Array  # What a word may be once it has a dependent with this relation.
    beside: Array  # What else may hang from a head that has this relation.
    leftward: int  # What may come before its head.
    is_nominal: Array  # For each tag.


@dataclass(frozen=True)
class Grammar:
    lacking: Sequence[str] = ()  # The tags that the corpus does without.

    @cached_property
    def limits(self) -> Limits:
        return _limits(tuple(self.lacking))

    def roles(self, text: Text) -> Array:
        """The tag that each relation must suit: a fixed expression's, if FEATS has ExtPos."""
        roles = text.tags
        if any("ExtPos" in feats for feats in text.feats.values):
            external = text.feats.map(_external_tag)
            roles = np.where(external == UNKNOWN, roles, external)
        return roles

    def retagged(self, trees: Text) -> Text:
        """Each guessed tag that does not suit its relation becomes the relation's usual one."""
        if not trees.is_guessed.any():
            return trees
        relations = trees.deprels.map(number_of)
        is_suited = self.limits.of_role[self.roles(trees)] >> np.maximum(relations, 0) & 1
        usual = np.array([TAG.get(_demand(name).tags.partition(" ")[0], UNKNOWN) for name in NAMES])
        changes = trees.is_guessed & (is_suited == 0) & (relations != UNKNOWN)
        changes &= usual[relations] != UNKNOWN
        feats = Column([*trees.feats.values, "_"], trees.feats.ids.copy())
        feats.ids[changes] = len(trees.feats.values)  # They described another part of speech.
        return replace(trees, tags=np.where(changes, usual[relations], trees.tags), feats=feats)

    def faults(self, trees: Text) -> dict[int, str]:
        """The positions of the words whose arcs break a demand, and which. Trees may be partial."""
        limits, heads, words = self.limits, trees.head_positions, np.arange(len(trees))
        relations = trees.deprels.map(number_of)
        own = np.where(relations == UNKNOWN, 0, 1 << np.maximum(relations, 0))
        attached = np.where(trees.heads > 0, own, 0)
        dependents, repeated = _gather(heads, attached)
        rivals = ~limits.beside[relations] & (dependents[heads] & ~own | repeated[heads])

        permitted = np.where(relations[heads] == UNKNOWN, EVERY, limits.under[relations[heads]])
        negates = _has(trees, "Polarity=Neg") & np.isin(trees.tags, [TAG["PART"], TAG["ADV"]])
        permitted |= (negates & (own[heads] != bits("punct"))) * bits("advmod")
        owns = _has(trees, "Poss=Yes") & (own == bits("det"))
        permitted |= owns[heads] * bits("appos acl nmod")
        is_nominal = limits.is_nominal[trees.tags] & (own & bits(NOMINAL_RELATIONS) > 0)
        is_nominal &= dependents & bits(CLAUSE_SIGNS) == 0
        is_root_mark = (trees.tags == TAG["PUNCT"]) & (trees.heads == 0)
        under_tag = np.where(is_root_mark, EVERY, limits.under_tag[trees.tags])
        is_punct = attached & bits("punct")
        broken = {
            "{deprel} does not suit the tag {tag}": own & ~limits.of_role[self.roles(trees)],
            "{deprel} cannot hang from a {head_tag}": attached & ~under_tag[heads],
            "{deprel} cannot hang from a word that is {head_deprel}": attached & ~permitted,
            "{deprel} must come after its head": attached * (words < heads) & ~limits.leftward,
            "{deprel} shares its head with another of its kind": attached * rivals,
            "{deprel} under a nominal is nmod": attached * is_nominal[heads] & bits("obl"),
            "{deprel} must not cross another arc": is_punct
            * is_crossing(trees.heads, trees.starts),
        }
        deprels = trees.deprels.tolist()
        return {
            word: problem.format(
                deprel=deprels[word],
                tag=UPOS[trees.tags[word]],
                head_deprel=deprels[heads[word]],
                head_tag=UPOS[trees.tags[heads[word]]],
            )
            for problem, breaks in reversed(broken.items())
            for word in np.flatnonzero(breaks).tolist()
        }


def _gather(heads: Array, relations: Array) -> tuple[Array, Array]:
    """The relations of each word's dependents, and those that several of them have."""
    pairs, counts = np.unique(heads << len(NAMES) | relations, return_counts=True)
    some, several = np.zeros((2, len(heads)), int)
    np.bitwise_or.at(some, pairs >> len(NAMES), pairs & EVERY)
    np.bitwise_or.at(several, pairs >> len(NAMES), (pairs & EVERY) * (counts > 1))
    return some, several


def _has(text: Text, feature: str) -> Array:
    return text.feats.map(lambda feats: feature in feats.split("|"), bool)


@lru_cache(1 << 14)
def _external_tag(feats: str) -> int:
    return TAG.get(feats.partition("ExtPos=")[2].partition("|")[0], UNKNOWN)


def _demand(relation: str) -> Demand:
    return DEMANDS.get(relation, Demand())


@cache
def _limits(lacking: tuple[str, ...]) -> Limits:
    def suits(tag: str, relation: str) -> bool:
        if tag == "PUNCT":
            return relation == "punct"
        if (tag, relation) == ("PROPN", "fixed"):
            return False
        tags = _demand(relation).tags.split()
        return not tags or tag in tags or tags[0] in lacking

    of_role = [bits(" ".join(name for name in NAMES if suits(tag, name))) for tag in UPOS]
    correctable = bits(" ".join(name for name in DEMANDS if DEMANDS[name].tags)) & ~bits("punct")
    guessed = [own if tag == "PUNCT" else own | correctable for tag, own in zip(UPOS, of_role)]
    under_tag = np.full(len(UPOS), EVERY)
    under_tag[TAG["PUNCT"]], under_tag[TAG["PROPN"]] = bits("punct"), EVERY & ~bits("fixed")
    demands = [_demand(name) for name in NAMES]
    under = [EVERY if demand.dependents is None else bits(demand.dependents) for demand in demands]
    above = [
        sum(1 << head for head, allowed in enumerate(under) if allowed >> dependent & 1)
        for dependent in range(len(NAMES))
    ]
    return Limits(
        of_role=np.array([*of_role, *guessed]),
        under_tag=under_tag,
        under=np.array(under),
        above=np.array(above),
        beside=np.array([EVERY & ~bits(demand.one_of) for demand in demands]),
        leftward=bits(" ".join(name for name in NAMES if not _demand(name).follows_head)),
        is_nominal=np.isin(UPOS, NOMINAL_TAGS.split()),
    )
