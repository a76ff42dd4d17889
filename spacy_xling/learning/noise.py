"""Tags and features as users really have them: coarse, disputed, wrong or missing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..text.arrays import Array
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
    words, _, ids = text.words.pairs(text.tags)
    is_changed = random.random(len(words))[ids] < rates[text.tags]
    return replace(text, tags=np.where(is_changed, others[text.tags], text.tags))


def mistag(text: Text, random: Generator) -> Text:
    """A tagger's slips."""
    is_wrong = random.random(len(text)) < random.uniform(0, 0.12)
    others = _CONFUSED[text.tags, random.integers(_DRAWS, size=len(text))]
    return replace(text, tags=np.where(is_wrong, others, text.tags))


def misguess(text: Text, random: Generator) -> Text:
    """Tags that are marked as guesses, for all the words or for some, and are often wrong."""
    is_guessed = random.random(len(text)) < random.choice([1, random.uniform(0.1, 0.5)])
    tags = np.where(is_guessed, mistag(mistag(text, random), random).tags, text.tags)
    return replace(text, tags=tags, is_guessed=is_guessed)


def rough_tagger(treebanks: Sequence[Text]) -> Callable[[Text, Generator], Text]:
    """Guesses from an encoder, by a linear map that errs on the sources as on a new language."""
    width = treebanks[0].encoded.shape[1] + 1
    squares, products = np.zeros((width, width)), np.zeros((width, len(UPOS)))
    for text in treebanks:
        rows = _with_ones(text.encoded)
        squares += rows.T @ rows
        products += rows.T @ np.eye(len(UPOS))[text.tags]
    weights = np.linalg.solve(squares + np.eye(width), products).astype("f4")

    def guess(text: Text, random: Generator) -> Text:
        tags = (_with_ones(text.encoded) @ weights).argmax(axis=1)
        tags = np.where(random.random(len(text)) < random.uniform(0, 0.5), text.tags, tags)
        tags = np.where((text.tags == TAG["PUNCT"]) | (tags == TAG["PUNCT"]), text.tags, tags)
        return replace(text.without_feats(), tags=tags, is_guessed=np.ones(len(text), bool))

    return guess


def _with_ones(rows: Array) -> Array:
    return np.column_stack([rows.astype("f4"), np.ones(len(rows), "f4")])


def silence_encoder(text: Text, random: Generator) -> Text:
    return replace(text, encoded=np.zeros_like(text.encoded))


def thin_features(text: Text, random: Generator) -> Text:
    """Only some features are marked, or only on some words."""
    features = [[f for f in feats.split("|") if "=" in f] for feats in text.feats.values]
    names = sorted({feature.partition("=")[0] for found in features for feature in found})
    kept = tuple(f"{name}=" for name in names if random.random() < 0.7)
    values = ["|".join(f for f in found if f.startswith(kept)) for found in features]
    is_marked = random.random(len(text)) < random.choice([1, 1, 1, random.random()])
    ids = np.where(is_marked, text.feats.ids, len(values))
    return replace(text, feats=replace(text.feats, values=[*values, "_"], ids=ids))
