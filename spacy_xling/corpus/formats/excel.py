"""Excel workbooks, whose sheets are tables with a word in each row."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import Any

from ...errors import XlingError
from .. import xml_tree
from ..input_file import SAMPLE_LINES, InputFile
from ..notes import Notes
from ..words import Sentence
from . import rows, unsupported
from .roles import Plan, Row

MOST_ROWS = 1 << 20  # Excel's own limit.
Merges = dict[int, dict[int, int]]  # By first row and column, the last row of a merged range.


def fit(file: InputFile) -> bool:
    """Documents and XML that no row above has taken end here, with a message."""
    unsupported.refuse(file)
    return file.head.startswith(b"PK\x03\x04")


def read(file: InputFile) -> Iterator[Sentence]:
    import openpyxl

    data = io.BytesIO()  # A zip file is read from its end, and a pipe cannot seek.
    for run in iter(partial(file.stream().read, xml_tree.RUN), b""):
        if data.tell() + data.write(run) > xml_tree.LARGEST:
            raise XlingError(f"{file.origin}: {xml_tree.TOO_LARGE}")
    with _as_damage(file):
        merges = _checked(zipfile.ZipFile(data), file)
        with warnings.catch_warnings(action="ignore"):  # Of styles that it does not know.
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    for sheet, own, plan in _choose(book.worksheets, file):
        found = _rows(sheet, own)
        if ranges := merges.get(sheet._worksheet_path):
            found = _filled_down(found, ranges, plan.roles["word"])
        yield from rows.read(found, own)


@contextmanager
def _as_damage(file: InputFile) -> Iterator[None]:
    """openpyxl and zipfile raise errors of many kinds."""
    try:
        yield
    except XlingError:
        raise
    except Exception:
        problem = "is damaged, or is no Excel workbook. Save it again as .xlsx, or unzip it."
        raise XlingError(f"{file.origin} {problem}") from None


def _checked(archive: zipfile.ZipFile, file: InputFile) -> dict[str, Merges]:
    """Hold each part to our limits on XML before openpyxl sees it. Gives each part's merges."""
    from openpyxl.utils import range_boundaries

    if sum(part.file_size for part in archive.infolist()) > xml_tree.LARGEST:
        raise XlingError(f"{file.origin}: {xml_tree.TOO_LARGE}")
    merges: dict[str, Merges] = {}
    for name in archive.namelist():
        with archive.open(name) as part:
            if name.endswith((".xml", ".rels")):
                for merge in xml_tree.elements(part, f"{file.origin}, {name}", ["mergeCell"]):
                    column, top, _, bottom = range_boundaries(merge.get("ref"))
                    merges.setdefault(name, {}).setdefault(top, {})[column - 1] = bottom
    return merges


def _choose(sheets: list[Any], file: InputFile) -> list[tuple[Any, InputFile, Plan]]:
    """The sheet that has the words; or several, where they have the same header."""
    title, _, column = file.columns.get("word", "").rpartition("!")
    columns = {**file.columns, "word": column} if title else file.columns
    samples, tables = {}, []
    for sheet in sheets:
        own = replace(file, origin=f"{file.origin}, sheet {sheet.title}", columns=columns)
        sample = list(islice(_rows(sheet, replace(own, notes=Notes())), SAMPLE_LINES))
        if any(cells for _, cells in sample):
            samples[sheet.title] = sample
            if sheet.title == title.strip("'") or (not title and sheet.sheet_state == "visible"):
                tables.append((sheet, own, sample))
    if len(tables) == 1:
        return [(sheet, own, Plan.of(sample, own)) for sheet, own, sample in tables]
    planned = []
    for sheet, own, sample in tables:
        with suppress(XlingError):
            if any(sum(map(bool, cells)) > 1 for _, cells in sample):
                planned.append((sheet, own, Plan.of(sample, own)))
    headed = [table for table in planned if table[2].header]
    tagged = [table for table in planned if rows.share_tagged(samples[table[0].title], file) > 0.5]
    best = [table for table in headed if table in tagged] or headed or tagged or planned
    headers = {tuple(plan.header) for _, _, plan in best}
    if not samples or len(best) == 1 or (len(headers) == 1 and headers != {()}):
        same = [table for table in headed if tuple(table[2].header) in headers]
        return same or best
    listed = (
        f"  {name}: {' | '.join([' '.join(cells) for _, cells in sample if cells][:4])[:70]}"
        for name, sample in samples.items()
    )
    problem = (
        f"{file.origin}: which sheet holds the words? Name it before the word's column, as in "
        f"--columns '{next(iter(samples))}!1,2'. The workbook has:"
    )
    raise XlingError("\n".join([problem, *listed]))


def _rows(sheet: Any, file: InputFile) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    with _as_damage(file):
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > MOST_ROWS:
                raise file.error(number, "Excel has no such row. Save the workbook again.")
            cells = [_shown(cell, file) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


def _shown(cell: Any, file: InputFile) -> str:
    """What was typed, as far as Excel has kept it."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e" and value != "#N/A":
        remedy = "If it is a word such as -ka or =ni, type ' before it."
        raise file.error(cell.row, f"the cell {cell.coordinate} is {value}. {remedy}")
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        file.note(cell.row, "Excel has made a date or a time of a cell, so its spelling is lost")
        return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime) else ":00")
    if digits := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", cell.number_format):
        number = f"{value * (100 if digits[3] else 1):.{len(digits[2] or '')}f}"
        return number.zfill(len(digits[1])) + digits[3]
    return f"{value:.15g}"


def _filled_down(found: Iterator[Row], merges: Merges, word: int) -> Iterator[Row]:
    """A merged range stores its value once. A word is not repeated, but what is said of it is."""
    held: dict[int, tuple[int, str]] = {}
    for number, cells in found:
        held = {column: kept for column, kept in held.items() if kept[0] >= number}
        for column, bottom in merges.get(number, {}).items():
            if column != word and column < len(cells):
                held[column] = bottom, cells[column]
        if any(cells[word : word + 1]):
            cells += [""] * (max(held, default=0) + 1 - len(cells))
            for column, (_, value) in held.items():
                cells[column] = value
        yield number, cells
