"""Invalid CoNLL-U that has only one repair. Each is made and counted."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..text.arrays import Array
from ..text.column import Column
from . import features
from .block import Block
from .fields import NO_SPACE, Field
from .scanning import Scan

Line = tuple[int, bytes]
Note = Callable[[int, str], None]

# A `sent_id` or `text` comment, and its value. The spaces may be no-break ones.
_REQUIRED_COMMENT = re.compile(rb"#[ \t\xc2\xa0]*(sent_id|text)[ \t\xc2\xa0]*=[ \t]*([^\n]*)")


def tidied(conllu: bytes, numbers: Sequence[int], note: Note) -> Iterator[Line]:
    """The lines that remain: for each sentence, its comments, its rows and one blank line."""
    comments: list[Line] = []
    rows: list[Line] = []
    loose: list[Line] = []  # Comments with a blank line, and no words, below them.
    for number, line in zip(numbers, conllu.split(b"\n")):
        if line.startswith(b"#"):
            if rows:
                note(number, "a comment among the words is moved above them")
            comments.append((number, line))
        elif line.strip(b" \t"):
            rows.append((number, _filled(number, line, note)))
        elif rows or comments:
            if _names_sentence(loose) and _names_sentence(comments):
                note(loose[0][0], "a sentence with no words is skipped")
                loose = []
            loose, comments = loose + comments, []
            if rows:
                yield from _trimmed(loose)
                yield from (*rows, (number, b""))
                loose, rows = [], []
    if loose:
        note(loose[0][0], "a sentence with no words is skipped")


def has_untidy_comment(conllu: bytes, scan: Scan) -> bool:
    """Whether a `sent_id` or a `text` is empty, or ends in a space."""
    is_suspect = scan.is_comment & np.isin(scan.data[scan.ends - 1], list(b"= \t"))
    found = (_REQUIRED_COMMENT.match(conllu, start) for start in scan.starts[is_suspect].tolist())
    return any(match and match[2][-1:] != b"=" for match in found)


def _trimmed(comments: list[Line]) -> Iterator[Line]:
    for number, line in comments:
        if not (required := _REQUIRED_COMMENT.match(line)):
            yield number, line
        elif required[2]:
            yield number, line.rstrip(b" \t")


def _names_sentence(comments: list[Line]) -> bool:
    return any(_REQUIRED_COMMENT.match(line) for _, line in comments)


def _filled(number: int, line: bytes, note: Note) -> bytes:
    cells = line.rstrip(b" ").split(b"\t")
    while len(cells) > len(Field) and not cells[-1].strip(b" "):
        cells.pop()
    stripped = [cell.strip(b" ") for cell in cells]
    if len(cells) == len(Field) and stripped[:-1] != cells[:-1]:
        note(number, "spaces around a cell are removed")
    if len(cells) == len(Field) and not all(stripped[Field.LEMMA :]):
        note(number, "an empty cell is written as _")
        stripped[Field.LEMMA :] = [cell or b"_" for cell in stripped[Field.LEMMA :]]
    return b"\t".join(stripped)


def mend_features(block: Block) -> None:
    given = block[Field.FEATS]
    is_foreign = given.map(lambda cell: bool(features.split(cell)[1]), bool)
    block.note(is_foreign, "FEATS has an entry that is not as in Case=Acc, which is not used")
    is_mended = given.map(lambda cell: _mended(cell) != cell, bool)
    if is_mended.any():
        block.note(is_mended, "FEATS is written in UD's order, and without spaces")
        block[Field.FEATS] = given.rename(_mended)


def _mended(feats: str) -> str:
    in_order, others = features.split(feats)
    return feats if others else in_order


def note_decomposed(block: Block) -> None:
    is_composed = block[Field.FORM].map(lambda form: unicodedata.is_normalized("NFC", form), bool)
    block.note(~is_composed, "the word is kept as it is, but UD asks for composed accents (NFC)")


def complete_comments(block: Block, scan: Scan, first_id: int | None) -> None:
    """Find the sentences' IDs, and add the `sent_id` and `text` comments that are missing."""
    has_id, has_text = np.zeros((2, block.sentence_count), bool)
    comments = np.flatnonzero(scan.is_comment)
    places = zip(*(array.tolist() for array in (comments, scan.starts[comments])))
    with_id, with_text = [], []
    for line, start in places:
        if comment := _REQUIRED_COMMENT.match(block.data, start):
            if comment[1] == b"text":
                with_text.append(line)
            else:
                with_id.append(line)
                block.given_ids.append((comment[2], block.numbers[line]))
    has_id[scan.sentences[with_id]] = has_text[scan.sentences[with_text]] = True

    for sentence in _lacking(block, has_id, "sent_id"):
        name = (
            first_id + sentence if first_id else f"line{block.line_number(block.starts[sentence])}"
        )
        block.add_comment(sentence, "sent_id", str(name))
    if sentences := _lacking(block, has_text, "text"):
        pieces, starts = _spaced_tokens(block), block.starts.tolist()
        for sentence in sentences:
            text = "".join(pieces[starts[sentence] : starts[sentence + 1]])
            block.add_comment(sentence, "text", text.rstrip(" "))


def _lacking(block: Block, has_comment: Array, name: str) -> list[int]:
    sentences = np.flatnonzero(~has_comment)
    if len(sentences):
        place = block.place(block.starts[sentences[0]])
        block.notes.add(place, f"a missing `# {name}` is added", len(sentences))
    return sentences.tolist()


def _spaced_tokens(block: Block) -> list[str]:
    """What each word adds to the text. A multiword token's first word stands for it."""
    is_joined = block[Field.MISC].map(lambda misc: NO_SPACE in misc.split("|"))
    pieces = block[Field.FORM].combine(Column([" ", ""], is_joined), str.__add__).tolist()
    for words, form, misc in block.multiword_tokens():
        spaced = form if NO_SPACE in misc.split("|") else form + " "
        pieces[words.start : words.stop] = [spaced, *[""] * (len(words) - 1)]
    return pieces
