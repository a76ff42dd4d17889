from typing import Annotated

from typer import Option

from ..annotation.report import page
from ..building import folders
from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..learning import tuning
from ..text.text import opening
from .options import Inputs, Model, Output, reads_corpus

MOST_WORDS = 100_000


@reads_corpus
def report(
    reading: Reading,
    inputs: Inputs,
    model: Model = None,
    output: Output = None,
    sentences: Annotated[int, Option("--sentences", "-n", min=0, help="Trees to draw.")] = 50,
) -> None:
    """Write an HTML page: trees, doubtful arcs, word order and the nearest sources.

    Trees in INPUT count as gold: the page scores the parser against them.
    """
    protect(output, reading.tag_map, *inputs)
    gold = opening((block.trees() for block in reading.corpus(inputs).blocks()), MOST_WORDS)
    text, parser = gold.without_trees(), folders.load_parser(model)
    if not model:
        parser = tuning.settle(parser, text)
    title = ", ".join(path.resolve().name for path in inputs)
    parse = parser.parse(text, confidence=True)
    write(output, [page(title, parse, gold, sentences, is_whole=len(gold) < MOST_WORDS)])
