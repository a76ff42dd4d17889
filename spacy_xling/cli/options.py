"""What the commands share: their inputs, and the options for reading them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpus.reading import Reading
from ..corpus.recognition import FORMAT_NAMES
from .sharing import shared

Inputs = Annotated[
    list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="A file, in place of standard output.")
]
Model = Annotated[
    str | None, Option("--model", "-m", help="A pipeline's folder, or an installed one's name.")
]


def _reading(
    tag_map: Annotated[Path | None, Option(help="Your tags, each with a universal tag.")] = None,
    format: Annotated[str | None, Option(help=f"The layout: {FORMAT_NAMES}.")] = None,
    columns: Annotated[
        str | None,
        Option(
            help="The word's and the tag's columns, tiers or markers, as 2,4 or by their names. "
            "Then any of lemma=, gloss= and translation=."
        ),
    ] = None,
    encoding: Annotated[str, Option(help="The input's text encoding.")] = "utf-8",
) -> Reading:
    return Reading(tag_map, format, columns, encoding)


reads_corpus = shared("reading", _reading)
