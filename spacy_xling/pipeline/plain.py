"""Files of plain text to chunks of CoNLL-U, through a pipeline or by general rules."""

import logging
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, pairwise
from pathlib import Path

import numpy as np
import spacy
from spacy.attrs import IS_SPACE, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus import files
from ..corpus.chunks import Chunk, compose
from ..corpus.sentences import FINAL_MARKS
from ..corpus.words import Sentence, Word
from ..errors import XlingError
from . import boundaries, multiword, tokenizer
from .docs import column

log = logging.getLogger(__name__)

Line = tuple[int, str]  # Its number, and its text.
Passage = tuple[int, str]  # Whole paragraphs, after the number of their first line.
PASSAGE = 200_000  # Characters. A longer paragraph is cut at a line's end.
LONGEST_LINE = 800_000  # With a passage before it, it stays within spaCy's limit.
SAMPLE = 300  # Lines that show how a file is laid out.
RARELY = 0.1  # Of the lines.
LONGEST_SEGMENT = {"W": 6, "N": 10}  # Letters in a word, by their East Asian width.


def read(
    nlp: Language | None, paths: Iterable[Path], encoding: str | None, lines: bool = False
) -> Iterator[Chunk]:
    """With no pipeline, the tags stay blank. With `lines`, each line is one sentence."""
    nlp, ids = nlp or _general_rules(), count(1)
    for path in paths:
        origin, numbered = files.name_of(path), files.read_lines(path, encoding)
        sample = list(islice(numbered, SAMPLE))
        texts = [text.strip() for _, text in sample]
        _check_segmented(texts, origin)
        if not lines:
            _check_punctuated(texts, origin)
        yield from chunks(nlp, _passages(chain(sample, numbered), origin), origin, ids, lines)


def chunks(
    nlp: Language, passages: Iterable[Passage], origin: str, ids: Iterator[int], lines: bool = False
) -> Iterator[Chunk]:
    """`nlp` must lack `xling_joiner`, since CoNLL-U needs the words."""

    def analysed(text: str) -> Doc:
        doc = nlp.make_doc(unicodedata.normalize("NFC", text))
        doc = nlp(boundaries.at_lines(doc) if lines else doc)
        is_open = not doc.to_array(SENT_START).all()
        return boundaries.at_punctuation(doc, warily=True) if is_open else doc

    sentences = (_sentences(analysed(text), first) for first, text in passages)
    return compose(chain.from_iterable(sentences), origin, ids)


def _general_rules() -> Language:
    nlp = spacy.blank("xx")
    nlp.tokenizer = tokenizer.learn(nlp, [])
    nlp.add_pipe("xling_whitespace")
    return nlp


def _passages(lines: Iterable[Line], origin: str) -> Iterator[Passage]:
    passage: list[str] = []
    size, first = 0, 1
    for number, line in lines:
        if len(line) >= LONGEST_LINE:
            problem = f"the line is over {LONGEST_LINE:,} characters. Break it between sentences."
            raise XlingError.at(origin, number, problem)
        passage.append(line.strip())
        size += len(line) + 1
        if size >= (PASSAGE if passage[-1] else PASSAGE // 10):
            yield first, "\n".join(passage)
            passage, size, first = [], 0, number + 1
    yield first, "\n".join(passage)


def _check_segmented(lines: Sequence[str], origin: str) -> None:
    chunks = " ".join(lines)[: PASSAGE // 10].split()
    if not tokenizer.is_unspaced(chunks):
        return
    words = [letters for chunk in chunks if (letters := "".join(filter(str.isalpha, chunk)))]
    limits = (LONGEST_SEGMENT.get(unicodedata.east_asian_width(word[0]), 10) for word in words)
    too_long = sum(len(word) for word, limit in zip(words, limits) if len(word) > limit)
    if 2 * too_long > sum(map(len, words)):
        raise XlingError(
            f"{origin} has no spaces between its words. Segment it first, with a tool for its "
            "language, and put a space between each two words."
        )


def _check_punctuated(lines: Sequence[str], origin: str) -> None:
    """Lines that would run together may be sentences, or only wrapped."""
    joined = [line for line, following in pairwise(lines) if line and following]
    ended = sum(unicodedata.category(line[-1])[0] == "P" for line in lines if line)
    if len(joined) < 2 or ended > RARELY * len(joined):
        return
    problem = f"{origin}: almost no line ends in punctuation"
    remedy = "If each line is one sentence, add --lines."
    if sum(not FINAL_MARKS.isdisjoint(line) for line in joined) <= RARELY * len(joined):
        raise XlingError(f"{problem}. {remedy} If not, put a blank line between sentences.")
    log.warning("%s, so its lines are joined. %s", problem, remedy)


def _sentences(words: Doc, first_line: int) -> Iterator[Sentence]:
    doc, starts = multiword.source_of(words)
    strings, table = doc.vocab.strings, words.to_array([ORTH, POS, LEMMA, TAG, MORPH])
    lines = first_line + boundaries.line_breaks(words).cumsum()
    found = list(map(Word, lines.tolist(), *(column(cells, strings).tolist() for cells in table.T)))

    tokens = [found[start] for start in starts[:-1].tolist()]
    for token in np.flatnonzero(np.diff(starts) > 1).tolist():
        parts = found[starts[token] : starts[token + 1]]
        tokens[token] = Word(parts[0].line, doc[token].text, parts=parts)
    is_space, is_spaced = doc.to_array([IS_SPACE, SPACY]).T.astype(bool)
    for token in np.flatnonzero(~(is_spaced[:-1] | is_space[1:])).tolist():
        tokens[token].space_after = False

    shown = np.flatnonzero(~is_space)
    sentence = (words.to_array(SENT_START)[starts[:-1]] == boundaries.STARTS).cumsum()[shown]
    tokens = [tokens[token] for token in shown.tolist()]
    bounds = [*np.flatnonzero(np.diff(sentence, prepend=-1)).tolist(), len(tokens)]
    return (Sentence(tokens[start:end]) for start, end in pairwise(bounds))
