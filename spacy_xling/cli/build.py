from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from ..building import recipe
from ..corpus.reading import Reading
from .options import Inputs, reads_corpus
from .teaching import Teaching, takes_teaching


@reads_corpus
@takes_teaching
def build(
    reading: Reading,
    teaching: Teaching,
    inputs: Inputs,
    lang: Annotated[str, Option("--lang", "-l", help="The language's code.")],
    output: Annotated[Path, Option("--output", "-o", help="The pipeline's folder.")],
    raw: Annotated[bool, Option("--raw", help="INPUT is plain text. Needs --encoder.")] = False,
    lines: Annotated[
        bool, Option("--lines", help="With --raw: each line is one sentence.")
    ] = False,
    tagger: Annotated[bool, Option(help="Learn sentences, tags, features and lemmas.")] = True,
    adapt: Annotated[bool, Option(help="Train the parser on a teacher's trees for INPUT.")] = True,
    dev: Annotated[Path | None, Option(help="Tagged text to test the tagger on.")] = None,
    vectors: Annotated[Path | None, Option(help="A table that `vectors` wrote.")] = None,
    parser: Annotated[
        str | None, Option(help="Start from this pipeline's parser, not the bundled one.")
    ] = None,
    name: Annotated[str | None, Option(help="Call it xx_xling_NAME, not xx_xling_LANG.")] = None,
    credit: Annotated[str | None, Option(help="The corpus's name and makers.")] = None,
    licence: Annotated[str | None, Option(help="The corpus's licence.")] = None,
    origin: Annotated[
        Path | None, Option(help="The download that INPUT was converted from, to credit it.")
    ] = None,
) -> None:
    """Make a spaCy pipeline for one language from tagged text. Trees in INPUT are ignored."""
    recipe.build(
        inputs,
        lang=lang,
        output=output,
        raw=raw,
        lines=lines,
        tagger=tagger,
        adapt=adapt,
        dev=dev,
        vectors=vectors,
        parser=parser,
        name=name,
        credit=credit,
        licence=licence,
        origin=origin,
        **teaching,
        **asdict(reading),
    )
