from typing import Annotated

from typer import Option

from ..annotation.report import MOST_WORDS, page
from ..annotation.sample import Sample
from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..learning.knowledge import Knowledge
from .options import Inputs, Model, Output, reads_corpus
from .teaching import Teaching, takes_teaching


@reads_corpus
@takes_teaching
def report(
    reading: Reading,
    teaching: Teaching,
    inputs: Inputs,
    model: Model = None,
    output: Output = None,
    sentences: Annotated[int, Option("--sentences", "-n", min=0, help="Trees to draw.")] = 50,
) -> None:
    """Write an HTML page: trees, doubtful arcs, word order, and rules to copy.

    Trees in INPUT count as gold: the page scores the parser against them. With --trees, it shows
    how much is corrected, and a cross-validated score.
    """
    knowledge = Knowledge.read(reading, **teaching)
    protect(output, reading.tag_map, *inputs, *knowledge.paths)
    sample = Sample.read(reading, inputs, knowledge, model, MOST_WORDS)
    title = ", ".join(path.resolve().name for path in inputs)
    write(output, [page(title, sample, sentences)])
