"""The user's options for reading a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import XlingError
from . import files, recognition
from .reader import Corpus
from .tagset import TagMap

NAMED_ROLES = ("lemma", "gloss", "translation")


@dataclass(frozen=True)
class Reading:
    """How to read the corpora of one command."""

    tag_map: Path | None = None
    format: str | None = None
    columns: str | None = None
    encoding: str = "utf-8"

    def corpus(self, paths: Sequence[Path], *, untagged: bool = False) -> Corpus:
        """With `untagged`, the caller takes words that have no tag. Otherwise they are refused."""
        columns = _roles(self.columns) if self.columns else {}
        if self.format:
            recognition.named(self.format)
        found = files.expand(paths, skip=[self.tag_map] if self.tag_map else [])
        tag_map = TagMap.load(self.tag_map) if self.tag_map else TagMap()
        return Corpus(found, tag_map, self.format, columns, self.encoding, untagged)

    def side_corpus(self, *paths: Path, untagged: bool = False) -> Corpus:
        """Trees or test text beside the main input: our own output or a UD file, so UTF-8.

        Its universal tags stand as they are, and it may be in any languages.
        """
        corpus = Reading(self.tag_map).corpus(paths, untagged=untagged)
        tag_map = replace(corpus.tag_map, spares_universal=True)
        return replace(corpus, tag_map=tag_map, encoding=None, one_language=False)


def _roles(columns: str) -> dict[str, str]:
    """`2,4,gloss=5` is {"word": "2", "tag": "4", "gloss": "5"}."""
    names = [name.strip() for name in columns.split(",")]
    roles = dict(zip(("word", "tag"), names))
    for entry in names[2:]:
        role, _, name = entry.partition("=")
        if role.strip().lower() in NAMED_ROLES:
            roles[role.strip().lower()] = name.strip()
    is_misplaced = any(name.partition("=")[0] in NAMED_ROLES and "=" in name for name in names[:2])
    if len(names) < 2 or len(roles) < len(names) or not all(roles.values()) or is_misplaced:
        raise XlingError(
            "--columns names the word's column and the tag's, and then any of lemma=, gloss= and "
            "translation=, as in --columns 2,4 or --columns Word,POS,gloss=English."
        )
    return roles
