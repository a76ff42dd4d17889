"""Multiword tokens. The splitter swaps a Doc of tokens for one of words, and `join` swaps back.

So the components between the two work on words without knowing it, and `doc.text` stays the input.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy import symbols, util
from spacy.attrs import DEP, HEAD, IDX, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from .. import storage
from ..tagger.segmenting import Expander
from ..text.arrays import Array, starts_of
from . import extensions
from .docs import column
from .visible import Visible

JOINER = "xling_joiner"  # The name of `join` as a component.
KIND, FILE_NAME = "splitter", "model"
CONTENT_TAGS = [symbols.VERB, symbols.NOUN, symbols.PROPN, symbols.ADJ, symbols.NUM, symbols.ADV]


class Source(NamedTuple):
    """The Doc behind a Doc of words. Token i has the words from starts[i] to starts[i + 1]."""

    doc: Doc
    starts: Array


_SOURCES: WeakKeyDictionary[Doc, Source] = WeakKeyDictionary()


def source_of(words: Doc) -> Source:
    return _SOURCES.get(words) or Source(words, np.arange(len(words) + 1))


class Splitter:
    """The `xling_splitter` component. A Doc that comes with tags or arcs is words already."""

    def __init__(self) -> None:
        self.expander: Expander | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in util.minibatch(stream, batch_size):
            visible = Visible.read(docs)
            found = self.expander(visible.runs) if self.expander else {}
            words = list(found.values())
            tokens = visible.positions[list(found)]
            bounds = pairwise(tokens.searchsorted(visible.doc_starts).tolist())
            for doc, start, (first, last) in zip(docs, visible.doc_starts.tolist(), bounds):
                if first == last or _is_annotated(doc):
                    yield doc
                else:
                    places = (tokens[first:last] - start).tolist()
                    yield _split(doc, dict(zip(places, words[first:last])))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.pack(KIND, self.expander.pack()) if self.expander else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Splitter":
        return self._unpack(data, "The splitter's data")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_bytes(Path(path) / FILE_NAME, self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Splitter":
        return self._unpack((Path(path) / FILE_NAME).read_bytes(), Path(path) / FILE_NAME)

    def _unpack(self, data: bytes, origin: object) -> "Splitter":
        self.expander = storage.unpack(KIND, data, origin, Expander.unpack)
        return self


def _is_annotated(doc: Doc) -> bool:
    table = doc.to_array([POS, TAG, MORPH, LEMMA, DEP])
    return bool(table[table[:, 0] != symbols.SPACE].any())


def _split(doc: Doc, words_at: Mapping[int, Sequence[str]]) -> Doc:
    table = doc.to_array([ORTH, SPACY, SENT_START, POS])
    sizes = np.ones(len(doc), int)
    sizes[list(words_at)] = list(map(len, words_at.values()))
    starts = starts_of(sizes)
    forms: list[Any] = table[:, 0].repeat(sizes).tolist()
    for first, found in zip(starts[list(words_at)].tolist(), words_at.values()):
        forms[first : first + len(found)] = found
    spaces = np.ones(len(forms), bool)
    spaces[starts[1:] - 1] = table[:, 1]
    marks = np.zeros((len(forms), 2), "u8")
    marks.view(int)[:, 0] = -1 if table[1:, 2].any() else 0
    marks[starts[:-1]] = table[:, 2:]
    words = Doc(doc.vocab, forms, spaces.tolist()).from_array([SENT_START, POS], marks)
    _SOURCES[words] = Source(doc, starts)
    return words


def join(words: Doc) -> Doc:
    """Give each token what its head word has, and all its words as `token._.words`."""
    if words not in _SOURCES:
        return words
    doc, starts = _SOURCES.pop(words)
    table = words.to_array([ORTH, LEMMA, POS, TAG, MORPH, DEP, HEAD])
    owners = np.arange(len(doc)).repeat(np.diff(starts))
    heads = np.arange(len(words)) + table[:, -1].view(int)
    table[:, -1] = (owners[heads] - owners).view("u8")
    # The word nearest to the root, which keeps the tokens a tree; among equals, a content word.
    is_content = (table[:, 2:3] == np.array(CONTENT_TAGS, "u8")).any(axis=1)
    leading = np.lexsort((~is_content, _depths(heads), owners))[starts[:-1]]

    names = [LEMMA, POS, TAG, MORPH, *([DEP, HEAD] if table[:, 5].any() else [])]
    doc.from_array(names, table[leading, 1 : len(names) + 1])
    if words.tensor.size:
        doc.tensor = words.tensor[leading]
    offsets = doc.to_array(IDX)
    _keep_words(doc, table, starts, offsets)
    if words.user_data:
        _move_extensions(
            words, doc, dict(zip(words.to_array(IDX)[leading].tolist(), offsets.tolist()))
        )
    return doc


def _depths(heads: Array) -> Array:
    """Steps from each word to its root. Each round doubles how far `heads` reach."""
    depths = (heads != np.arange(len(heads))).astype(int)
    for _ in range(len(heads).bit_length()):
        depths, heads = depths + depths[heads], heads[heads]
    return depths


def _keep_words(doc: Doc, table: Array, starts: Array, offsets: Array) -> None:
    sizes = np.diff(starts)
    inner = table[(sizes > 1).repeat(sizes)]
    cells = column(inner[:, :-1].ravel(), doc.vocab.strings)
    strings = np.array(["" if cell == "_" else cell for cell in cells.values], object)[cells.ids]
    rows = list(zip(*strings.reshape(len(inner), -1).T.tolist(), inner[:, -1].view(int).tolist()))
    bounds = pairwise(starts_of(sizes[sizes > 1]).tolist())
    for offset, (first, last) in zip(offsets[sizes > 1].tolist(), bounds):
        doc.user_data[extensions.key(extensions.WORDS, offset)] = rows[first:last]


def _move_extensions(words: Doc, doc: Doc, new_offsets: Mapping[int, int]) -> None:
    """Those of the Doc, and those of the words that lead their tokens."""
    data: dict[Any, Any] = words.user_data
    for key, value in data.items():
        match key:
            case ("._.", name, int(offset), None) if offset in new_offsets:
                doc.user_data[extensions.key(name, new_offsets[offset])] = value
            case ("._.", _, None, None):
                doc.user_data[key] = value
