"""Every corpus becomes chunks of CoNLL-U, which are cheap to send to a worker and read there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import XlingError
from .block import COLUMNS, FORM, Block

LONGEST_SENTENCE = 100_000  # Words.
LARGEST_SENTENCE = 1 << 25  # Characters of CoNLL-U.
CHUNK_LINES = 20_000
TOO_LONG = f"the sentence is over {LONGEST_SENTENCE:,} words. Mark where its sentences end."
NO_SPACE = "SpaceAfter=No"

Word = tuple[int, str, str]  # Its line in the origin, its form, and its columns after FORM.
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


@dataclass(frozen=True)
class Chunk:
    origin: str
    conllu: str
    numbers: Sequence[int]  # Where each line comes from in the origin.
    converted: bool = False

    def read(self) -> Block:
        """Check the structure, and drop surplus blank lines and the spaces that end word lines."""
        lines, places, starts = self.conllu[:-1].split("\n"), [], [0]
        surplus: list[int] = []
        count = 0
        for place, line in enumerate(lines):
            if line.startswith(f"{count + 1}\t"):
                lines[place] = line.rstrip(" \t")
                places.append(place - len(surplus))
                count += 1
                if count > LONGEST_SENTENCE:
                    raise self._error(place, TOO_LONG)
            elif count and not line:
                starts.append(len(places))
                count = 0
            elif not line:
                if place == 0 or not lines[place - 1]:
                    surplus.append(place)
            elif line[0] != "#":
                lines[place] = line.rstrip(" \t")
                self._check_other(place, lines[place], count)
        numbers = self.numbers
        if surplus:
            kept = np.delete(np.arange(len(lines)), surplus).tolist()
            lines, numbers = [lines[place] for place in kept], [numbers[place] for place in kept]

        words = [lines[place] for place in places]
        cells = "\t".join(words).split("\t") if words else []
        columns = [cells[column::COLUMNS] for column in range(COLUMNS)]
        block = Block(self.origin, lines, numbers, places, columns, np.array(starts), np.zeros(0))
        for word, line in enumerate(words):
            if line.count("\t") != COLUMNS - 1:
                raise block.error(word, _wrong_columns(line))
        if "" in columns[FORM]:
            raise block.error(columns[FORM].index(""), "FORM is empty. Fill in the word.")
        return block

    def _check_other(self, place: int, line: str, count: int) -> None:
        if line.count("\t") != COLUMNS - 1:
            raise self._error(place, _wrong_columns(line))
        number = line.partition("\t")[0]
        if not _RANGE_OR_EMPTY_NODE.fullmatch(number):
            remedy = "Put a blank line between sentences" if number == "1" else "Renumber the words"
            raise self._error(place, f"expected ID {count + 1}, not {number[:20]!r}. {remedy}.")

    def _error(self, place: int, problem: str) -> XlingError:
        return XlingError.at(self.origin, self.numbers[place], problem)


def _wrong_columns(line: str) -> str:
    found = line.count("\t") + 1
    return (
        f"CoNLL-U has {COLUMNS} columns, but this line has {found}. "
        "Separate columns with one tab, and write _ in empty ones."
    )


def cut(runs: Iterable[tuple[int, str]], origin: str) -> Iterator[Chunk]:
    """Cut a CoNLL-U file at blank lines."""
    pending, first = "", 1
    for _, text in runs:
        pending += re.sub(r"\n[ \t]+(?=\n)", "\n", "\n" + text)[1:]
        whole, blank, pending = pending.rpartition("\n\n")
        if blank:
            count = whole.count("\n") + 2
            yield Chunk(origin, whole + blank, range(first, first + count))
            first += count
        if len(pending) > LARGEST_SENTENCE or pending.count("\n") > 2 * LONGEST_SENTENCE:
            raise XlingError.at(origin, first, TOO_LONG)
    if pending:
        yield Chunk(origin, pending + "\n", range(first, first + pending.count("\n") + 1))


def compose(sentences: Iterable[list[Word]], origin: str, ids: Iterator[int]) -> Iterator[Chunk]:
    """Write another layout's sentences as CoNLL-U, which asks for composed accents."""
    lines: list[str] = []
    numbers: list[int] = []

    def chunk() -> Chunk:
        conllu = unicodedata.normalize("NFC", "\n".join([*lines, ""]))
        return Chunk(origin, conllu, numbers, converted=True)

    for words in sentences:
        pieces = [form if rest.endswith(NO_SPACE) else form + " " for _, form, rest in words[:-1]]
        lines += (f"# sent_id = {next(ids)}", f"# text = {''.join(pieces)}{words[-1][1]}")
        lines += (f"{index}\t{form}\t{rest}" for index, (_, form, rest) in enumerate(words, 1))
        lines.append("")
        numbers += (words[0][0], words[0][0], *(word[0] for word in words), words[-1][0])
        if len(lines) >= CHUNK_LINES:
            yield chunk()
            lines, numbers = [], []
    if lines:
        yield chunk()


def tagged(number: int, form: str, tag: str) -> Word:
    return number, form, f"_\t{tag}\t_\t_\t_\t_\t_\t_"
