"""From Leipzig glosses, such as dog-PL-ERG, to UD features."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..text.column import Column
from ..text.text import Text
from ..text.ud import UPOS
from .abbreviations import Features, feats_cell, table
from .features import merge

# In lower case, these are abbreviations only as an affix of their own, after the stem.
_ORDINARY_WORDS = (
    *("act", "all", "art", "com", "du", "dual", "f", "ill", "lat", "m", "med", "mid", "nom"),
    *("opt", "pass", "past", "pot", "q", "sing", "sup"),
)
# A person and number need no full stop after them. A last figure tells LOC1 from LOC2.
_LABEL = re.compile(r"(?:([123])(SG|PL|DU|NSG)?)?(?:([A-Z]+)[0-9]?)?")
_OBJECTS = frozenset(("P", "O", "OBJ", "ACC", "DAT", "IO"))
_CORE_CASES = ("Nom", "Acc", "Erg", "Abs", "Dat")
_VERBAL = ("Tense", "Aspect", "Mood", "Voice", "VerbForm")
_AGREEMENT = ("Person", "Number", "Gender", "Clusivity")


def with_gloss_features(text: Text, everywhere: bool = False) -> Text:
    """Read the glosses of the sentences that have no features, or add to those `everywhere`."""
    if text.glosses.values in ([], ["_"]):
        return text
    glosses, tags, ids = text.glosses.pairs(np.where(text.tags < 0, UPOS.index("X"), text.tags))
    found = [features_of(text.glosses.values[at], UPOS[tag]) for at, tag in zip(glosses, tags)]
    if not everywhere:
        has_feats = np.logical_or.reduceat(text.feats.map("_".__ne__, bool), text.starts[:-1])
        ids = np.where(has_feats.repeat(text.lengths), len(found), ids)
    return replace(text, feats=text.feats.combine(Column([*found, "_"], ids), _merged))


def _merged(given: str, found: str) -> str:
    return given if found == "_" else merge(given, found)


@lru_cache(1 << 16)
def is_lexical(gloss: str) -> bool:
    """Whether the gloss gives a meaning, as a stem's does, and not only abbreviations."""
    words = (word for word in re.findall(r"[^\W\d_]+", gloss) if not word.isupper())
    return any(word in _ORDINARY_WORDS or word.upper() not in table("leipzig") for word in words)


@lru_cache(1 << 16)
def features_of(gloss: str, upos: str) -> str:
    """The FEATS of a word. Of two affixes that disagree, the later one wins."""
    features: Features = {}
    is_verb = upos in ("VERB", "AUX")
    for labels in _morphs(gloss):
        found: Features = {}
        for label in labels:
            found |= table("leipzig").get(label, {})
        if "Person" in found:
            found = _agreement(found, labels, upos, has_ergative="ERG" in gloss.upper())
        features |= found
    if is_verb:
        features.pop("Deixis", None)
        features.pop("PronType", None)
        if features.get("Case") == "Ben":  # An applicative.
            del features["Case"]
        if "VerbForm" not in features:
            if features.get("Case") in _CORE_CASES:
                del features["Case"]
            if features.keys() & {"Person", "Person[obj]", "Tense", "Mood"}:
                features["VerbForm"] = "Fin"
    elif upos in ("NOUN", "PROPN", "PRON", "DET", "NUM"):
        features = {name: value for name, value in features.items() if name not in _VERBAL}
    if upos == "PRON" and "Person" in features:
        features.setdefault("PronType", "Prs")
    elif upos in ("NOUN", "PROPN"):
        features.pop("PronType", None)
        features.pop("Poss", None)
    return feats_cell(features)


def _agreement(found: Features, labels: list[str], upos: str, has_ergative: bool) -> Features:
    """A morph with a person may be about another word: a possessor, a subject or an object."""
    if upos in ("PRON", "DET"):
        return found
    if "Poss" in found or (upos in ("NOUN", "PROPN") and "Number" in found):
        layer = "psor"
    elif upos not in ("VERB", "AUX") and len(labels) == 1:
        return {}  # A figure, or the number of a noun class.
    elif _OBJECTS.intersection(labels) or ("ABS" in labels and has_ergative):
        layer = "obj"
    else:
        layer = ""
    return {
        f"{name}[{layer}]" if layer and name in _AGREEMENT else name: value
        for name, value in found.items()
        if name not in ("Case", "Poss")
    }


def _morphs(gloss: str) -> Iterator[list[str]]:
    """Each morph's abbreviations, in capitals. In 1SG>3PL, the object is a morph of its own."""
    is_after_stem = False
    for morph in re.split("[-=~]", re.sub(r"(?<=\w)>(?=[123])", "-OBJ.", gloss)):
        labels: list[str] = []
        for word in re.findall(r"\w+", morph):
            if word.lower() in _ORDINARY_WORDS and not word.isupper():
                if is_after_stem and word == morph:
                    labels.append(word.upper())
            elif match := _LABEL.fullmatch(word.upper()):
                labels += filter(None, match.groups())
        is_after_stem |= not any(label in table("leipzig") for label in labels)
        yield labels
