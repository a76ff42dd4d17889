"""From a corpus's opening to its parser: how `parse`, `suggest` and `report` all begin."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..building import loading
from ..corpus.block import Block
from ..learning import tuning
from ..learning.accounts import Account
from ..learning.knowledge import Knowledge
from ..parser.parser import Parser
from ..tagger.guessing import Guesser
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text, opening

log = logging.getLogger(__name__)

LEAST_COVERAGE = 0.1  # A model that knows a smaller share of the words is for another language.
LEAST_TO_JUDGE = 20  # Words.


@dataclass(frozen=True)
class Settled:
    text: Text  # The opening, with every tag.
    guesser: Guesser
    guesses: int  # Words of the opening's blocks that had no tag.
    knowledge: Knowledge
    model: Parser | None  # As it was stored.
    parser: Parser

    @cached_property
    def untaught(self) -> Parser:
        """The teacher, as it was before it learned from these trees and these rules."""
        start = self.model or replace(Parser.bundled(), table=self.parser.table)
        return tuning.untaught_teacher(start, self.text, self.knowledge)

    def review(self, counts: Array | None, words: int) -> list[Account]:
        """Say what is amiss in the trees, and what the rules did, after parsing so many words."""
        if not self.knowledge.rules and not len(self.knowledge.trees):
            return []
        is_student = self.parser.encode is None and (not self.model or len(self.knowledge.trees))
        if is_student:  # It has learned the rules, so its own counts would say little.
            counts = None
        return self.knowledge.review(self.untaught, self.text, counts, words)


def settle(
    blocks: Sequence[Block], knowledge: Knowledge, model_name: str | None, *, confidence: bool
) -> Settled:
    """The opening's blocks get their missing tags on the way."""
    model = loading.load_parser(model_name) if model_name else None
    guesser = knowledge.guesser(_opening(blocks))
    guesses = sum(int((block.tags == UNKNOWN).sum()) for block in blocks)
    for block in blocks:
        block.set_tags(guesser(block.text))
    text = _opening(blocks)
    knowledge = knowledge.beside(text, guesser)
    if model:
        _warn_if_foreign(model, str(model_name), text)
    if len(text):
        parser = tuning.settle(text, knowledge, model, confidence=confidence)
    else:
        parser = model or Parser.bundled()
    return Settled(text, guesser, guesses, knowledge, model, parser)


def _opening(blocks: Sequence[Block]) -> Text:
    return opening((block.text for block in blocks), tuning.OPENING)


def _warn_if_foreign(model: Parser, name: str, text: Text) -> None:
    if not model.table or len(text) < LEAST_TO_JUDGE:
        return
    if (coverage := model.table.coverage(text)) < LEAST_COVERAGE:
        log.warning(
            "%s knows only %.0f%% of these words, so it may be for another language or spelling. "
            "For tagged text, leave out --model, and the parser will fit itself to it.",
            *(name, 100 * coverage),
        )
