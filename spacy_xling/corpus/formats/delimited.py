"""A word a line: columns split by tabs, spaces, commas or semicolons, and vertical files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...errors import XlingError
from .. import sentences
from ..input_file import InputFile, Lines
from ..tagset import TAG_HEADINGS, TagMap, unquote
from ..words import Sentence, Word
from . import inline

DELIMITERS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}
WORD_HEADINGS = ("form", "word", "token", "wordform", "words", "tokens", "text")
SENTENCE_HEADINGS = ("sentid", "sentenceid", "sentence", "sent")
MARKUP = re.compile(r"<[/?!]?([A-Za-z][\w:-]*)[^\t<>]*>")
BREAKING = ("s", "sent", "sentence", "seg", "p", "doc", "text", "div", "head", "u")


def fit(name: str, file: InputFile) -> float:
    delimiter = DELIMITERS[name]
    rows = [cells for _, cells in data_rows(file.sample, delimiter)]
    filled = [cells for cells in rows if sum(map(bool, cells)) > 1]
    if not filled or 2 * len(filled) < len(rows):
        return 0
    known = sum(any(map(file.tag_map.get, cells)) for cells in filled) / len(filled)
    # Running text has spaces and commas too, but not the same number on each line.
    regular = Counter(map(len, filled)).most_common(1)[0][1] > 0.6 * len(filled)
    if not (regular or name == "tab" or known > 0.9):
        return 0
    if not known and any(inline.fit(other, file) for other in inline.SEPARATORS):
        return 0
    share = 0.1 + 0.8 * known
    if name == "space":  # Spaces also pad the other delimiters.
        others = [fit(other, file) for other in DELIMITERS if other != name]
        others += [inline.fit(other, file) for other in inline.SEPARATORS]
        if any(other and other >= share - 0.25 for other in others):
            return 0
    return share


def read(name: str, file: InputFile) -> Iterator[Sentence]:
    named = [file.columns[role] for role in ("word", "tag") if file.columns]
    plan = Plan.find(file.sample, DELIMITERS[name], named, file.tag_map, file.origin)
    file.say(f"a word a line, split by {name}; {plan.describe()}")
    return sentences.group(plan.read(file.lines(), file.origin), file)


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return re.split("[ \t]+", line.strip(" \t"))
    cells = line.split(delimiter)
    if '"' in line and delimiter != "\t":
        with suppress(csv.Error):  # Then the line was typed, and the quote mark is a word.
            cells = next(csv.reader([line.rstrip(" ")], delimiter=delimiter, strict=True))
    elif '"' in line and (re.search('""|[,;]', line) or line[0] == line[-1] == '"'):
        cells = [unquote(cell) for cell in cells]
    return [cell.strip(" ") for cell in cells]


def data_rows(sample: Lines, delimiter: str) -> list[tuple[int, list[str]]]:
    rows = (
        (number, split(line, delimiter))
        for number, line in sample
        if not MARKUP.fullmatch(line.strip()) and not _is_comment(line, delimiter)
    )
    return [(number, cells) for number, cells in rows if any(cells)]


def _is_comment(line: str, delimiter: str, width: int = 2) -> bool:
    """`#` with a tag is a word."""
    if not line.startswith("#"):
        return False
    if re.match(r"# [\w ]+ =", line) or delimiter not in line:
        return True
    return delimiter == " " and line.startswith("# ") and len(line.split()) != width


def _is_title(cells: list[str], delimiter: str, tags: TagMap) -> bool:
    """A lone cell above a spreadsheet's data, unless it may be a word that lost its tab or tag."""
    words = cells[0].split()
    is_lone = bool(words) and not any(cells[1:])
    return is_lone and (delimiter in ",;" or (len(words) > 1 and not tags.get(words[-1])))


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _find(names: Sequence[str], cells: list[str]) -> int | None:
    headings = [_heading(cell) for cell in cells]
    return next((headings.index(name) for name in names if name in headings), None)


