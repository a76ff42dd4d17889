"""What the commands share: their inputs, and the options for reading them."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..corpus.reading import Reading
from ..corpus.recognition import FORMAT_NAMES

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


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `reading` parameter as the options of Reading."""
    own = inspect.signature(command).parameters
    shared = inspect.signature(_reading).parameters

    @wraps(command)
    def run(**options: Any) -> None:
        command(reading=_reading(**{name: options.pop(name) for name in shared}), **options)

    parameters = [p for name, p in (*own.items(), *shared.items()) if name != "reading"]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
