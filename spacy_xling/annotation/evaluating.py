"""The recipe of `evaluate`: a model, or a file of trees, beside a treebank."""

import logging
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from ..building import loading
from ..building.taught import was_taught
from ..corpus import scores
from ..corpus.block import Block
from ..corpus.chunks import block_of
from ..corpus.reader import map_blocks
from ..corpus.reading import Reading
from ..corpus.scores import Comparison
from ..corpus.tagset import TagMap
from ..errors import XlingError
from ..tagger.guessing import Guesser, report_guesses
from ..text.arrays import UNKNOWN
from ..text.text import Text
from . import raw as plain

log = logging.getLogger(__name__)


class NothingToScore(XlingError):
    """The treebank has no tree that could test the parser."""


def of_file(reading: Reading, gold_path: Path, predicted_path: Path) -> dict[str, Any]:
    gold = _treebank(reading, gold_path)
    predicted = list(reading.corpus([predicted_path], untagged=True).blocks())
    if not _has_trees(predicted):
        raise XlingError(f"{predicted_path} has no trees. Give --predicted what `parse` wrote.")
    return scores.compare(gold, predicted).summary() | {"raw": False}


def of_model(reading: Reading, gold_path: Path, model: str, raw: bool) -> dict[str, Any]:
    whole = _treebank(reading, gold_path)
    gold = list(_untaught(whole, model))
    if not _has_trees(gold):
        raise NothingToScore(
            f"{model} was taught every tree of {gold_path}, so they cannot test it. "
            "Give GOLD other trees, or see the cross-validated score of `report --trees`."
        )
    if left_out := _count_sentences(whole) - _count_sentences(gold):
        log.warning("Left out %d sentence(s) whose trees the model was taught", left_out)
    comparison = _from_text(model, gold) if raw else _from_tags(model, gold)
    facts = {"raw": raw, "model": loading.identity(model), "left_out": left_out}
    return comparison.summary() | facts


def _treebank(reading: Reading, path: Path) -> list[Block]:
    blocks = list(reading.corpus([path], untagged=True))
    if not _has_trees(blocks):
        raise NothingToScore(f"{path} has no trees to score against. Give a treebank as GOLD.")
    return blocks


def _has_trees(blocks: Sequence[Block]) -> bool:
    # A list, so that every block's trees are checked while their lines are still known.
    return any([(block.trees().heads != UNKNOWN).any() for block in blocks])  # noqa: C419


def _count_sentences(blocks: Sequence[Block]) -> int:
    return sum(block.sentence_count for block in blocks)


def _untaught(blocks: Sequence[Block], model: str) -> Iterator[Block]:
    for block in blocks:
        is_taught = was_taught(model, block.text)
        if not is_taught.any():
            yield block
        elif not is_taught.all():
            yield block_of("".join(compress(block.sentences(), ~is_taught)).encode())


def _from_tags(model: str, gold: Sequence[Block]) -> Comparison:
    trees = Text.join([block.trees() for block in gold])
    text = Guesser.fit(trees)(trees.without_trees())
    report_guesses(int((trees.tags == UNKNOWN).sum()))
    return Comparison.of(trees, loading.load_parser(model).parse(text).trees)


def _from_text(model: str, gold: Sequence[Block]) -> Comparison:
    parser = loading.load_parser(model)
    blocks = list(map_blocks(lambda block: block, plain.retag(model, gold), TagMap()))
    for block in blocks:
        block.set_trees(parser.parse(block.text).trees)
    return scores.compare(gold, blocks)