@dataclass(frozen=True)
class Plan:
    """Where a table's data starts, and which columns matter."""

    delimiter: str
    first_line: int
    width: int
    word: int
    tag: int
    sentence: int | None = None

    @classmethod
    def find(
        cls, sample: Lines, delimiter: str, named: Sequence[str], tags: TagMap, origin: str
    ) -> "Plan":
        rows = data_rows(sample, delimiter) or [(1, ["", ""])]
        width = max(2, Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0])
        by_name = named and not all(map(str.isdecimal, named))
        names = [[_heading(name)] for name in named] if by_name else [WORD_HEADINGS, TAG_HEADINGS]
        chosen = [] if by_name else [int(number) - 1 for number in named]
        if any(not 0 <= column < width for column in chosen):
            problem = f"--columns counts from 1, and this file has {width} columns."
            raise XlingError.at(origin, rows[0][0], problem)

        for number, cells in rows[:5]:
            word, tag = (_find(headings, cells) for headings in names)
            if tag is not None and word is not None and not tags.mapped(cells[tag]):
                word, tag = chosen or (word, tag)
                width = max(width, word + 1, tag + 1)
                return cls(delimiter, number + 1, width, word, tag, _find(SENTENCE_HEADINGS, cells))
            if any(map(tags.get, cells)):
                break
        if by_name:
            problem = f"no header names {' and '.join(named)}. Give --columns as numbers."
            raise XlingError.at(origin, rows[0][0], problem)

        first = 1
        while len(rows) > 1 and _is_title(rows[0][1], delimiter, tags):
            first = rows.pop(0)[0] + 1
        chosen = chosen or _guess([cells for _, cells in rows if len(cells) == width], tags)
        if not chosen:
            problem = (
                f"which of these {width} columns are the word and its tag? Name the two, as in "
                "--columns 1,2. If the text has no tags, parse it with --raw and --model."
            )
            raise XlingError.at(origin, rows[0][0], problem)
        return cls(delimiter, first, width, *chosen)

    def describe(self) -> str:
        header = f", from line {self.first_line}" if self.first_line > 1 else ""
        return f"word in column {self.word + 1}, tag in column {self.tag + 1}{header}"

    def read(self, lines: Iterable[tuple[int, str]], origin: str) -> Iterator[Word | None]:
        held: Word | None = None  # A <g/> line changes the word before it.
        sentence = ""
        for number, line in lines:
            if number < self.first_line or _is_comment(line, self.delimiter, self.width):
                continue
            word = None
            if line[:1] == "<" and (markup := MARKUP.fullmatch(line.rstrip())):
                if held and markup[1] == "g":
                    held.space_after = False
                if markup[1].lower() not in BREAKING:
                    continue
            elif cells := self._cells(line, number, origin):
                word = Word(number, cells[self.word], cells[self.tag])
                if self.sentence is not None and cells[self.sentence] not in ("", sentence):
                    yield held
                    held, sentence = None, cells[self.sentence]
            yield held
            held = word
        yield held

    def _cells(self, line: str, number: int, origin: str) -> list[str]:
        cells = split(line, self.delimiter)
        if len(cells) == 1 and self.width == 2 and self.delimiter == "\t":
            cells = [cell.strip(" ") for cell in cells[0].rsplit(" ", 1)]
        while len(cells) > self.width and not cells[-1]:
            cells.pop()
        if not any(cells):
            return []
        surplus = len(cells) - self.width
        if surplus > 0 and self.width == 2 and self.delimiter != "\t":
            word = slice(self.word, self.word + surplus + 1)  # The delimiter is inside the word.
            cells[word] = [self.delimiter.join(cells[word])]
        elif surplus > 0 and (self.width == 2 or self.delimiter != "\t"):
            problem = f"expected {self.width} columns, but found {len(cells)}. Remove the extra."
            raise XlingError.at(origin, number, problem)
        cells += [""] * -surplus
        form, tag = cells[self.word], cells[self.tag]
        if not form and not tag:
            return []
        if not form or not tag or "\t" in form + tag:
            problem = f"expected a word and a tag, but found {line[:60]!r}. Fill in the gap."
            raise XlingError.at(origin, number, problem)
        return cells


def _guess(rows: list[list[str]], tags: TagMap) -> list[int]:
    """The word's and the tag's columns, if only one choice makes sense."""
    columns = {index: cells for index, cells in enumerate(zip(*rows)) if any(cells)}
    tagging = [
        i for i, cells in columns.items() if 2 * sum(map(bool, map(tags.get, cells))) > len(rows)
    ]
    if len(columns) <= 2:
        pair = list(columns) if len(columns) == 2 else [0, 1]
        return pair[::-1] if tagging == pair[:1] else pair
    if len(tagging) != 1:
        return []
    words = [i for i, cells in columns.items() if i < tagging[0] and not "".join(cells).isdecimal()]
    return words + tagging if len(words) == 1 else []
