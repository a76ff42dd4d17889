"""The one reading path: any tagged corpus, as a stream of blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeVar

from ..errors import XlingError
from ..text.arrays import UNKNOWN
from ..text.text import Text
from . import chunks, files, languages, recognition
from .block import Block
from .chunks import Chunk
from .input_file import InputFile
from .mapping import map_tags
from .sentence_ids import SentenceIds
from .tagset import OPEN, TagMap
from .tally import Tally

Result = TypeVar("Result")
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Corpus:
    paths: Sequence[Path]  # Files: see `files.expand`.
    tag_map: TagMap = field(default_factory=TagMap)
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = "utf-8"
    untagged: bool = False  # Whether a word may have no tag, which is then UNKNOWN.
    one_language: bool = True  # Whether files in different languages are refused.

    def __iter__(self) -> Iterator[Block]:
        return map_blocks(lambda block: block, self.chunks(), self.tag_map, untagged=self.untagged)

    def blocks(self) -> Iterator[Block]:
        """As iterating does, for commands to which a corpus with no words is an error."""
        count = 0
        for block in self:
            count += len(block)
            yield block
        if not count:
            names = ", ".join(map(files.name_of, self.paths)) or "the input"
            raise XlingError(f"There are no words in {names}. This command needs tagged text.")

    def texts(self) -> Iterator[Text]:
        return (block.text for block in self.blocks())

    def text(self) -> Text:
        return Text.join(list(self.texts()))

    def trees(self, *, complete: bool = True, one_root: bool = False) -> Text:
        return Text.join([b.trees(complete=complete, one_root=one_root) for b in self.blocks()])

    def chunks(self) -> Iterator[Chunk]:
        ids = SentenceIds(self.paths, self.encoding)
        found = chain.from_iterable(self._chunks_of(path, ids) for path in self.paths)
        return languages.alike(found) if self.one_language and len(self.paths) > 1 else found

    def _chunks_of(self, path: Path, ids: SentenceIds) -> Iterator[Chunk]:
        with files.open_bytes(path) as stream:
            options = (self.tag_map, self.columns, self.encoding, bool(self.format))
            file = InputFile(files.name_of(path), stream, *options)
            format = recognition.named(self.format) if self.format else recognition.recognise(file)
            pieces: Iterable[Any] = format.read(file)
            for kind, same_kind in groupby(pieces, type):
                if kind is Chunk:
                    yield from map(ids.reserved_for, same_kind)
                else:
                    yield from chunks.compose(ids.made_unique(same_kind, file), file.origin, ids)
            file.notes.tell()


def map_blocks(
    job: Callable[[Block], Result],
    pieces: Iterable[Chunk],
    tag_map: TagMap,
    mapper: Mapper = map,
    *,
    untagged: bool = False,
) -> Iterator[Result]:
    """Read each chunk and give it to `job`, wherever `mapper` runs things. Then say what was read.

    After an unknown tag, the rest is read only to list the others.
    """
    total = Tally()
    try:
        for result, tally in mapper(partial(_run, job, tag_map, untagged), pieces):
            try:
                if not (total.unknown or tally.unknown):
                    yield result
            finally:  # Only now, so that it has the notes that the caller makes on a block.
                total.merge(tally)
    except GeneratorExit:
        total.tell(is_whole=False, advises=not tag_map.spares_universal)
        raise
    if total.unknown:
        raise total.unknown.error()
    total.tell(is_whole=True, advises=not tag_map.spares_universal)


def read_ahead(
    pieces: Iterable[Chunk], tag_map: TagMap, size: int, *, untagged: bool = False
) -> tuple[list[Block], Iterator[Chunk]]:
    """The blocks that first reach `size` words, and all the chunks, to be read again."""
    pieces = iter(pieces)
    read: list[Chunk] = []
    blocks: list[Block] = []
    count = 0
    for chunk in pieces:
        read.append(chunk)
        block, tally = _run(lambda block: block, tag_map, untagged, chunk)
        if tally.unknown:  # This raises, once it has listed those of the whole corpus.
            list(map_blocks(len, chain(read, pieces), tag_map, untagged=untagged))
        blocks.append(block)
        if (count := count + len(block)) >= size:
            break
    return blocks, chain(read, pieces)


def _run(
    job: Callable[[Block], Any], tag_map: TagMap, untagged: bool, chunk: Chunk
) -> tuple[Any, Tally]:
    block = chunk.read()
    if unknown := map_tags(block, tag_map):
        return None, Tally(unknown=unknown)
    if not untagged and (block.tags == UNKNOWN).any():
        problem = f"the word has no tag, or one that the tag map leaves at {OPEN}. Fill it in."
        raise block.error(int(block.tags.argmin()), problem)
    tally = Tally.of(block)  # It shares the block's notes, to which the job may add.
    return job(block), tally
