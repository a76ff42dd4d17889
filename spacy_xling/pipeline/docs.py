"""Docs to arrays, and trees back into Docs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, MORPH, ORTH, POS, SENT_START
from spacy.attrs import TAG as XPOS
from spacy.parts_of_speech import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..corpus.sentences import FINAL_MARKS, sentence_starts
from ..corpus.tagset import UNIVERSAL
from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array, distinct, starts_of
from ..text.column import Column
from ..text.text import Text
from ..text.trees import find_fault
from ..text.ud import TAG

_ATTRIBUTES = [ORTH, POS, MORPH, SENT_START, HEAD, DEP]
_ORTH, _POS, _MORPH, _SENT_START, _HEAD, _DEP = range(len(_ATTRIBUTES))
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
        attributes = _ATTRIBUTES if arcs else _ATTRIBUTES[:_HEAD]
        arrays = [doc.to_array(attributes) for doc in docs]
        table, doc_starts = np.concatenate(arrays), starts_of([len(array) for array in arrays])
        strings = strings_of(docs)
        forms = column(table[:, _ORTH], strings)
        is_word = ~forms.map(str.isspace, bool)
        words = np.flatnonzero(is_word)
        starts_sentence = _sentence_marks(
            forms, is_word, table[:, _SENT_START].view(int), doc_starts
        )
        if arcs:
            for doc, (start, end) in zip(docs, pairwise(doc_starts.tolist())):
                if _is_partly_parsed(doc, table[start:end, _HEAD], table[start:end, _DEP]):
                    starts_sentence[start:end] = _marks_around_arcs(doc)

        tags = _TAG_OF_POS[table[words, _POS]]
        if not untagged and len(tags) and tags.min() == UNKNOWN:
            raise XlingError(
                f"xling_parser needs a universal POS tag on each word, and "
                f"{forms.values[forms.ids[words[tags.argmin()]]]!r} has none. Set token.pos_, make "
                "the Doc with Doc(vocab, words=..., pos=...), or put a morphologizer before the "
                "parser. `python -m spacy xling build` makes a pipeline that has one."
            )
        sizes = np.bincount(starts_sentence.cumsum()[words])
        feats = column(table[words, _MORPH], strings)
        forms = Column(forms.values, forms.ids[words])
        text = Text(starts=starts_of(sizes[sizes > 0]), forms=forms, tags=tags, feats=feats)
        if arcs:
            text = _with_arcs(text, words, table, strings)
        return cls(text, words, starts_sentence, doc_starts)

    def write(self, docs: Sequence[Doc], parsed: Text) -> None:
        """Set each Doc's heads and relations, in one call: `token.head` is quadratic."""
        positions = np.arange(len(self.starts_sentence))
        root, unspecified, *relations = _intern(docs, ["root", "dep", *parsed.deprels.values])
        heads = self._whitespace_heads() if len(self.words) < len(positions) else positions.copy()
        labels = np.where(heads == positions, root, unspecified)
        heads[self.words] = self.words[parsed.head_positions]
        labels[self.words] = np.array(relations, "u8")[parsed.deprels.ids]
        arcs: Any = np.column_stack([(heads - positions).view("u8"), labels])
        for doc, (start, end) in zip(docs, pairwise(self.doc_starts.tolist())):
            if end > start:
                doc.from_array([HEAD, DEP], arcs[start:end])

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


def _intern(docs: Sequence[Doc], deprels: Sequence[str]) -> Array:
    """The relations' hashes, with their strings put in each Doc's own store."""
    names = ["ROOT" if deprel == "root" else deprel for deprel in deprels]
    for vocab in {doc.vocab for doc in docs}:
        hashes = list(map(vocab.strings.add, names))
    return np.array(hashes, "u8")


def with_lemmas_and_xpos(tokens: Tokens, docs: Sequence[Doc]) -> Text:
    """Only rules read these."""
    table, strings = np.concatenate([doc.to_array([LEMMA, XPOS]) for doc in docs]), strings_of(docs)
    lemmas, xpos = (column(hashes, strings) for hashes in table[tokens.words].T)
    return replace(tokens.text, lemmas=lemmas, xpos=xpos)


def strings_of(docs: Sequence[Doc]) -> StringStore:
    """One store that has the strings of all the Docs."""
    vocabs = {doc.vocab for doc in docs}
    if len(vocabs) == 1:
        return vocabs.pop().strings
    return StringStore(
        {
            s
            for doc in docs
            for t in doc
            for s in (t.text, str(t.morph) or "_", t.dep_, t.lemma_, t.tag_)
        }
    )


def _sentence_marks(forms: Column, is_word: Array, given: Array, doc_starts: Array) -> Array:
    """Whether each token starts a sentence: as given or, in a Doc with none, by punctuation."""
    marks = given == 1
    firsts = doc_starts[:-1][doc_starts[:-1] < doc_starts[1:]]
    marks[firsts] = True
    is_inner = np.ones(len(marks), bool)
    is_inner[firsts] = False
    is_unmarked = ~np.logical_or.reduceat((given != 0) & is_inner, firsts)
    is_unmarked &= np.logical_or.reduceat(is_inner, firsts)
    if is_unmarked.any():
        follows_final = is_inner.copy()
        follows_final[1:] &= forms.map(FINAL_MARKS.issuperset, bool)[:-1]
        to_split = np.logical_or.reduceat(follows_final, firsts) & is_unmarked
        for start in firsts[to_split].tolist():
            end = doc_starts[doc_starts.searchsorted(start, "right")]
            words = start + np.flatnonzero(is_word[start:end])
            starts = sentence_starts([forms.values[form] for form in forms.ids[words].tolist()])
            marks[words[starts[1:]]] = True
    return marks


def _is_partly_parsed(doc: Doc, offsets: Array, deps: Array) -> bool:
    has_arc = (deps != 0) & ((offsets != 0) | (deps == doc.vocab.strings["ROOT"]))
    return bool(offsets.any() or deps.any()) and not has_arc.all()


def _marks_around_arcs(doc: Doc) -> Array:
    """The user's boundaries where they survive, and otherwise those that punctuation shows.

    Setting heads makes spaCy clear the marks in their reach, and start a sentence at the left edge
    of each word that has a label and no head. That misleads while a tree is partial.
    """
    roots = [token for token in doc if token.dep_.lower() == "root"]
    implied = {token.left_edge.i for token in doc if token.dep and token.head.i == token.i}
    flags = doc.to_array(SENT_START).view(int)
    is_cleared = np.full(len(doc), flags.all() and implied == {*np.flatnonzero(flags == 1)})
    for token in doc:
        if token.left_edge.i < token.right_edge.i:
            is_cleared[token.left_edge.i : token.right_edge.i + 1] = True
    marks = flags == 1
    marks[list(implied)] &= ~is_cleared[list(implied)]
    is_open = is_cleared | ((flags == 0) & ~marks[1:].any())
    by_punctuation = sentence_starts([token.text for token in doc])
    marks[by_punctuation] |= is_open[by_punctuation]
    marks[0] = True
    for token in doc:
        marks[min(token.i, token.head.i) + 1 : max(token.i, token.head.i) + 1] = False
    for earlier, root in pairwise(roots):
        marks[root.left_edge.i] |= not marks[earlier.i + 1 : root.i + 1].any()
    return marks


def _with_arcs(text: Text, words: Array, table: Array, strings: StringStore) -> Text:
    deprels = column(table[words, _DEP], strings).rename(
        lambda d: {"": "_", "ROOT": "root"}.get(d, d)
    )
    offsets = table[words, _HEAD].view(int)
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
