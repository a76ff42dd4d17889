"""A word a line: columns split by tabs, spaces, commas or semicolons, and vertical files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ..input_file import InputFile
from ..tagset import unquote
from ..words import Sentence
from . import inline, rows
from .markup import Mark, Markup
from .roles import Row

DELIMITERS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}
TALLEST_CELL = 20  # Lines.


def fit(name: str, file: InputFile) -> float:
    delimiter = DELIMITERS[name]
    if not any(delimiter in line for _, line in file.sample):
        return 0
    found = _rows(file.sample, delimiter, Markup.of(file.sample))
    sample = [row for row in found if any(row[1]) and row[1] is not rows.GLUE]
    filled = [cells for _, cells in sample if sum(map(bool, cells)) > 1]
    known = rows.share_tagged(sample, file)
    lone_words = sum(len(" ".join(cells).split()) == 1 for _, cells in sample)
    is_partly_tagged = name != "space" and known > 0.9 and len(filled) + lone_words == len(sample)
    if not filled or (2 * len(filled) < len(sample) and not is_partly_tagged):
        return 0
    # Running text has spaces and commas too, but not the same number on each line.
    is_regular = Counter(map(len, filled)).most_common(1)[0][1] > 0.6 * len(filled)
    if not (is_regular or name == "tab" or known > 0.9):
        return 0
    own_fit = 0.1 + 0.8 * known
    inline_fits = (inline.fit(other, file) for other in inline.SEPARATORS)
    if name == "space":  # Spaces also pad the other layouts, so it must be well ahead of them.
        best_other = max(*inline_fits, *(fit(other, file) for other in DELIMITERS if other != name))
        return own_fit if not best_other or own_fit > best_other + 0.25 else 0
    return own_fit if known or not any(inline_fits) else 0


def read(name: str, file: InputFile) -> Iterator[Sentence]:
    file.say(f"a word a line, split by {name}")
    delimiter, markup = DELIMITERS[name], Markup.of(file.sample)
    return rows.read(_rows(file.lines(), delimiter, markup), file, markup.breaks, delimiter)


def _rows(lines: Iterable[tuple[int, str]], delimiter: str, markup: Markup) -> Iterator[Row]:
    for number, line in markup.read(_with_tall_cells(lines, delimiter)):
        if isinstance(line, Mark):
            yield number, rows.GLUE if line is Mark.GLUE else []
        elif line[0] != "#" or not _is_comment(line, delimiter):
            yield number, _split(line, delimiter)


def _with_tall_cells(lines: Iterable[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, str]]:
    """Join the lines of a quoted cell, such as a translation, after the word and the tag."""
    closed = rf'(?:"(?:[^"]|"")*+"|[^"{delimiter}]*+){delimiter}'
    unclosed = re.compile(rf'(?:{closed}){{2,}}+"(?!{delimiter})(?:[^"\t]|"")++')
    lines = iter(lines)
    for number, line in lines:
        if '"' in line and delimiter != " " and unclosed.fullmatch(line):
            for _, more in islice(lines, TALLEST_CELL):
                line += " " + more
                if not unclosed.fullmatch(line):
                    break
        yield number, line


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return re.split("[ \t]+", line.strip())
    cells = line.split(delimiter)
    if '"' in line and delimiter != "\t":
        with suppress(csv.Error):  # Then the line was typed, and the quote mark is a word.
            dialect = {"delimiter": delimiter, "strict": True, "skipinitialspace": True}
            cells = next(csv.reader([line.rstrip(" ")], **dialect))  # type: ignore[arg-type]
    elif '"' in line and (re.search('""|[,;]', line) or line[0] == '"' or line[-1] == '"'):
        cells = [unquote(cell) for cell in cells]
    return [*map(str.strip, cells)]


def _is_comment(line: str, delimiter: str) -> bool:
    """`#` with a tag is a word."""
    if re.match(r"# [\w .]+ =", line) or delimiter not in line:
        return True
    if delimiter == " ":
        return line.startswith("# ") and not re.fullmatch(r"#( \S+)? +[^a-z\s]+\s*|# \S+\s*", line)
    return bool(re.match(r"#+ \w+", line))
