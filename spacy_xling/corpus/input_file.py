"""One file of a corpus, as a format sees it."""

import io
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, BinaryIO

from ..errors import XlingError
from . import files
from .notes import Notes
from .tagset import TagMap

log = logging.getLogger(__name__)

Lines = Sequence[tuple[int, str]]  # Each with its number, and without its newline.
HEAD_BYTES = 1 << 16
SAMPLE_LINES = 400


@dataclass
class InputFile:
    """Look at `head` or `sample` at will. Then read `stream`, `runs` or `lines`, once."""

    origin: str
    unread: BinaryIO
    tag_map: TagMap = field(default_factory=TagMap)
    columns: Mapping[str, str] = field(default_factory=dict)  # From --columns, by role.
    encoding: str | None = "utf-8"
    is_format_given: bool = False
    notes: Notes = field(default_factory=Notes)
    _seen: bytearray = field(default_factory=bytearray)

    @cached_property
    def head(self) -> bytes:
        """The first bytes."""
        return self._from_start(keeps=True).read(HEAD_BYTES)

    @cached_property
    def sample(self) -> Lines:
        """The first lines. It is an error to ask for them if the file is not text."""
        runs = files.decode(self._from_start(keeps=True), self.origin, self.encoding)
        lines, size = [], 0
        for number, line in islice(files.numbered_lines(runs), SAMPLE_LINES):
            lines.append((number, line))
            if (size := size + len(line)) >= HEAD_BYTES:
                break
        return lines

    def stream(self) -> BinaryIO:
        """All the bytes. It cannot seek, since it may be a pipe."""
        return self._from_start(keeps=False)

    def runs(self) -> Iterator[tuple[int, str]]:
        """All the text, in runs of whole lines, each with its first line's number."""
        return files.decode(self.stream(), self.origin, self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        return files.numbered_lines(self.runs())

    def say(self, message: str) -> None:
        """Tell the user how the file is read."""
        log.info("%s: %s", self.origin, message)

    def note(self, line: int, message: str) -> None:
        """Count a repair or an oddity. Each message is told once, with its first line."""
        self.notes.add(f"{self.origin}, line {line}", message)

    def error(self, line: int, problem: str) -> XlingError:
        return XlingError.at(self.origin, line, problem)

    def _from_start(self, keeps: bool) -> BinaryIO:
        return io.BufferedReader(_Replay(self._seen, self.unread, keeps))


class _Replay(io.RawIOBase):
    """The bytes that were seen, and then the unread ones, which it `keeps` for the next reader."""

    def __init__(self, seen: bytearray, unread: BinaryIO, keeps: bool) -> None:
        self._seen, self._unread, self._keeps, self._position = seen, unread, keeps, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data: bytes | bytearray = self._seen[self._position : self._position + len(buffer)]
        if not data:
            data = self._unread.read(len(buffer))
            if self._keeps:
                self._seen += data
        self._position += len(data)
        buffer[: len(data)] = data
        return len(data)
