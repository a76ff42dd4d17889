"""What a word shows beside its vector, as bits: its tag, its spelling and its morphology."""

import struct
import unicodedata
from functools import lru_cache

import numpy as np

from ..compiled import kernel
from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import UPOS

# Rare values share a bit with their nearest common ones. "*" is any other value.
FEATURES = (
    *("Case=Nom", "Case=Acc", "Case=Gen", "Case=Dat", "Case=Erg", "Case=Abs", "Case=Par"),
    *("Case=Voc", "Case=Ins,Com", "Case=Ess,Tra", "Case=*"),
    *("VerbForm=Fin", "VerbForm=Inf,Sup", "VerbForm=Part,Gdv", "VerbForm=Conv"),
    *("VerbForm=Ger,Vnoun", "PronType=Prs", "PronType=Rel", "PronType=Int", "PronType=Dem"),
    *("PronType=Art", "PronType=*", "Poss=Yes", "Reflex=Yes", "Person[psor]=*"),
    *("Definite=Def", "Definite=Ind", "Definite=Cons", "Mood=Ind", "Mood=Imp", "Mood=*"),
    *("Tense=*", "Person=1,2", "Person=3", "Number=Sing", "Number=*", "Voice=Pass"),
    *("Polarity=Neg", "NumType=Card", "NumType=Ord", "Degree=Cmp", "Foreign=Yes", "Abbr=Yes"),
)
_FEATURE_BITS = {
    (name, value): 1 << bit
    for bit, (name, values) in enumerate(feature.split("=") for feature in FEATURES)
    for value in values.split(",")
}
AGREEING = ("Case", "Number", "Gender")

# Marks are classed by their Unicode names, so that every script has its comma.
MARKS = (
    ("COMMA",),
    ("QUESTION", "EXCLAMATION"),
    ("FULL STOP", "DANDA", "ELLIPSIS"),
    ("COLON",),
    ("DASH", "HYPHEN"),
    ("QUOT", "APOSTROPHE", "CORNER BRACKET"),
    ("LEFT",),
    ("RIGHT",),
)
_FIRST_MARK = len(UPOS)
_CAPITAL, _DIGIT, _FIRST_RHYME = range(_FIRST_MARK + len(MARKS), _FIRST_MARK + len(MARKS) + 3)
_pack = struct.Struct("4q").pack  # Bytes join into an array far faster than tuples do.


def traits(text: Text) -> Array:
    """The bits of each word, with shape (n, 2): tag and spelling, then morphology."""
    bits = np.empty((len(text), 2), np.int64)
    for column, describe, strings, first_bit in (
        (0, _spelling, text.forms, _FIRST_RHYME),
        (1, _morphology, text.feats, len(FEATURES)),
    ):
        described = np.frombuffer(b"".join(map(describe, strings.values)), np.int64).reshape(-1, 4)
        _spread(described, strings.ids, text.starts, first_bit, bits[:, column])
    bits[:, 0] |= 1 << text.tags
    return bits


@lru_cache(1 << 17)
def _spelling(form: str) -> bytes:
    """The form's bits, then codes for its last letter and its last two."""
    form = unicodedata.normalize("NFC", form)
    first, ending = form[0], form.lower()[-2:]
    if not any(map(str.isalnum, form)):
        name = unicodedata.name(first, "")
        for index, parts in enumerate(MARKS):
            if any(part in name for part in parts):
                return _pack(1 << _FIRST_MARK + index, 0, 0, 0)
        return _pack(0, 0, 0, 0)
    bits = first.isupper() << _CAPITAL | first.isdigit() << _DIGIT
    return _pack(bits, ord(ending[-1]), ord(ending[0]) << 21 | ord(ending[-1]), 0)


@lru_cache(1 << 14)
def _morphology(feats: str) -> bytes:
    """The bits of a FEATS string, then a code for its value of each AGREEING feature."""
    features = dict(feature.partition("=")[::2] for feature in feats.split("|"))
    bits = 0
    for name, values in features.items():
        for value in values.split(","):
            bits |= _FEATURE_BITS.get((name, value)) or _FEATURE_BITS.get((name, "*"), 0)
    codes = (int.from_bytes(features.get(name, "").encode()[:7]) for name in AGREEING)
    return _pack(bits, *codes)


@kernel
def _spread(described: Array, ids: Array, starts: Array, first_bit: int, bits: Array) -> None:
    """Give each word its own bits, and for each code one for each neighbour that shares it."""
    for sentence in range(len(starts) - 1):
        for word in range(starts[sentence], starts[sentence + 1]):
            bits[word] = described[ids[word], 0]
            for code in range(1, described.shape[1]):
                own = described[ids[word], code]
                if own and word > starts[sentence] and own == described[ids[word - 1], code]:
                    bits[word] |= 1 << first_bit + 2 * code - 2
                    bits[word - 1] |= 1 << first_bit + 2 * code - 1
