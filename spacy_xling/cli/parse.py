from typing import Annotated

from typer import Option

from ..annotation import parsing
from ..corpus.output import protect, write_corpus
from ..corpus.reading import Reading
from ..learning.knowledge import Knowledge
from .options import Inputs, Model, Output, reads_corpus
from .teaching import Teaching, takes_teaching


@reads_corpus
@takes_teaching
def parse(
    reading: Reading,
    teaching: Teaching,
    inputs: Inputs,
    model: Model = None,
    output: Output = None,
    raw: Annotated[
        bool, Option("--raw", help="INPUT is plain text. Needs --model or --encoder.")
    ] = False,
    lines: Annotated[
        bool, Option("--lines", help="With --raw, each line is one sentence.")
    ] = False,
    confidence: Annotated[
        bool, Option("--confidence", help="Add HeadConfidence and ArcConfidence to MISC.")
    ] = False,
    keep_heads: Annotated[
        bool, Option("--keep-heads", help="Keep INPUT's heads and labels, and complete its trees.")
    ] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, help="Worker processes.")] = 1,
    scheduler: Annotated[
        str | None, Option(help="Run on the Dask cluster at this address.")
    ] = None,
) -> None:
    """Turn tagged text into CoNLL-U trees.

    With no model, the bundled parser first fits itself to INPUT's language. The sentences
    of --trees are written in place of the parser's.
    """
    knowledge = Knowledge.read(reading, **teaching)
    protect(output, reading.tag_map, *inputs, *knowledge.paths)
    pieces = parsing.conllu(
        reading,
        inputs,
        knowledge,
        model=model,
        raw=raw,
        lines=lines,
        confidence=confidence,
        keep_heads=keep_heads,
        jobs=jobs,
        scheduler=scheduler,
    )
    write_corpus(output, pieces)
