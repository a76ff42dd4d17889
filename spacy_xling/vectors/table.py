"""The vectors of one language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .. import storage
from ..text.arrays import Array
from ..text.spellings import Spellings
from ..text.text import Text
from ..text.ud import TAG, UPOS

PRECISION = "<f2"  # Vectors are rounded to this when made, so that storing them loses nothing.
TAG_BITS = 5
LEAST_TO_JUDGE, RAREST_TAG = 2000, 20_000  # Words: to tell what a tagset lacks, and for each use.
Credit = dict[str, str]


def keys_of(hashes: Array, tags: Array) -> Array:
    """A number for each word or ending with its tag."""
    return hashes << TAG_BITS | tags


def tags_of(keys: Array) -> Array:
    return keys & (1 << TAG_BITS) - 1


def lacking_tags(tag_counts: Array) -> list[str]:
    size = tag_counts.sum()
    is_lacking = (tag_counts * RAREST_TAG < size) & (size >= LEAST_TO_JUDGE)
    return [UPOS[tag] for tag in np.flatnonzero(is_lacking)]


@dataclass(frozen=True)
class Table:
    """A row for each tag, then for each ending, then for each word.

    Endings and words are known by hashes, in an order that owes nothing to the text's. An unseen
    word takes its ending's row, else its tag's. `space` names the meaning of the coordinates: a
    parser reads only the tables of the space that it was trained in.
    """

    space: str
    endings: Array
    words: Array
    vectors: Array
    text_size: int  # How many words of text it was made from.
    lacking: Sequence[str] = ()  # The tags that the text does without.
    credits: Sequence[Credit] = ()
    has_rare_words: bool = False  # It may hold words that its text has only once.

    @classmethod
    def empty(cls, space: str, width: int) -> "Table":
        return cls(space, np.zeros(0, int), np.zeros(0, int), np.zeros((len(UPOS), width), "f4"), 0)

    @classmethod
    def of_words(cls, space: str, text: Text, vectors: Mapping[str, Array], width: int) -> "Table":
        """A table for the text from vectors of bare words. A tag's row is its words' mean."""
        words, tags, _ = text.words.pairs(text.tags)
        keys = keys_of(Spellings.of(text.words.values).words[words], tags)
        forms = [text.words.values[word] for word in words]
        kept = [pair for pair in np.argsort(keys) if forms[pair] in vectors]
        rows = np.array([vectors[forms[pair]] for pair in kept], "f4").reshape(len(kept), width)
        members = tags[kept] == np.arange(len(UPOS))[:, None]
        means = members @ rows / np.maximum(members.sum(axis=1, keepdims=True), 1)
        rounded = np.vstack([means, rows]).astype(PRECISION).astype("f4")
        lacking = lacking_tags(np.bincount(text.tags, minlength=len(UPOS)))
        return cls(space, keys[:0], keys[kept], rounded, len(text), lacking, has_rare_words=True)

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        """All the keys in order, and their rows."""
        keys = np.concatenate([np.arange(len(UPOS)), self.endings, self.words])
        rows = np.argsort(keys)
        return keys[rows], rows

    def rows(self, spellings: Spellings, forms: Array, tags: Array) -> Array:
        """The row for each of these forms with its tag."""
        keys, rows = self._index
        found = tags
        for hashes in (spellings.endings, spellings.words):
            wanted = keys_of(hashes[forms], tags)
            places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
            found = np.where(keys[places] == wanted, rows[places], found)
        return found

    def lookup(self, text: Text) -> Array:
        """Each word's vector."""
        return self.vectors[self.rows(text.spellings, text.forms.ids, text.tags)]

    def coverage(self, text: Text) -> float:
        """The share of the text's words that have rows of their own. Marks and numbers apart."""
        rows = self.rows(text.spellings, text.forms.ids, text.tags)
        is_word = (text.tags != TAG["PUNCT"]) & text.forms.map(_has_letter, bool)
        return float((rows[is_word] >= len(UPOS) + len(self.endings)).sum() / max(is_word.sum(), 1))

    def without_rare_words(self, text: Text) -> "Table":
        """Fit to share: no word that `text` has only once, nor any that may be as rare.

        A key of our own context vectors always stands for two uses or more, in whatever text.
        """
        forms, spellings = text.forms.ids, text.spellings
        is_kept = [np.ones(len(UPOS), bool)]
        for keys, hashes in ((self.endings, spellings.endings), (self.words, spellings.words)):
            used, counts = np.unique(keys_of(hashes[forms], text.tags), return_counts=True)
            if self.has_rare_words:
                is_kept.append(np.isin(keys, used[counts > 1]))
            else:
                is_kept.append(~np.isin(keys, used[counts == 1]))
        endings, words = self.endings[is_kept[1]], self.words[is_kept[2]]
        vectors = self.vectors[np.concatenate(is_kept)]
        return replace(self, endings=endings, words=words, vectors=vectors, has_rare_words=False)

    def to_bytes(self) -> bytes:
        content = {
            "space": self.space,
            "endings": self.endings.astype("<i8").tobytes(),
            "words": self.words.astype("<i8").tobytes(),
            "vectors": storage.pack_array(self.vectors),
            "text_size": self.text_size,
            "lacking": self.lacking,
            "credits": self.credits,
            "has_rare_words": self.has_rare_words,
        }
        return storage.pack("vectors table", content)

    @classmethod
    def from_bytes(cls, data: bytes, origin: object = "The table") -> "Table":
        def build(endings: bytes, words: bytes, vectors: Any, **plain: Any) -> Table:
            return cls(
                endings=np.frombuffer(endings, "<i8").astype(int),
                words=np.frombuffer(words, "<i8").astype(int),
                vectors=storage.unpack_array(vectors),
                **plain,
            )

        return storage.unpack("vectors table", data, origin, build, _migrate)

    @classmethod
    def load(cls, path: str | Path) -> "Table":
        return cls.from_bytes(Path(path).read_bytes(), path)


def _has_letter(form: str) -> bool:
    return any(map(str.isalpha, form))


def _migrate(version: int, stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 lists every ending and word as text with its tag, in order of appearance."""
    keys, order = {}, [np.arange(len(UPOS))]
    for name in ("endings", "words"):
        spellings = Spellings.of([form for form, _ in stored[name]])
        found = keys_of(getattr(spellings, name), np.array([tag for _, tag in stored[name]], int))
        keys[name] = np.sort(found).astype("<i8").tobytes()
        order.append(sum(map(len, order)) + np.argsort(found))
    used = {UPOS[tag] for _, tag in stored["endings"] + stored["words"]}
    return keys | {
        "space": stored["space"],
        "vectors": storage.pack_array(
            storage.unpack_array(stored["vectors"])[np.concatenate(order)]
        ),
        "text_size": stored["size"],
        "lacking": [tag for tag in UPOS if tag not in used and stored["size"] >= LEAST_TO_JUDGE],
        "has_rare_words": True,
    }
