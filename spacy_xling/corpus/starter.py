"""The starter map: a tag map for the tags that we do not know, filled in where we can guess."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import XlingError
from ..text.ud import UPOS
from .abbreviations import table
from .tagset import OPEN, TagMap, Target

LISTED = 20  # The commonest tags get a line each. The rest may share wildcards.
EXAMPLES = 3
_OPEN_CLASSES = ("VERB", "NOUN", "PROPN", "ADJ", "AUX")
_PART = re.compile(r"[^\W_]+")


@dataclass
class Sightings:
    place: str  # The first.
    count: int = 0
    examples: list[str] = field(default_factory=list)


class UnknownTags(dict[str, Sightings]):
    """Collected over the whole corpus, so that one map completes it."""

    def add(self, tag: str, place: str, count: int, examples: list[str]) -> None:
        seen = self.setdefault(tag, Sightings(place))
        seen.count += count
        seen.examples = list(dict.fromkeys(seen.examples + examples[:EXAMPLES]))[:EXAMPLES]

    def merge(self, other: "UnknownTags") -> None:
        for tag, seen in other.items():
            self.add(tag, seen.place, seen.count, seen.examples)

    def error(self) -> XlingError:
        return XlingError(
            f"The corpus has {len(self):,} unknown tag(s). The lines below are a starter map: save "
            "them in a file, or add them to your map, and pass it as --tag-map. Check our guesses, "
            f"and replace each {OPEN} with one of {' '.join(UPOS)}. Where {OPEN} stays, each "
            "word's tag is guessed.\n\n" + "\n".join(self._starter_lines())
        )

    def _starter_lines(self) -> Iterable[str]:
        tags = sorted(self, key=lambda tag: -self[tag].count)
        is_positional = any(re.match("Nc[-a-z0-9]|NC[CFMN][SPN]", tag) for tag in tags)
        guesses = {tag: _guess(tag, self, is_positional) for tag in tags}
        wildcards = _wildcards({tag: guesses[tag] for tag in tags[LISTED:]})
        grouped = {tag for members in wildcards.values() for tag in members}
        rows = [(_escaped(tag), [tag]) for tag in tags if tag not in grouped]
        tail = [*rows[LISTED:], *wildcards.items()]
        tail.sort(key=lambda row: -sum(self[tag].count for tag in row[1]))
        for name, members in (*rows[:LISTED], *tail):
            yield f"{name}\t{guesses[members[0]].upos}\t# {self._evidence(members)}"

    def _evidence(self, tags: list[str]) -> str:
        count, first = sum(self[tag].count for tag in tags), self[tags[0]]
        kinds = f" in {len(tags)} tags such as {' '.join(tags[:EXAMPLES])}" if tags[1:] else ""
        return f"{count} times{kinds}, as in {' '.join(first.examples)}; first at {first.place}"


@dataclass(frozen=True)
class _Guess:
    upos: str
    wildcard: str = ""  # One that shows the reason for it.


def _escaped(text: str) -> str:
    return text.replace("*", "\\*")


def usual_meaning(name: str) -> str | None:
    """The universal tag behind a usual abbreviation or name, such as `vt` or `Proper noun`."""
    key = "_".join(_PART.findall(name))
    names = table("parts_of_speech")
    return (names.get(key) or names.get(key.lower()) or {}).get("upos")


def _guess(tag: str, unknown: UnknownTags, is_positional: bool) -> _Guess:
    categories = {unicodedata.category(char) for form in unknown[tag].examples for char in form}
    if all(category[0] == "P" for category in categories):
        return _Guess("PUNCT")
    if is_positional and tag[0].isupper():
        return _Guess(_by_prefix(tag, "positional_tags", 1)[0] or OPEN, _escaped(tag[:2]) + "*")
    if upos := usual_meaning(tag):
        return _Guess(upos)
    parts = list(_PART.finditer(tag))
    if stem := _stem(parts):
        return _Guess(usual_meaning(stem[0]) or OPEN, _around(stem))
    upos, prefix = _by_prefix(tag, "parts_of_speech", 2)
    if upos:
        return _Guess(upos, prefix + "*")
    if categories == {"Nd"}:
        return _Guess("NUM")
    # A part that is also a whole tag is likely to be the stem's.
    anchors = [part for part in parts if part[0] in unknown and part[0] != tag] or parts[:1]
    return _Guess(OPEN, _around(anchors[0]) if len(parts) > 1 else "")


def _by_prefix(tag: str, name: str, shortest: int) -> tuple[str, str]:
    """By the longest of the table's wildcards, such as NN*, that the tag starts with."""
    for size in range(min(len(tag), 4), shortest - 1, -1):
        if found := table(name).get(tag[:size] + "*"):
            return found["upos"], tag[:size]
    return "", ""


def _stem(parts: list[re.Match[str]]) -> re.Match[str] | None:
    """Of the parts of a tag such as INC-E3S-VT or n.erg, the one that names the word's class.

    It is the first that names any, unless a later one narrows it, as in n.prop, or is an open
    class after a clitic, as in NEG-VT. NOM past the start is a case, and N may be a gender.
    """
    named = [
        (part, upos)
        for part in parts
        if (upos := usual_meaning(part[0])) not in (None, OPEN)
        and (part.start() == 0 or part[0].upper() not in table("leipzig") or len(part[0]) == 1)
    ]
    if not named:
        return None
    (first, first_upos), *later = named
    for part, upos in later:
        is_after_clitic = part.string[part.start() - 1] in "-=+" and first_upos not in _OPEN_CLASSES
        outweighs = is_after_clitic and upos in _OPEN_CLASSES and len(part[0]) > 1
        if outweighs or (first_upos, upos) in (("NOUN", "PROPN"), ("VERB", "AUX")):
            return part
    return first


def _around(part: re.Match[str]) -> str:
    """A wildcard for the tags that have this part in this place: *-VT, VT-* or *-VT-*."""
    tag, start, end = part.string, part.start(), part.end()
    literal = _escaped(tag[max(start - 1, 0) : end + 1])
    return "*" * (start > 0) + literal + "*" * (end < len(tag))


def _wildcards(guesses: dict[str, _Guess]) -> dict[str, list[str]]:
    """The wildcards that are worth a line, and the tags to which each gives the tag we guessed."""
    groups: dict[str, list[str]] = {}
    for tag, guess in guesses.items():
        if guess.wildcard:
            groups.setdefault(guess.wildcard, []).append(tag)
    while True:
        groups = {name: tags for name, tags in groups.items() if len(tags) > 1}
        tag_map = TagMap({name: Target(guesses[tags[0]].upos) for name, tags in groups.items()})
        # Another wildcard may match a tag too, and win. That tag then needs a line of its own.
        agreeing = {
            name: [tag for tag in tags if tag_map.mapped(tag) == Target(guesses[tag].upos)]
            for name, tags in groups.items()
        }
        if agreeing == groups:
            return groups
        groups = agreeing
