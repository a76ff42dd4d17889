"""The one reading path: any tagged corpus, as a stream of blocks."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

from ..errors import XlingError
from ..text.text import Text
from . import chunks, files, layouts, sentences
from .block import Block
from .chunks import Chunk
from .formats import conllx, delimited, docbin, inline
from .tagset import TagMap, UnknownTags

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
SAMPLE_LINES = 400


@dataclass(frozen=True)
class Corpus:
    paths: Sequence[Path]  # Files: see `files.expand`.
    tag_map: TagMap = field(default_factory=TagMap)
    format: str | None = None
    columns: Sequence[str] = ()
    encoding: str | None = "utf-8"

    def __iter__(self) -> Iterator[Block]:
        return map_blocks(lambda block: block, self.chunks(), self.tag_map)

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
                yield from self._chunks(stream, files.name_of(path), ids)

    def _chunks(self, stream: Any, origin: str, ids: Iterator[int]) -> Iterator[Chunk]:
        layout = layouts.ALIASES.get(self.format or "", self.format)
        if layout == "docbin" or (not layout and stream.peek(2).startswith(docbin.MAGIC)):
            log.info("%s: DocBin", origin)
            return chunks.compose(docbin.read(stream.read(), origin), origin, ids)

        runs = files.decode(stream, origin, self.encoding)
        opening = list(islice(runs, 1))
        runs = chain(opening, runs)
        sample = list(islice(files.numbered_lines(opening), SAMPLE_LINES))
        layout = layout or layouts.recognise(sample, self.tag_map, origin)
        if self.columns and not self.format and layout.startswith("conll"):
            layout = "tab"
        if layout == "conllu":
            log.info("%s: CoNLL-U", origin)
            return chunks.cut(runs, origin)

        lines = files.numbered_lines(runs)
        if layout == "conllx":
            log.info("%s: CoNLL-X", origin)
            return chunks.compose(conllx.read(lines, self.tag_map, origin), origin, ids)
        if layout in inline.SEPARATORS:
            separator = inline.SEPARATORS[layout]
            lengths = [len(inline.tokens(line)) for _, line in sample]
            word_a_line = not self.format and max(lengths) == 1
            unit = "word" if word_a_line else "sentence"
            log.info("%s: a %s a line, as word%sTAG", origin, unit, separator)
            words = inline.read(lines, separator, origin, word_a_line)
        else:
            delimiter = delimited.DELIMITERS[layout]
            table = delimited.Columns.find(sample, delimiter, self.columns, self.tag_map, origin)
            log.info("%s: a word a line, split by %s; %s", origin, layout, table.describe())
            words = table.read(lines, origin)
        return chunks.compose(sentences.group(words, origin), origin, ids)


def map_blocks(
    job: Callable[[Block], Result], pieces: Iterable[Chunk], tag_map: TagMap, mapper: Mapper = map
) -> Iterator[Result]:
    """Read each chunk and give it to `job`, wherever `mapper` runs things.

    After an unknown tag, the rest is read only to list the others.
    """
    unknown = UnknownTags()
    for result, found in mapper(partial(_run, job, tag_map), pieces):
        unknown.merge(found)
        if not unknown:
            yield result
    if unknown:
        raise unknown.error()


def _run(job: Callable[[Block], Any], tag_map: TagMap, chunk: Chunk) -> tuple[Any, UnknownTags]:
    block = chunk.read()
    unknown = block.map_tags(tag_map, tidy=chunk.converted)
    return None if unknown else job(block), unknown
