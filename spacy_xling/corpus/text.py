"""Tagged sentences as arrays: what the vectors and the parser work on."""

import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import Any

import numpy as np

from ..compiled import kernel

Array = np.ndarray[Any, Any]

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
TAG = {name: index for index, name in enumerate(UPOS)}
RELATIONS = (  # UD's, without root.
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "vocative", "xcomp"),
)
UNKNOWN = -1  # A head or label that nobody has decided.


def normalise(form: str) -> str:
    """The word behind a spelling."""
    return unicodedata.normalize("NFC", form.lower())


def universal(deprel: str) -> str:
    """A relation without its subtype."""
    return deprel.partition(":")[0]


@kernel
def distinct(keys: Array) -> tuple[Array, Array]:
    """The integers in order of appearance, and where each key is among them. Hashes, not sorts."""
    size = 4
    while size < 2 * len(keys):
        size *= 2
    slots, values, ids = np.full(size, -1, np.int32), np.empty_like(keys), np.empty_like(keys)
    count = 0
    for index, key in enumerate(keys):
        slot = (key * 0x2545F4914F6CDD1D >> 32) & (size - 1)
        while slots[slot] >= 0 and values[slots[slot]] != key:
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], values[count] = count, key
            count += 1
        ids[index] = slots[slot]
    return values[:count], ids


def starts_of(lengths: Sequence[int] | Array) -> Array:
    """Where each of these consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = lengths
    return starts.cumsum()


def spans(starts: Array, size: int) -> Iterator[tuple[int, int]]:
    """Cut sentences into consecutive ranges of about `size` words."""
    first, count = 0, len(starts) - 1
    while first < count:
        last = min(int(starts.searchsorted(starts[first] + size)), count)
        yield first, last
        first = last


def select(starts: Array, sentences: Array) -> tuple[Array, Array]:
    """The positions of the words of these sentences, and the starts of the selection."""
    lengths = starts[sentences + 1] - starts[sentences]
    chosen = starts_of(lengths)
    return np.repeat(starts[sentences] - chosen[:-1], lengths) + np.arange(chosen[-1]), chosen


@dataclass(frozen=True)
class Column:
    """A string for each word, with each distinct string stored, and worked on, once."""

    values: list[str]
    ids: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Column":
        index = {value: number for number, value in enumerate(dict.fromkeys(strings))}
        return cls(list(index), np.fromiter(map(index.__getitem__, strings), int, len(strings)))

    @classmethod
    def blank(cls, length: int) -> "Column":
        return cls(["_"], np.zeros(length, int))

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        merged = cls.of([value for column in columns for value in column.values])
        offsets = starts_of([len(column.values) for column in columns])
        ids = [column.ids + offset for column, offset in zip(columns, offsets)]
        return cls(merged.values, merged.ids[np.concatenate(ids)])

    def __getitem__(self, positions: Array) -> "Column":
        used, ids = distinct(self.ids[positions])
        return Column([self.values[index] for index in used.tolist()], ids)

    def map(self, function: Callable[[str], Any], dtype: Any = int) -> Array:
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.ids]

    def rename(self, function: Callable[[str], str]) -> "Column":
        renamed = Column.of([function(value) for value in self.values])
        return Column(renamed.values, renamed.ids[self.ids])

    def combine(self, other: "Column", function: Callable[[str, str], str]) -> "Column":
        used, ids = distinct(self.ids * len(other.values) + other.ids)
        pairs = (divmod(pair, len(other.values)) for pair in used.tolist())
        return Column([function(self.values[one], other.values[two]) for one, two in pairs], ids)

    def paired(self, tags: Array) -> tuple[list[str], list[int], Array]:
        """The distinct pairs of a string and a tag, as two lists, and the pair at each position."""
        used, ids = distinct(self.ids * len(UPOS) + tags)
        strings, tags = np.divmod(used, len(UPOS))
        return list(map(self.values.__getitem__, strings.tolist())), tags.tolist(), ids

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.ids].tolist()


@dataclass(frozen=True)
class Text:
    """Sentences laid end to end: sentence i is the words from `starts[i]` to `starts[i + 1]`.

    Tags index UPOS. Heads count from 1 within the sentence, as in CoNLL-U; 0 is the root.
    """

    forms: Column
    tags: Array
    feats: Column
    heads: Array
    deprels: Column
    starts: Array

    @classmethod
    def tagged(cls, forms: Column, tags: Array, feats: Column, starts: Array) -> "Text":
        return cls(forms, tags, feats, np.full(len(tags), UNKNOWN), Column.blank(len(tags)), starts)

    @classmethod
    def join(cls, texts: Sequence["Text"]) -> "Text":
        if not texts:
            return cls.tagged(Column.of([]), np.zeros(0, int), Column.of([]), starts_of([]))
        return cls(
            Column.join([text.forms for text in texts]),
            np.concatenate([text.tags for text in texts]),
            Column.join([text.feats for text in texts]),
            np.concatenate([text.heads for text in texts]),
            Column.join([text.deprels for text in texts]),
            starts_of(np.concatenate([text.lengths for text in texts])),
        )

    def __len__(self) -> int:
        return len(self.tags)

    @property
    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    @property
    def bounds(self) -> Iterator[tuple[int, int]]:
        return pairwise(self.starts.tolist())

    @property
    def head_positions(self) -> Array:
        """Each head as a position in the whole text. A root is its own head."""
        offsets = self.starts[:-1].repeat(self.lengths)
        return np.where(self.heads > 0, offsets + self.heads - 1, np.arange(len(self)))

    @cached_property
    def words(self) -> Column:
        return self.forms.rename(normalise)

    @cached_property
    def types(self) -> tuple[list[tuple[str, int]], Array]:
        """The distinct (word, tag) pairs, and the pair at each position."""
        words, tags, ids = self.words.paired(self.tags)
        return list(zip(words, tags)), ids

    def keep(self, positions: Array, starts: Array) -> "Text":
        """These words, in this order. Heads are not renumbered."""
        columns = (self.forms, self.tags, self.feats, self.heads, self.deprels)
        forms, tags, feats, heads, deprels = (column[positions] for column in columns)
        return Text(forms, tags, feats, heads, deprels, starts)  # type: ignore[arg-type]

    def take(self, sentences: Sequence[int] | Array) -> "Text":
        return self.keep(*select(self.starts, np.asarray(sentences, int)))

    def spread(self, count: int) -> "Text":
        """Up to `count` sentences, evenly spaced."""
        count = min(count, self.sentence_count)
        return self.take(np.arange(count) * self.sentence_count // max(count, 1))

    def pieces(self, size: int) -> Iterator["Text"]:
        """Consecutive runs of whole sentences, of about `size` words each."""
        return (self.take(np.arange(*span)) for span in spans(self.starts, size))

    def fingerprints(self) -> list[str]:
        """A short name for each sentence, the same wherever its words are."""
        words = self.words.tolist()
        sentences = ("\t".join(words[start:end]).encode() for start, end in self.bounds)
        return [blake2b(sentence, digest_size=8).hexdigest() for sentence in sentences]

    def without(self, fingerprints: Container[str]) -> "Text":
        return self.take(np.flatnonzero([key not in fingerprints for key in self.fingerprints()]))

    def without_trees(self) -> "Text":
        return Text.tagged(self.forms, self.tags, self.feats, self.starts)

    def without_feats(self) -> "Text":
        return replace(self, feats=Column.blank(len(self)))
