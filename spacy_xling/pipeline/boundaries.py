"""Sentence boundaries by rule. They are written as one array: spaCy's setter scans the Doc."""

import numpy as np
from spacy import symbols
from spacy.attrs import IS_SPACE, ORTH, POS, SENT_START
from spacy.tokens import Doc

from ..corpus.sentences import sentence_starts
from ..text.arrays import Array
from .docs import column

STARTS, OPEN, CONTINUES = 1, 0, -1
LONGEST_TITLE = 2  # Letters, as in Dr.


def around_whitespace(doc: Doc) -> Doc:
    """A blank line ends a sentence, and whitespace is tagged SPACE and starts none."""
    spaces = np.flatnonzero(doc.to_array(IS_SPACE))
    if not len(spaces):
        return doc
    tags = doc.to_array(POS)
    tags[spaces] = np.where(tags[spaces], tags[spaces], symbols.SPACE)
    doc.from_array([POS], tags)
    marks = _marks(doc)
    marks[spaces] = np.where(marks[spaces] == STARTS, STARTS, CONTINUES)
    marks[1:][line_breaks(doc)[:-1] > 1] = STARTS
    if spaces[0] == 0:
        marks[1:2] = CONTINUES
    return _mark(doc, marks)


def at_punctuation(doc: Doc, *, warily: bool = False) -> Doc:
    """Decide the open boundaries. `warily` passes over what looks like an abbreviation."""
    forms = column(doc.to_array(ORTH), doc.vocab.strings)
    words = np.flatnonzero(~forms.map(str.isspace, bool))
    written = forms[words].tolist()
    starts = sentence_starts(written)[1:]
    if warily and any(written[start][0].isupper() for start in starts):
        starts = [start for start in starts if not _goes_on(written, start)]
    found, marks = np.full(len(words), CONTINUES), _marks(doc)
    found[starts] = STARTS
    marks[words] = np.where(marks[words] == OPEN, found, marks[words])
    return _mark(doc, marks)


def at_lines(doc: Doc) -> Doc:
    """Each line is one sentence."""
    marks = np.full(len(doc), CONTINUES)
    marks[:1] = marks[1:][line_breaks(doc)[:-1] > 0] = STARTS
    return _mark(doc, marks)


def line_breaks(doc: Doc) -> Array:
    """How many each token holds."""
    spaces = np.flatnonzero(doc.to_array(IS_SPACE))
    counts = np.zeros(len(doc), int)
    found = column(doc.to_array(ORTH)[spaces], doc.vocab.strings)
    counts[spaces] = found.map(lambda space: space.count("\n"))
    return counts


def _goes_on(forms: list[str], start: int) -> bool:
    """In text that has capitals, a sentence starts with one, and not after a title or initial."""
    before = forms[start - 2] if start > 1 and forms[start - 1] == "." else ""
    return forms[start][0].islower() or (before.istitle() and len(before) <= LONGEST_TITLE)


def _marks(doc: Doc) -> Array:
    return doc.to_array(SENT_START).view(int)


def _mark(doc: Doc, marks: Array) -> Doc:
    """A tree has decided the boundaries already."""
    if not len(doc) or doc.has_annotation("DEP"):
        return doc
    return doc.from_array([SENT_START], marks.view("u8"))
