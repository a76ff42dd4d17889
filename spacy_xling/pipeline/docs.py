"""Docs to arrays, and trees back into Docs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, MORPH, ORTH, POS, SENT_START
from spacy.parts_of_speech import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..corpus.sentences import is_final, sentence_starts
from ..corpus.tagset import UNIVERSAL
from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array, distinct, starts_of
from ..text.column import Column
from ..text.text import Text
from ..text.trees import find_fault
from ..text.ud import TAG

_TAG_OF_POS = np.full(max(IDS.values()) + 1, TAG["X"])
_TAG_OF_POS[0] = UNKNOWN
for _name in IDS.keys() & UNIVERSAL.keys():
    _TAG_OF_POS[IDS[_name]] = TAG[UNIVERSAL[_name]]


def column(hashes: Array, strings: StringStore) -> Column:
    keys, ids = distinct(hashes.astype(int))
    return Column(list(map(strings.__getitem__, keys.view("u8").tolist())), ids)


@dataclass
class Tokens:
    """The tokens of some Docs, end to end. Whitespace tokens are hidden from `text`."""

    text: Text
    words: Array  # The token behind each word of the text.
    starts_sentence: Array  # For each token.
    doc_starts: Array

    @classmethod
    def read(cls, docs: Sequence[Doc], *, arcs: bool = False, untagged: bool = False) -> "Tokens":
        """With `arcs`, the text has whatever heads and labels the Docs have.

        A word with no tag is an error, unless `untagged` allows it.
        """
        attributes = [ORTH, POS, MORPH, SENT_START, *([HEAD, DEP] if arcs else [])]
        arrays = [doc.to_array(attributes) for doc in docs]
        table, doc_starts = np.concatenate(arrays), starts_of([len(array) for array in arrays])
        strings = strings_of(docs)
        forms = column(table[:, 0], strings)
        is_word = ~forms.map(str.isspace, bool)
        words = np.flatnonzero(is_word)
        starts_sentence = _sentence_marks(forms, is_word, table[:, 3].view(int), doc_starts)
        if arcs:
            for doc, start in zip(docs, doc_starts.tolist()):
                if 0 < np.count_nonzero(table[start : start + len(doc), 5]) < len(doc):
                    starts_sentence[start : start + len(doc)] = _marks_around_arcs(doc)

        tags = _TAG_OF_POS[table[words, 1]]
        if not untagged and len(tags) and tags.min() == UNKNOWN:
            raise XlingError(
                f"xling_parser needs a universal POS tag on each word, and "
                f"{forms.values[forms.ids[words[tags.argmin()]]]!r} has none. Set token.pos_, make "
                "the Doc with Doc(vocab, words=..., pos=...), or put a morphologizer before the "
                "parser. `python -m spacy xling build` makes a pipeline that has one."
            )
        sizes = np.bincount(starts_sentence.cumsum()[words])
        feats = column(table[words, 2], strings)
        forms = Column(forms.values, forms.ids[words])
        text = Text(starts=starts_of(sizes[sizes > 0]), forms=forms, tags=tags, feats=feats)
        if arcs:
            text = _with_arcs(text, words, table, strings)
        return cls(text, words, starts_sentence, doc_starts)

    def write(self, docs: Sequence[Doc], parsed: Text) -> None:
        positions = np.arange(len(self.starts_sentence))
        heads, labels = positions.copy(), np.empty(len(positions), "u8")
        used, ids = distinct(parsed.deprels.ids)
        names = [parsed.deprels.values[label] for label in used.tolist()]
        for vocab in {doc.vocab for doc in docs}:
            hashes = [
                vocab.strings.add("ROOT" if n == "root" else n) for n in (*names, "root", "dep")
            ]
        known = np.array(hashes, "u8")
        if len(self.words) < len(positions):
            heads = self._whitespace_heads()
            labels = np.where(heads == positions, known[-2], known[-1])
        heads[self.words], labels[self.words] = self.words[parsed.head_positions], known[ids]
        table: Any = np.array([(heads - positions).view("u8"), labels]).T
        for doc, (start, end) in zip(docs, pairwise(self.doc_starts.tolist())):
            if end > start:
                doc.from_array([HEAD, DEP], table[start:end])

    def _whitespace_heads(self) -> Array:
        """The word before, else the one after, else the first token: all within the sentence."""
        sentence = self.starts_sentence.cumsum() - 1
        heads = np.flatnonzero(self.starts_sentence)[sentence]
        if len(self.words):
            following = self.words.searchsorted(np.arange(len(heads)))
            for nearest in (following, following - 1):
                word = self.words.take(nearest, mode="clip")
                heads = np.where(sentence[word] == sentence, word, heads)
        return heads


def strings_of(docs: Sequence[Doc]) -> StringStore:
    """One store that has the strings of all the Docs."""
    vocabs = {doc.vocab for doc in docs}
    if len(vocabs) == 1:
        return vocabs.pop().strings
    return StringStore(
        {s for doc in docs for t in doc for s in (t.text, str(t.morph) or "_", t.dep_)}
    )


def _sentence_marks(forms: Column, is_word: Array, given: Array, doc_starts: Array) -> Array:
    """Whether each token starts a sentence: as given or, in a Doc with none, by punctuation."""
    marks = given == 1
    firsts = doc_starts[:-1][doc_starts[:-1] < doc_starts[1:]]
    marks[firsts] = True
    is_inner = np.ones(len(marks), bool)
    is_inner[firsts] = False
    is_marked = np.logical_or.reduceat((given != 0) & is_inner, firsts)
    if not is_marked.all():
        follows_final = is_inner.copy()
        follows_final[1:] &= forms.map(is_final, bool)[:-1]
        to_split = np.logical_or.reduceat(follows_final, firsts) & ~is_marked
        for start in firsts[to_split].tolist():
            end = doc_starts[doc_starts.searchsorted(start, "right")]
            words = start + np.flatnonzero(is_word[start:end])
            starts = sentence_starts([forms.values[form] for form in forms.ids[words].tolist()])
            marks[words[starts[1:]]] = True
    return marks


def _marks_around_arcs(doc: Doc) -> Array:
    """spaCy starts a sentence at each root's left edge, which misleads while a tree is partial."""
    roots = [token for token in doc if token.dep_.lower() == "root"]
    implied = {token.left_edge.i for token in doc if token.dep and token.head.i == token.i}
    given = {token.i for token in doc[1:] if token.is_sent_start} - implied
    marks = np.zeros(len(doc), bool)
    marks[[0, *(given or sentence_starts([token.text for token in doc]))]] = True
    for token in doc:
        marks[min(token.i, token.head.i) + 1 : max(token.i, token.head.i) + 1] = False
    for earlier, root in pairwise(roots):
        marks[root.left_edge.i] |= not marks[earlier.i + 1 : root.i + 1].any()
    return marks


def _with_arcs(text: Text, words: Array, table: Array, strings: StringStore) -> Text:
    deprels = column(table[words, 5], strings).rename(lambda d: {"": "_", "ROOT": "root"}.get(d, d))
    offsets = table[words, 4].view(int)
    positions = words.searchsorted(words + offsets)
    heads = positions - np.repeat(text.starts[:-1], text.lengths) + 1
    is_inside = (heads > 0) & (heads <= np.repeat(text.lengths, text.lengths))
    is_known = (offsets != 0) & is_inside & (words.take(positions, mode="clip") == words + offsets)
    heads = np.where(is_known, heads, UNKNOWN)
    heads[(offsets == 0) & deprels.map("root".__eq__, bool)] = 0
    word, problem = find_fault(heads, text.starts, complete=False, one_root=True)
    if problem:
        raise XlingError(f"The token {text.forms.tolist()[word]!r} {problem}")
    return replace(text, heads=heads, deprels=deprels)
