"""Parsing a corpus of any size."""

from collections.abc import Iterator
from itertools import chain

from ..building import folders
from ..corpus.block import Block
from ..corpus.chunks import Chunk
from ..corpus.reader import map_blocks
from ..corpus.tagset import TagMap
from ..learning import tuning
from ..parser.parser import Parser
from ..text.text import Text, opening


def parser_for(
    model: str | None, chunks: Iterator[Chunk], tag_map: TagMap
) -> tuple[Parser, Iterator[Chunk]]:
    """The model's parser, or the bundled one fitted to the corpus's opening; and all the chunks."""
    parser = folders.load_parser(model)
    if model:
        return parser, chunks
    read: list[Chunk] = []
    texts: list[Text] = []

    def recorded() -> Iterator[Chunk]:
        for chunk in chunks:
            if len(read) == len(texts):  # Otherwise the reader is only listing unknown tags.
                read.append(chunk)
            yield chunk

    def kept() -> Iterator[Text]:
        for text in map_blocks(lambda block: block.text, recorded(), tag_map):
            texts.append(text)
            yield text

    text = opening(kept(), tuning.OPENING)
    if len(text):
        parser = tuning.settle(parser, text)
    return parser, chain(read, chunks)


def annotate(parser: Parser, block: Block, keep_heads: bool, confidence: bool) -> bytes:
    text = block.trees(one_root=True) if keep_heads else block.text
    trees, chances = parser.parse(text, confidence=confidence)
    block.set_trees(trees)
    if chances is not None:
        block.set_confidence(chances)
    return block.to_conllu()
