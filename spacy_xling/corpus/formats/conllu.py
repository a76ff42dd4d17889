"""CoNLL-U, which passes through as bytes."""

import re
from collections import Counter
from collections.abc import Iterator

from ..chunks import Chunk, cut
from ..input_file import InputFile

_ID = re.compile(r"\d+([-.]\d+)?")


def fit(file: InputFile) -> bool:
    lines = [line for _, line in file.sample if line.strip(" \t")]
    if all(line.startswith("#") for line in lines):  # Nothing, or comments, or words such as #.
        return not any(re.match(r"#\S*[\t/_|\\,;]\S+|# [A-Z]+$", line) for line in lines)
    width = usual_width(numbered_rows(file))
    return (width == 1 or width > 7) if has_ud_comments(file) else width == 10


def read(file: InputFile) -> Iterator[Chunk]:
    file.say("CoNLL-U")
    return cut(file.runs(), file.origin)


def has_ud_comments(file: InputFile) -> bool:
    return any(re.match(r"# (sent_id|text) =", line) for _, line in file.sample)


def numbered_rows(file: InputFile) -> list[list[str]]:
    """The cells of the first lines that start with an ID, if most do and --columns is not given."""
    lines = [line.rstrip(" \t") for _, line in file.sample]
    rows = [line.split("\t") for line in lines if line and line[0] != "#"]
    numbered = [cells for cells in rows if _ID.fullmatch(cells[0].split(" ")[0])]
    return numbered if 2 * len(numbered) > len(rows) and not file.columns else []


def usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
