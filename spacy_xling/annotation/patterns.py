"""What a parsed corpus has often, and what the parser made of it: the stuff of rules."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..learning.rules import quoted
from ..text.arrays import Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG, UPOS, universal

FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
INFLECTED_TAGS = ("ADJ", "NOUN", "PROPN", "VERB")
MOST_ROWS, MOST_RELATIONS = 25, 4
LEAST_COUNT = 2
LEAST_WORDS = 3  # That share an ending, or it is only a word's tail.
EXAMPLE_LENGTH = 7  # Words.
ORDERS = {
    "nsubj": "Subject",
    "obj": "Object",
    "obl": "Oblique",
    "aux": "Auxiliary",
    "cop": "Copula",
    "mark": "Subordinator",
    "case": "Adposition",
    "det": "Determiner",
    "nummod": "Numeral",
    "amod": "Adjective",
    "nmod": "Noun modifier",
    "acl": "Relative clause",
}


class Pattern(NamedTuple):
    name: str
    tag: str
    gloss: str  # The commonest, for a function word.
    words: int
    relations: list[tuple[str, float]]  # With their shares, commonest first.
    example: int  # A word that has the commonest.
    rule: str


def word_order(trees: Text) -> list[tuple[str, str, int, float]]:
    """For each relation: its name, its count, and how often the dependent comes first."""
    relations = trees.deprels.rename(universal)
    is_before = trees.head_positions > np.arange(len(trees))
    found = {relation: is_before[relations.map(relation.__eq__, bool)] for relation in ORDERS}
    return [(ORDERS[r], r, len(sides), sides.mean()) for r, sides in found.items() if len(sides)]


def function_words(trees: Text) -> list[Pattern]:
    groups = _groups(trees, trees.words, FUNCTION_TAGS, lambda word: [word])
    patterns = []
    for (word, tag), positions in _commonest(groups):
        [(gloss, _)] = Counter(trees.glosses[positions].tolist()).most_common(1)
        pattern = _pattern(trees, positions, word, tag, f"form={quoted(word)}")
        patterns.append(pattern._replace(gloss="" if gloss == "_" else gloss))
    return patterns


def endings(trees: Text) -> list[Pattern]:
    """Of two or three letters. The longer stands for both where they are nearly the same words."""
    groups = _groups(trees, trees.words, INFLECTED_TAGS, _endings_of)
    for (ending, tag), positions in list(groups.items()):
        shorter = ending[1:], tag
        if len(np.unique(trees.words.ids[positions])) < LEAST_WORDS:
            groups.pop((ending, tag), None)
        elif shorter in groups and len(positions) >= 0.8 * len(groups[shorter]):
            del groups[shorter]
    return [
        _pattern(trees, positions, f"-{ending}", tag, f"form=*{quoted(ending)}")
        for (ending, tag), positions in _commonest(groups)
    ]


def feature_values(trees: Text) -> list[Pattern]:
    groups = _groups(
        trees, trees.feats, UPOS, lambda feats: [f for f in feats.split("|") if "=" in f]
    )
    return [
        _pattern(trees, positions, feature, tag, quoted(feature))
        for (feature, tag), positions in _commonest(groups)
    ]


def _endings_of(word: str) -> list[str]:
    return [word[-size:] for size in (2, 3) if len(word) > size + 1]


def _groups(
    trees: Text, column: Column, tags: Iterable[str], keys_of: Callable[[str], list[str]]
) -> dict[tuple[str, str], Array]:
    """The positions of the words with each key and tag. Roots are left out, as rules skip them."""
    positions = np.flatnonzero(np.isin(trees.tags, [TAG[tag] for tag in tags]) & (trees.heads > 0))
    cells = column[positions]
    values, value_tags, ids = cells.pairs(trees.tags[positions])
    members = np.split(positions[ids.argsort(kind="stable")], np.bincount(ids).cumsum()[:-1])
    found: dict[tuple[str, str], list[Array]] = {}
    for value, tag, words in zip(values, value_tags, members):
        for key in keys_of(cells.values[value]):
            found.setdefault((key, UPOS[tag]), []).append(words)
    return {key: np.concatenate(parts) for key, parts in found.items()}


def _commonest(groups: dict[tuple[str, str], Array]) -> list[tuple[tuple[str, str], Array]]:
    ranked = sorted(groups.items(), key=lambda group: -len(group[1]))[:MOST_ROWS]
    return [group for group in ranked if len(group[1]) >= LEAST_COUNT]


def _pattern(trees: Text, positions: Array, name: str, tag: str, condition: str) -> Pattern:
    deprels = np.array(trees.deprels[positions].tolist())
    counts = Counter(deprels.tolist()).most_common(MOST_RELATIONS)
    usual = counts[0][0]
    typical = positions[deprels == usual]
    lengths = trees.lengths[trees.starts.searchsorted(typical, "right") - 1]
    return Pattern(
        name=name,
        tag=tag,
        gloss="",
        words=len(positions),
        relations=[(deprel, count / len(positions)) for deprel, count in counts],
        example=int(typical[np.abs(lengths - EXAMPLE_LENGTH).argmin()]),
        rule=f"{condition} upos={tag} -> {usual}",
    )
