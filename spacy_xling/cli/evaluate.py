import json
import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..annotation import raw as plain
from ..building import folders
from ..corpus import scores
from ..corpus.block import Block
from ..corpus.output import protect, write
from ..corpus.reader import map_blocks
from ..corpus.reading import Reading
from ..corpus.tagset import TagMap
from ..errors import XlingError
from ..text.arrays import UNKNOWN
from ..text.text import Text
from .options import Model, reads_corpus

log = logging.getLogger(__name__)


@reads_corpus
def evaluate(
    reading: Reading,
    gold: Annotated[Path, Argument(metavar="GOLD", help="A treebank.")],
    model: Model = None,
    predicted: Annotated[Path | None, Option(help="Trees for the same text.")] = None,
    raw: Annotated[bool, Option("--raw", help="Give the model GOLD's text alone.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write JSON here.")] = None,
    optional: Annotated[bool, Option("--optional", help="Succeed if GOLD has no trees.")] = False,
) -> None:
    """Print UAS and LAS: ours, without punctuation, and UD's official figures."""
    if bool(model) == bool(predicted):
        raise XlingError("Give either --model or --predicted.")
    protect(output, reading.tag_map, gold, predicted)
    blocks = list(reading.corpus([gold]))
    trees = Text.join([block.trees() for block in blocks])
    summary: dict[str, Any] = {}
    if (trees.heads == UNKNOWN).all():
        if not optional:
            raise XlingError(f"{gold} has no trees to score against. Give a treebank as GOLD.")
        log.info("%s has no trees, so there are no scores", gold)
    else:
        if predicted:
            comparison = scores.compare(blocks, list(reading.corpus([predicted]).blocks()))
        elif raw:
            comparison = scores.compare(blocks, _from_text(str(model), blocks))
        else:
            parse = folders.load_parser(model).parse(trees.without_trees())
            comparison = scores.Comparison.of(trees, parse.trees)
        summary = {**comparison.summary(), "raw": raw}
        _print(summary)
    if output:
        write(output, [json.dumps(summary, indent=2), "\n"])


def _from_text(model: str, gold: list[Block]) -> list[Block]:
    parser, chunks = folders.load_parser(model), plain.retag(model, gold)
    parsed = list(map_blocks(lambda block: block, chunks, TagMap()))
    for block in parsed:
        block.set_trees(parser.parse(block.text).trees)
    return parsed


def _print(summary: dict[str, Any]) -> None:
    print(f"Without punctuation, {summary['words']} words")
    print(f"  UAS        {summary['uas']:6.2f}\n  LAS        {summary['las']:6.2f}")
    print("UD's official F1, with punctuation")
    for name, value in summary["ud"].items():
        print(f"  {name.capitalize() if len(name) > 4 else name.upper():<10} {value:6.2f}")
