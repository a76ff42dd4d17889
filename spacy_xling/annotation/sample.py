"""A corpus's opening, parsed and kept in memory, as `suggest` and `report` need it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..building.taught import was_taught
from ..corpus import marks
from ..corpus.block import Block
from ..corpus.reading import Reading
from ..learning.accounts import Account
from ..learning.corrections import with_trees_of
from ..learning.knowledge import Knowledge
from ..tagger.guessing import report_guesses
from ..text.arrays import Array
from ..text.text import Text, up_to
from .settling import Settled, settle


@dataclass(frozen=True)
class Sample:
    blocks: Sequence[Block]
    corpus_words: int  # With the rest of the corpus.
    given: Text  # With any trees that the input has.
    is_taught: Array  # For each sentence: the parser has learned a corrected tree of it.
    trees: Text  # The parser's, or the corrected ones.
    confidence: Array
    arc_confidence: Array
    settled: Settled
    accounts: Sequence[Account]

    @classmethod
    def read(
        cls,
        reading: Reading,
        inputs: list[Path],
        knowledge: Knowledge,
        model: str | None,
        size: int,
    ) -> "Sample":
        """About `size` words. The rest is only counted and checked."""
        rest = reading.corpus(inputs, untagged=True).blocks()
        blocks = up_to(size, rest)
        corpus_words = sum(map(len, blocks)) + sum(map(len, rest))
        settled = settle(blocks, knowledge, model, confidence=True)
        report_guesses(settled.guesses)

        given, corrected = Text.join([block.trees() for block in blocks]), settled.knowledge.trees
        is_taught = was_taught(model, given) | np.isin(
            given.fingerprints(), corrected.fingerprints()
        )
        text = with_trees_of(corrected, given.without_trees(), same_tags=False)
        trees, confidence, arc_confidence, ruled = settled.parser.parse(text, confidence=True)
        assert confidence is not None and arc_confidence is not None
        accounts = settled.review(ruled.counts if ruled else None, len(text))
        parts = (trees, confidence, arc_confidence, settled, accounts)
        return cls(blocks, corpus_words, given, is_taught, *parts)

    @property
    def is_whole(self) -> bool:
        return len(self.given) == self.corpus_words

    @property
    def is_marked(self) -> Array:
        """For each sentence, whether the input says that it is corrected."""
        return np.concatenate([marks.corrected_in(block) for block in self.blocks])

    def sentences(self) -> Iterator[str]:
        """Each as CoNLL-U, with its tree and its confidence."""
        first = 0
        for block in self.blocks:
            last = first + block.sentence_count
            trees, words = (
                self.trees.take(range(first, last)),
                slice(*self.trees.starts[[first, last]]),
            )
            block.set_tags(trees)
            block.set_trees(trees)
            block.set_confidence(self.confidence[words], self.arc_confidence[words])
            yield from block.sentences()
            first = last
