"""Every corpus becomes chunks of CoNLL-U, which are cheap to send to a worker and read there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array, starts_of
from ..text.ud import TAG
from . import repairs, splicing
from .block import Block
from .fields import Field
from .notes import Notes
from .scanning import Rows, Scan
from .tagset import UNIVERSAL
from .words import Sentence

LONGEST_SENTENCE = 100_000  # Words.
LARGEST_SENTENCE = 1 << 25  # Bytes of CoNLL-U.
CHUNK_LINES = 20_000
TOO_LONG = f"the sentence is over {LONGEST_SENTENCE:,} words. Mark where its sentences end."

_RANGE, _EMPTY_NODE, _NO_ID = 0, -1, -2  # In place of a word's number.


@dataclass(frozen=True)
class Chunk:
    origin: str
    conllu: bytes
    numbers: Sequence[int]  # Where each line comes from in the origin.
    converted: bool = False  # From another format, by `compose`.
    first_id: int | None = None  # Its sentences may be numbered from here, if they have no IDs.

    def read(self) -> Block:
        """Check it, and make the repairs that leave no doubt. The tags are not yet mapped."""
        chunk, scan, notes = self, Scan(self.conllu), Notes()
        if not scan.is_tidy() or repairs.has_untidy_comment(self.conllu, scan):
            chunk = self._tidied(notes)
            scan = Scan(chunk.conllu)
        block = chunk._block(scan)
        block.notes = notes
        if not self.converted:
            repairs.mend_features(block)
            repairs.note_decomposed(block)
            repairs.complete_comments(block, scan, self.first_id)
        return block

    def _tidied(self, notes: Notes) -> "Chunk":
        def note(number: int, message: str) -> None:
            notes.add(f"{self.origin}, line {number}", message)

        kept = list(repairs.tidied(self.conllu, self.numbers, note))
        conllu = b"".join(line + b"\n" for _, line in kept)
        return replace(self, conllu=conllu, numbers=[number for number, _ in kept])

    def _block(self, scan: Scan) -> Block:
        self._check_cell_counts(scan)
        rows = scan.rows()
        ids = splicing.read(self.conllu, rows.cells(Field.ID)).map(_word_number)
        is_word = (ids != _RANGE) & (ids != _EMPTY_NODE)
        words, ranges = (rows if is_word.all() else rows[is_word]), rows[ids == _RANGE]

        sentence_count = int(scan.is_blank.sum())
        lengths = np.bincount(scan.sentences[words.lines], minlength=sentence_count)
        first_rows = rows.lines[scan.sentences[rows.lines].searchsorted(np.arange(sentence_count))]
        self._refuse(first_rows[lengths == 0], "the sentence has no word with the ID 1. Add one.")
        starts = starts_of(lengths)
        self._check_words(words, ids[is_word], starts)
        place = (self.origin, self.conllu, self.numbers)
        return Block(*place, words, ranges, starts, scan.starts[first_rows], self.converted)

    def _check_cell_counts(self, scan: Scan) -> None:
        wrong = np.flatnonzero(scan.is_row & (scan.cell_counts != len(Field)))
        if len(wrong):
            problem = f"CoNLL-U has 10 columns, but this line has {scan.cell_counts[wrong[0]]}. "
            self._refuse(wrong, problem + "Put one tab between two, and _ in empty ones.")

    def _check_words(self, words: Rows, ids: Array, starts: Array) -> None:
        expected = np.arange(len(words)) - starts[:-1].repeat(np.diff(starts)) + 1
        if len(wrong := np.flatnonzero(ids != expected)):
            is_restart = ids[wrong[0]] == 1
            remedy = "Put a blank line between sentences" if is_restart else "Renumber the words"
            self._refuse(words.lines[wrong], f"expected ID {expected[wrong[0]]}. {remedy}.")
        self._refuse(words.lines[ids > LONGEST_SENTENCE], TOO_LONG)
        forms = words.cells(Field.FORM)
        self._refuse(words.lines[forms.first == forms.last], "FORM is empty. Fill in the word.")

    def _refuse(self, lines: Array, problem: str) -> None:
        """Stop at the first of these lines, if there is one."""
        if len(lines):
            raise XlingError.at(self.origin, self.numbers[lines[0]], problem)


def _word_number(cell: str) -> int:
    if re.fullmatch("[1-9][0-9]{0,8}", cell):
        return int(cell)
    if re.fullmatch("[0-9]{1,9}-[0-9]{1,9}", cell):
        return _RANGE
    return _EMPTY_NODE if re.fullmatch(r"[0-9]+\.[0-9]+", cell) else _NO_ID


def block_of(conllu: bytes) -> Block:
    """CoNLL-U that we wrote, which needs no tag map."""
    block = Chunk("the output", conllu, range(1, conllu.count(b"\n") + 1)).read()
    block.tags = block[Field.UPOS].map(lambda tag: TAG.get(UNIVERSAL.get(tag.upper(), ""), UNKNOWN))
    return block


def cut(runs: Iterable[tuple[int, str]], origin: str) -> Iterator[Chunk]:
    """Cut a CoNLL-U file between sentences."""
    pending, first = b"", 1
    for _, text in runs:
        pending += text.encode()
        if b"\n\n" not in pending:
            pending = re.sub(rb"\n[ \t]+(?=\n)", b"\n", pending)
        if end := _last_sentence_end(pending):
            whole, pending = pending[:end], pending[end:]
            count = int(np.count_nonzero(np.frombuffer(whole, np.uint8) == ord("\n")))
            yield Chunk(origin, whole, range(first, first + count))
            first += count
        if len(pending) > LARGEST_SENTENCE:
            raise XlingError.at(origin, first, TOO_LONG)
    if pending:
        yield Chunk(origin, pending + b"\n", range(first, first + pending.count(b"\n") + 1))


def _last_sentence_end(conllu: bytes) -> int:
    """Past the last blank line below a row, or 0. Comments stay with the words below them."""
    end = len(conllu)
    while (end := conllu.rfind(b"\n\n", 0, end + 1)) > 0:
        if conllu[conllu.rfind(b"\n", 0, end) + 1] not in b"#\n":
            return end + 2
    return 0


def compose(sentences: Iterable[Sentence], origin: str, ids: Iterator[int]) -> Iterator[Chunk]:
    """Write another format's sentences as CoNLL-U, which asks for composed accents."""
    lines: list[str] = []
    numbers: list[int] = []

    def chunk() -> Chunk:
        conllu = unicodedata.normalize("NFC", "\n".join(lines) + "\n")
        return Chunk(origin, conllu.encode(), numbers, converted=True)

    for sentence in sentences:
        if sentence.words:
            sent_id = sentence.comments.get("sent_id") or str(next(ids))
            for number, line in sentence.to_conllu(sent_id):
                numbers.append(number)
                lines.append(line)
        if len(lines) >= CHUNK_LINES:
            yield chunk()
            lines, numbers = [], []
    if lines:
        yield chunk()
