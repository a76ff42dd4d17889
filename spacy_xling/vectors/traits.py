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
GUESSED_BIT = _FIRST_RHYME + 6
_pack = struct.Struct("4q").pack  # Bytes join into an array far faster than tuples do.


def traits(text: Text) -> Array:
    """The bits of each word, with shape (n, 2): tag and spelling, then morphology."""
    bits = np.empty((len(text), 2), np.int64)
    # A word's bits rest on its first letter alone, and those repeat even in unseen text.
    openings = [form[0] if form[0].isalnum() else form for form in text.forms.values]
    own, is_word = np.divmod(np.fromiter(map(_spelling, openings), int, len(openings)), 2)
    spellings = np.column_stack([own, text.spellings.rhymes * is_word[:, None]])
    _spread(spellings, text.forms.ids, text.starts, _FIRST_RHYME, bits[:, 0])
    features = np.frombuffer(b"".join(map(_morphology, text.feats.values)), np.int64).reshape(-1, 4)
    _spread(features.copy(), text.feats.ids, text.starts, len(FEATURES), bits[:, 1])
    bits[:, 0] |= 1 << text.tags | text.is_guessed * (1 << GUESSED_BIT)
    return bits


@lru_cache(1 << 14)
def _spelling(form: str) -> int:
    """The form's bits, then one more that tells a word from a mark."""
    first = unicodedata.normalize("NFC", form)[0]
    if any(map(str.isalnum, form)):
        return (first.isupper() << _CAPITAL | first.isdigit() << _DIGIT) << 1 | 1
    name = unicodedata.name(first, "")
    for index, parts in enumerate(MARKS):
        if any(part in name for part in parts):
            return 1 << _FIRST_MARK + index << 1
    return 0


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
