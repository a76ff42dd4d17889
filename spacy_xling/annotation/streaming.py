"""Parsing a corpus of any size, a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..corpus import marks
from ..corpus.block import Block
from ..corpus.chunks import Chunk
from ..corpus.reader import read_ahead
from ..corpus.tagset import TagMap
from ..learning import tuning
from ..learning.corrections import with_trees_of
from ..parser.parser import Parser
from ..tagger.guessing import Guesser
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text

GLANCE = 10_000  # Words. Enough to see that a model suits the text, and that the text has tags.


def look_ahead(
    chunks: Iterator[Chunk], tag_map: TagMap, will_learn: bool
) -> tuple[list[Block], Iterator[Chunk]]:
    """As much of the corpus's opening as there is use for, and then all the chunks again."""
    if not will_learn:
        blocks, chunks = read_ahead(chunks, tag_map, GLANCE, untagged=True)
        if not any((block.tags == UNKNOWN).any() for block in blocks):
            return blocks, chunks
    return read_ahead(chunks, tag_map, tuning.OPENING, untagged=True)


class Annotated(NamedTuple):
    conllu: bytes
    words: int
    guesses: int  # Words that had no tag.
    kept: int  # Sentences that the input marks as corrected.
    rule_counts: Array | None


@dataclass(frozen=True)
class Annotator:
    """What is done to each block, in this process or in a worker."""

    parser: Parser
    guesser: Guesser
    corrected: Text  # Where the corpus repeats one of these sentences, it gets the same tree.
    keep_heads: bool = False
    confidence: bool = False

    def __call__(self, block: Block) -> Annotated:
        if guesses := int((block.tags == UNKNOWN).sum()):
            block.set_tags(self.guesser(block.text))
        is_marked = marks.corrected_in(block)
        text = with_trees_of(self.corrected, self._given(block, is_marked), same_tags=True)
        parse = self.parser.parse(text, confidence=self.confidence)
        block.set_tags(parse.trees)
        block.set_trees(parse.trees)
        if parse.confidence is not None and parse.arc_confidence is not None:
            is_left = is_marked.repeat(text.lengths)
            chances = (parse.confidence, parse.arc_confidence)
            block.set_confidence(*(np.where(is_left, np.nan, part) for part in chances))
        counts = parse.ruled.counts if parse.ruled else None
        return Annotated(block.to_conllu(), len(block), guesses, int(is_marked.sum()), counts)

    def _given(self, block: Block, is_marked: Array) -> Text:
        """The block's words, with the arcs that must stay."""
        if self.keep_heads:
            return block.trees(one_root=True)
        if not is_marked.any():
            return block.text
        trees, is_kept = block.trees(one_root=True), is_marked.repeat(block.text.lengths)
        labels = Column.of(np.where(is_kept, trees.deprels.tolist(), "_").tolist())
        return replace(trees, heads=np.where(is_kept, trees.heads, UNKNOWN), deprels=labels)
