"""Every corpus becomes chunks of CoNLL-U, which are cheap to send to a worker and read there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import XlingError
from ..text.arrays import starts_of
from .block import Block, read_cells
from .fields import Field
from .tagset import TagMap
from .words import Sentence

LONGEST_SENTENCE = 100_000  # Words.
LARGEST_SENTENCE = 1 << 25  # Bytes of CoNLL-U.
CHUNK_LINES = 20_000
TOO_LONG = f"the sentence is over {LONGEST_SENTENCE:,} words. Mark where its sentences end."
COLUMNS = len(Field)


@dataclass(frozen=True)
class Chunk:
    origin: str
    conllu: bytes
    numbers: Sequence[int]  # Where each line comes from in the origin.
    converted: bool = False

    def read(self, is_tidy: bool = False) -> Block:
        data = np.frombuffer(self.conllu, np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        before = np.r_[-1, ends][:-1]
        is_blank, is_comment = ends == before + 1, data[before + 1] == ord("#")
        is_padded = np.isin(data[ends - 1], list(b" \t")) & ~is_comment
        if not is_tidy and (is_padded | (is_blank & np.r_[True, is_blank][:-1])).any():
            return self._tidied().read(is_tidy=True)

        lines, tabs = np.flatnonzero(~is_blank & ~is_comment), np.flatnonzero(data == ord("\t"))
        first_tab = tabs.searchsorted(before[lines])
        found = tabs.searchsorted(ends[lines]) - first_tab + 1
        for wrong in np.flatnonzero(found != COLUMNS)[:1]:
            problem = f"CoNLL-U has {COLUMNS} columns, but this line has {found[wrong]}. "
            raise self._error(
                lines[wrong], problem + "Put one tab between two, and _ in empty ones."
            )
        edges = np.c_[before[lines], tabs[first_tab[:, None] + np.arange(COLUMNS - 1)], ends[lines]]

        ids = read_cells(self.conllu, edges[:, Field.ID] + 1, edges[:, Field.FORM].copy()).map(
            _word_number
        )
        lines, edges, ids = lines[ids != 0], edges[ids != 0], ids[ids != 0]
        sizes = np.bincount(is_blank.cumsum()[lines])
        starts = starts_of(sizes[sizes > 0])
        expected = np.arange(len(lines)) - starts[:-1].repeat(sizes[sizes > 0]) + 1
        for wrong in np.flatnonzero(ids != expected)[:1]:
            remedy = (
                "Put a blank line between sentences" if ids[wrong] == 1 else "Renumber the words"
            )
            raise self._error(lines[wrong], f"expected ID {expected[wrong]}. {remedy}.")
        for wrong in np.flatnonzero(ids > LONGEST_SENTENCE)[:1]:
            raise self._error(lines[wrong], TOO_LONG)
        for wrong in np.flatnonzero(edges[:, Field.FORM] + 1 == edges[:, Field.FORM + 1])[:1]:
            raise self._error(lines[wrong], "FORM is empty. Fill in the word.")
        return Block(self.origin, self.conllu, self.numbers, lines, edges, starts)

    def _tidied(self) -> "Chunk":
        """Without surplus blank lines, or spaces at the ends of lines other than comments."""
        lines = [
            line if line[:1] == b"#" else line.rstrip(b" \t") for line in self.conllu.split(b"\n")
        ]
        kept = [place for place in range(len(lines) - 1) if lines[place] or lines[place - 1]]
        conllu = b"".join(lines[place] + b"\n" for place in kept)
        return replace(self, conllu=conllu, numbers=[self.numbers[place] for place in kept])

    def _error(self, line: int, problem: str) -> XlingError:
        return XlingError.at(self.origin, self.numbers[line], problem)


def _word_number(cell: str) -> int:
    """0 for a multiword token or an empty node, and -1 for no ID at all."""
    if re.fullmatch("[1-9][0-9]{0,8}", cell):
        return int(cell)
    return 0 if re.fullmatch("[0-9]+[-.][0-9]+", cell) else -1


def block_of(conllu: bytes) -> Block:
    """CoNLL-U that we wrote, which needs no tag map and no repairs."""
    block = Chunk("the output", conllu, range(1, conllu.count(b"\n") + 1)).read()
    block.map_tags(TagMap(), tidy=False)
    return block


def cut(runs: Iterable[tuple[int, str]], origin: str) -> Iterator[Chunk]:
    """Cut a CoNLL-U file at blank lines."""
    pending, first = b"", 1
    for _, text in runs:
        pending += text.encode()
        if b"\n\n" not in pending:
            pending = re.sub(rb"\n[ \t]+(?=\n)", b"\n", pending)
        if end := pending.rfind(b"\n\n") + 1:
            whole, pending = pending[: end + 1], pending[end + 1 :]
            count = whole.count(b"\n")
            yield Chunk(origin, whole, range(first, first + count))
            first += count
        if len(pending) > LARGEST_SENTENCE:
            raise XlingError.at(origin, first, TOO_LONG)
    if pending:
        yield Chunk(origin, pending + b"\n", range(first, first + pending.count(b"\n") + 1))


def compose(sentences: Iterable[Sentence], origin: str, ids: Iterator[int]) -> Iterator[Chunk]:
    """Write another format's sentences as CoNLL-U, which asks for composed accents."""
    numbered: list[tuple[int, str]] = []

    def chunk() -> Chunk:
        numbers, lines = zip(*numbered)
        conllu = unicodedata.normalize("NFC", "\n".join(lines) + "\n")
        return Chunk(origin, conllu.encode(), numbers, converted=True)

    for sentence in sentences:
        if sentence.words:
            numbered += sentence.to_conllu(sentence.comments.get("sent_id") or str(next(ids)))
        if len(numbered) >= CHUNK_LINES:
            yield chunk()
            numbered = []
    if numbered:
        yield chunk()
