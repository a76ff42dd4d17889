"""The one reading path: any tagged corpus, as a stream of blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, groupby
from pathlib import Path
from typing import Any, TypeVar

from ..errors import XlingError
from ..text.arrays import UNKNOWN
from ..text.text import Text
from . import chunks, files, recognition
from .block import Block
from .chunks import Chunk
from .input_file import InputFile
from .tagset import TagMap, UnknownTags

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
        ids = count(1)
        for path in self.paths:
            with files.open_bytes(path) as stream:
                options = (self.tag_map, self.columns, self.encoding, bool(self.format))
                file = InputFile(files.name_of(path), stream, *options)
                yield from self._chunks_of(file, ids)
                file.notes.tell()

    def _chunks_of(self, file: InputFile, ids: Iterator[int]) -> Iterator[Chunk]:
        format = recognition.named(self.format) if self.format else recognition.recognise(file)
        pieces: Iterable[Any] = format.read(file)
        for kind, run in groupby(pieces, type):
            if kind is Chunk:
                yield from run
            else:
                yield from chunks.compose(run, file.origin, ids)


def map_blocks(
    job: Callable[[Block], Result],
    pieces: Iterable[Chunk],
    tag_map: TagMap,
    mapper: Mapper = map,
    *,
    untagged: bool = False,
) -> Iterator[Result]:
    """Read each chunk and give it to `job`, wherever `mapper` runs things.

    After an unknown tag, the rest is read only to list the others.
    """
    unknown = UnknownTags()
    for result, found in mapper(partial(_run, job, tag_map, untagged), pieces):
        unknown.merge(found)
        if not unknown:
            yield result
    if unknown:
        raise unknown.error()


def read_ahead(
    pieces: Iterable[Chunk], tag_map: TagMap, size: int, *, untagged: bool = False
) -> tuple[list[Block], Iterator[Chunk]]:
    """The blocks that first reach `size` words, and all the chunks, to be read again."""
    pieces = iter(pieces)
    read: list[Chunk] = []
    blocks: list[Block] = []
    for chunk in pieces:
        read.append(chunk)
        block, unknown = _run(lambda block: block, tag_map, untagged, chunk)
        if unknown:  # This raises, once it has listed those of the whole corpus.
            list(map_blocks(len, chain(read, pieces), tag_map, untagged=untagged))
        blocks.append(block)
        if sum(map(len, blocks)) >= size:
            break
    return blocks, chain(read, pieces)


def _run(
    job: Callable[[Block], Any], tag_map: TagMap, untagged: bool, chunk: Chunk
) -> tuple[Any, UnknownTags]:
    block = chunk.read()
    unknown = block.map_tags(tag_map, tidy=chunk.converted)
    if not unknown and not untagged and (block.tags == UNKNOWN).any():
        raise block.error(int(block.tags.argmin()), "the word has no tag. Fill it in.")
    return None if unknown else job(block), unknown
