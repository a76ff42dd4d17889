"""Reading a file of rules, and naming the mistakes in it."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from ..corpus import files
from ..errors import XlingError
from ..parser.rule import CONDITION, NAMES, Condition, Rule
from ..text.text import Text
from ..text.ud import RELATIONS, UPOS, universal
from . import relations

log = logging.getLogger(__name__)

EXAMPLE = "upos=NOUN Case=Dat -> iobj"
ONE_VALUE = "A condition has one value, in which * is a wildcard."
ARROW = re.compile(r"(.*?)\s*(?:[-–—]+>|=>|→)\s*([^>→]*)")
FEATURE_NAME = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
FEATURES = (  # UD's universal ones. A corpus may have others.
    *("Abbr", "Animacy", "Aspect", "Case", "Clusivity", "Definite", "Degree", "Deixis", "Evident"),
    *("DeixisRef", "ExtPos", "Foreign", "Gender", "Mood", "NounClass", "NumType", "Number"),
    *("Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense", "Typo", "VerbForm"),
    "Voice",
)
OTHER_NAMES = {"pos": "upos", "tag": "upos", "word": "form", "text": "form", "dep": "deprel"}


class Mistake(ValueError):
    """In one line of the file."""


def read(path: Path) -> tuple[list[str], list[str]]:
    """The rules as a parser stores them, and the place of each. All mistakes are named at once."""
    if not path.is_file() and not path.is_fifo():
        raise XlingError(f"{path}: no such file. --rules takes one file, with a rule a line.")
    rules, places, mistakes = [], [], []
    for number, line in files.read_lines(path):
        line = re.sub(r"(^|(?<!\\)\s)#.*", "", unicodedata.normalize("NFC", line)).strip()
        if not line:
            continue
        try:
            rules.append(str(parse(line)))
            places.append(f"{path}, line {number}")
        except Mistake as mistake:
            mistakes.append(str(XlingError.at(path, number, str(mistake))))
    if mistakes:
        raise XlingError("\n".join(mistakes))
    if not rules:
        log.warning("%s has no rules", path)
    return rules, places


def parse(line: str) -> Rule:
    sides = ARROW.fullmatch(line)
    if not sides or not sides[1] or not sides[2]:
        raise Mistake(f"a rule is conditions, an arrow and a relation, as in `{EXAMPLE}`.")
    deprel = relations.folded(sides[2])
    if objection := relations.objection(deprel):
        raise Mistake(objection)
    if deprel == "root":
        raise Mistake("a rule cannot make a root. Correct a few trees to teach that.")
    # Features may be copied as FEATS has them.
    left = re.sub(r"\|(?=[A-Z][\w\[\]]*=)", " ", sides[1])
    if stray := CONDITION.sub(" ", left).split():
        raise Mistake(f"{stray[0]!r} is no condition. Write a name, = and a value: `{EXAMPLE}`.")
    return Rule(tuple(_condition(*found) for found in CONDITION.findall(left)), deprel)


def check_features(rules: Sequence[str], places: Sequence[str], text: Text) -> None:
    """A feature's name may be anything, so only the corpus can show that one is misspelt."""
    entries = (entry for feats in text.feats.values for entry in feats.split("|"))
    names = {*NAMES, *FEATURES, *(entry.partition("=")[0] for entry in entries)} - {"_"}
    for rule, place in zip(rules, places):
        for name, _, _ in Rule.of(rule).conditions:
            meant = relations.nearest(name, sorted(names))
            is_like = SequenceMatcher(None, name.lower(), meant.lower()).ratio() >= 0.7
            if name.partition("[")[0] not in names and name not in names and is_like:
                raise XlingError(
                    f"{place}: no word has a feature {name!r}. The nearest name is {meant}."
                )


def quoted(value: str) -> str:
    """A value as a rule has to spell it."""
    return re.sub(r"[\\*\s|]", r"\\\g<0>", value)


def _condition(typed: str, pattern: str) -> Condition:
    of_head = typed.lower().startswith("head.")
    name = _name(typed[len("head.") :] if of_head else typed)
    if name == "upos":
        pattern = pattern.upper()
        if not any(Condition(name, pattern).fits(tag) for tag in UPOS):
            nearest = relations.nearest(pattern, UPOS)
            raise Mistake(f"{pattern!r} is no universal tag. The nearest is {nearest}. {ONE_VALUE}")
    elif name == "deprel":
        pattern = pattern.lower()
        known = Condition(name, universal(pattern))
        if not any(map(known.fits, (*RELATIONS, "root"))):
            raise Mistake(relations.objection(pattern))
    elif name not in NAMES and not re.fullmatch(r"[\w*,]+", pattern):
        raise Mistake(f"{pattern!r} is no value of a feature. {ONE_VALUE}")
    return Condition(name, pattern, of_head)


def _name(typed: str) -> str:
    """Letter case is mended, but `Form` stays: it is a feature in the Celtic languages."""
    known = {name.lower(): name for name in (*NAMES, *FEATURES)}
    if typed.lower() in known and typed != "Form":
        return known[typed.lower()]
    if FEATURE_NAME.fullmatch(typed) and typed.lower() not in OTHER_NAMES:
        return typed
    _, dot, rest = typed.rpartition(".")
    meant = OTHER_NAMES.get(rest.lower()) or relations.nearest(rest, known.values())
    raise Mistake(
        f"a condition cannot name {typed!r}. The nearest name is {'head.' * len(dot)}{meant}."
    )
