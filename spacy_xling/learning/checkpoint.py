"""The weights of an unfinished training, kept beside its output so that it can go on."""

import logging
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import storage
from ..parser.lesson import Lesson
from ..parser.parser import Parser

log = logging.getLogger(__name__)

INTERVAL = 60  # Seconds.


@dataclass(frozen=True)
class Checkpoint:
    path: Path

    @classmethod
    def beside(cls, output: Path, digest: str) -> "Checkpoint":
        """The digest names the recipe and the data, so that no other training picks this up."""
        output = output.resolve()
        return cls(output.with_name(f".{output.name}.{digest}.checkpoint"))

    def restore(self, untrained: Parser) -> tuple[Parser, int]:
        """The parser so far, and how many words it has seen."""
        if not self.path.exists():
            return untrained, 0
        log.info("Going on from %s. Delete it to start again", self.path)

        def build(parser: bytes, seen: int) -> tuple[Parser, int]:
            return Parser.from_bytes(parser, self.path), seen

        return storage.unpack("checkpoint", self.path.read_bytes(), self.path, build)

    def saving(self, parser: Parser, lessons: Iterable[Lesson], seen: int) -> Iterator[Lesson]:
        """The same lessons, with the parser saved now and then between them."""
        saved = time.monotonic()
        for lesson in lessons:
            yield lesson
            seen += len(lesson.heads)
            if time.monotonic() - saved >= INTERVAL:
                content = {"parser": parser.to_bytes(), "seen": seen}
                storage.write_bytes(self.path, storage.pack("checkpoint", content))
                saved = time.monotonic()

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
