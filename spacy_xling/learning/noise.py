"""Tags and features as users really have them: coarse, disputed, wrong or missing."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..text.text import Text
from ..text.ud import TAG, UPOS

CONFUSIONS = {
    "ADJ": "NOUN VERB ADV",
    "ADP": "PART SCONJ ADV NOUN",
    "ADV": "ADJ PART NOUN PRON",
    "AUX": "VERB PART",
    "CCONJ": "SCONJ ADV PART",
    "DET": "PRON ADJ",
    "INTJ": "PART",
    "NOUN": "PROPN ADJ VERB",
    "NUM": "NOUN DET ADJ",
    "PART": "ADV AUX ADP SCONJ",
    "PRON": "DET NOUN",
    "PROPN": "NOUN",
    "PUNCT": "PUNCT",
    "SCONJ": "ADP PART CCONJ ADV",
    "SYM": "PUNCT",
    "VERB": "NOUN AUX ADJ",
    "X": "NOUN PROPN",
}
_DRAWS = 12  # A multiple of each list's length.
_CONFUSED = np.array([np.resize([TAG[t] for t in CONFUSIONS[tag].split()], _DRAWS) for tag in UPOS])


def coarsen(text: Text, random: Generator) -> Text:
    """A tagset that may lack AUX, PROPN and SCONJ."""
    merged = np.arange(len(UPOS))
    for fine, coarse in (
        ("AUX", "VERB"),
        ("PROPN", "NOUN"),
        ("SCONJ", random.choice(["CCONJ", "ADP"])),
    ):
        if random.random() < 0.75:
            merged[TAG[fine]] = TAG[coarse]
    return replace(text, tags=merged[text.tags])


def dispute(text: Text, random: Generator) -> Text:
    """Another project's guidelines: some words always get a neighbouring tag."""
    rates = (random.random(len(UPOS)) < 0.3) * random.uniform(0, 0.5, len(UPOS))
    rates[[TAG["NOUN"], TAG["VERB"]]] *= 0.3
    others = _CONFUSED[np.arange(len(UPOS)), random.integers(_DRAWS, size=len(UPOS))]
    types, ids = text.types
    is_changed = random.random(len(types))[ids] < rates[text.tags]
    return replace(text, tags=np.where(is_changed, others[text.tags], text.tags))


def mistag(text: Text, random: Generator) -> Text:
    """A tagger's slips."""
    is_wrong = random.random(len(text)) < random.uniform(0, 0.12)
    others = _CONFUSED[text.tags, random.integers(_DRAWS, size=len(text))]
    return replace(text, tags=np.where(is_wrong, others, text.tags))


def thin_features(text: Text, random: Generator) -> Text:
    """Only some features are marked, or only on some words."""
    features = [[f for f in feats.split("|") if "=" in f] for feats in text.feats.values]
    names = sorted({feature.partition("=")[0] for found in features for feature in found})
    kept = tuple(f"{name}=" for name in names if random.random() < 0.7)
    values = ["|".join(f for f in found if f.startswith(kept)) for found in features]
    is_marked = random.random(len(text)) < random.choice([1, 1, 1, random.random()])
    ids = np.where(is_marked, text.feats.ids, len(values))
    return replace(text, feats=replace(text.feats, values=[*values, "_"], ids=ids))
