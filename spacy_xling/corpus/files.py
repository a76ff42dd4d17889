"""Paths to text: folders, gzip, standard input and decoding."""

import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import XlingError

log = logging.getLogger(__name__)

STDIN = Path("-")
READ_SIZE = 1 << 21  # Characters. Work on a word type is shared within a block, so small ones cost.
LONGEST_LINE = 1 << 24
_NOT_CORPUS = re.compile(r"(readme|licen[cs]e|contributing).*|.*\.(md|map|log)|stats\.xml", re.I)


def expand(paths: Iterable[Path], skip: Sequence[Path] = ()) -> list[Path]:
    """The files that these paths name, with each folder's files in order."""
    files = []
    for path in paths:
        if not path.is_dir():
            if path != STDIN and not path.exists():
                raise XlingError(f"{path}: no such file or folder.")
            files.append(path)
            continue
        for file in _files_in(path, seen=set()):
            if _NOT_CORPUS.fullmatch(file.name) or any(map(file.samefile, skip)):
                log.info("%s: skipped, as it is not part of the corpus", file)
            else:
                files.append(file)
    return files


def _files_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Follows links, but gives nothing twice, so that a loop of them ends."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):  # Hidden, or the lock of a file open in Office.
            continue
        if not path.exists():
            raise XlingError(f"{path} is a link to nothing. Mend it or remove it.")
        if (place := path.resolve()) in seen or folder.resolve().is_relative_to(place):
            log.info("%s: skipped, as it leads to what is read already", path)
        elif path.is_dir():
            yield from _files_in(path, seen)
        else:
            seen.add(place)
            yield path


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A stream that can peek, unzipped."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise XlingError(f"{name_of(path)} is damaged or cut short. Copy it again.") from None


def decode(stream: Any, origin: str, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with its first line's number. Every line ends in a newline.

    An encoding of None is UTF-8, for files to which --encoding does not apply.
    """
    try:
        # Bad bytes come through as surrogates, so that we can say which line they are on.
        reader = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="")
    except LookupError:
        raise XlingError(f"Unknown encoding {encoding!r}. Try utf-16, cp1252 or latin-1.") from None
    number = 1
    remedy = f"this is not {reader.encoding} text. Save the file as UTF-8"
    remedy += ", or name its encoding, as in --encoding cp1252 or utf-16." if encoding else "."
    try:
        while text := reader.read(READ_SIZE):
            begun = len(text) - 1 - max(text.rfind("\n"), text.rfind("\r"))  # Of the last line.
            tail = reader.readline(LONGEST_LINE)
            is_too_long = begun + len(tail) >= LONGEST_LINE
            if tail.endswith("\r"):  # It may be the start of \r\r\n.
                text, tail = text + tail, reader.readline(LONGEST_LINE)
            text += tail
            if "\r" in text:  # Python's csv module ends lines in \r\r\n on Windows.
                text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
            if is_too_long or len(tail) == LONGEST_LINE:
                problem = f"the line is over {LONGEST_LINE:,} characters. Break it into sentences."
                raise XlingError.at(origin, number + text.count("\n"), problem)
            if (bad := _first_undecoded(text)) >= 0:
                raise XlingError.at(origin, number + text.count("\n", 0, bad), remedy)
            if "\ufeff" in text:  # Files joined end to end have a byte order mark in each.
                text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
            if "```" in text:  # The fences of text that was pasted from Markdown.
                text = re.sub(r"^```\w* *$", "", text, flags=re.MULTILINE)
            yield number, text if text.endswith("\n") else text + "\n"
            number += text.count("\n")
    except UnicodeError:
        raise XlingError.at(origin, number, remedy) from None
    finally:
        if not stream.closed:
            reader.detach()


def _first_undecoded(text: str) -> int:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return text.find("\0")


def numbered_lines(runs: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, text in runs:
        yield from enumerate(text[:-1].split("\n"), number)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    with open_bytes(path) as stream:
        yield from numbered_lines(decode(stream, name_of(path), encoding))
