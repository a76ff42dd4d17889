from functools import partial
from typing import Annotated

from typer import Option

from ..annotation import parallel, streaming
from ..annotation import raw as plain
from ..corpus.output import protect, write
from ..corpus.reader import map_blocks
from ..corpus.reading import Reading
from .options import Inputs, Model, Output, reads_corpus


@reads_corpus
def parse(
    reading: Reading,
    inputs: Inputs,
    model: Model = None,
    output: Output = None,
    raw: Annotated[bool, Option("--raw", help="INPUT is plain text. Needs --model.")] = False,
    confidence: Annotated[bool, Option("--confidence", help="Add HeadConfidence to MISC.")] = False,
    keep_heads: Annotated[
        bool, Option("--keep-heads", help="Keep INPUT's heads and labels, and complete its trees.")
    ] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, help="Worker processes.")] = 1,
    scheduler: Annotated[
        str | None, Option(help="Run on the Dask cluster at this address.")
    ] = None,
) -> None:
    """Turn tagged text into CoNLL-U trees.

    With no model, the bundled parser first fits itself to INPUT's language.
    """
    protect(output, reading.tag_map, *inputs)
    corpus = reading.corpus(inputs)
    if raw:
        chunks = plain.read(model, corpus.paths, corpus.encoding)
    else:
        chunks = corpus.chunks()
    parser, chunks = streaming.parser_for(model, chunks, corpus.tag_map)
    job = partial(streaming.annotate, parser, keep_heads=keep_heads, confidence=confidence)
    write(output, map_blocks(job, chunks, corpus.tag_map, parallel.mapper(jobs, scheduler)))
