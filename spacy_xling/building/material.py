"""The corpus that a pipeline learns from, with a tag on every word."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..corpus.block import Block
from ..corpus.reader import Corpus, map_blocks
from ..errors import XlingError
from ..learning import tuning
from ..learning.knowledge import Knowledge
from ..pipeline import plain
from ..tagger.guessing import Guesser, report_guesses
from ..text.arrays import UNKNOWN
from ..text.text import Text, up_to
from . import front

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    blocks: Sequence[Block]  # The corpus's opening, from which all but the vectors learn.
    text: Text  # The same words.
    rest: Iterator[Text]
    guesser: Guesser

    @classmethod
    def read(cls, blocks: Iterator[Block], knowledge: Knowledge) -> "Material":
        first = up_to(tuning.OPENING, blocks)
        if not sum(map(len, first)):
            raise XlingError("The input has no words. Give `build` some text to learn from.")
        guesser = knowledge.guesser(_text_of(first))
        if not guesser.fallback:
            first = up_to(front.OPENING, chain(first, blocks))
        elif next(blocks, None) is not None:
            log.info("The encoder is slow, so it tags the first %d words", sum(map(len, first)))
            blocks = iter([])
        report_guesses(fill_tags(first, guesser))
        return cls(first, _text_of(first), (guesser(block.text) for block in blocks), guesser)

    @property
    def is_predicted(self) -> bool:
        """Whether the encoder gave the tags, now or in an earlier `parse`."""
        return bool(self.guesser.fallback or self.text.is_guessed.all())


def blocks_of(corpus: Corpus, *, raw: bool, lines: bool) -> Iterator[Block]:
    if not raw:
        return corpus.blocks()
    chunks = plain.read(None, corpus.paths, corpus.encoding, lines)
    return map_blocks(lambda block: block, chunks, corpus.tag_map, untagged=True)


def fill_tags(blocks: Sequence[Block], guesser: Guesser) -> int:
    """Returns how many were missing. The guesser sees all the blocks at once, however small."""
    missing = sum(int((block.tags == UNKNOWN).sum()) for block in blocks)
    if missing:
        tagged, start = guesser(_text_of(blocks)), 0
        for block in blocks:
            count = block.text.sentence_count
            block.set_tags(tagged.take(np.arange(start, start + count)))
            start += count
    return missing


def _text_of(blocks: Iterable[Block]) -> Text:
    return Text.join([block.text for block in blocks])
