"""The user's options for reading a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import XlingError
from . import files
from .layouts import ALIASES, FORMATS
from .reader import Corpus
from .tagset import TagMap


@dataclass(frozen=True)
class Reading:
    """How to read the corpora of one command."""

    tag_map: Path | None = None
    format: str | None = None
    columns: str | None = None
    encoding: str = "utf-8"

    def corpus(self, paths: Sequence[Path]) -> Corpus:
        columns = self.columns.split(",") if self.columns else []
        if len(columns) not in (0, 2):
            raise XlingError(
                "--columns names the word's column and the tag's, as in --columns 2,4."
            )
        if self.format and self.format not in (*FORMATS, *ALIASES):
            raise XlingError(f"--format is one of: {', '.join(FORMATS)}.")
        maps = [self.tag_map] if self.tag_map else []
        tags = TagMap.load(self.tag_map) if self.tag_map else TagMap()
        return Corpus(files.expand(paths, skip=maps), tags, self.format, columns, self.encoding)

    def side_corpus(self, *paths: Path) -> Corpus:
        """Trees or test text beside the main input: our own output, or a UD file, so UTF-8."""
        return replace(Reading(self.tag_map).corpus(paths), encoding=None)
