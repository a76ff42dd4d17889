from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..building import loading, packaging


def package(
    folder: Annotated[Path, Argument(metavar="DIR", help="A pipeline that `build` made.")],
    output: Annotated[Path, Argument(metavar="OUTPUT_DIR", help="Where the wheels go.")],
    scores: Annotated[
        list[Path] | None, Option(help="What `evaluate --output` wrote for DIR, for the card.")
    ] = None,
    version: Annotated[
        str | None, Option(help="The wheel's version. By default it is made from the time.")
    ] = None,
) -> None:
    """Make the wheel xx_xling_CODE, and print its path. spacy_xling's own wheel goes beside it."""
    print(packaging.wheel(loading.locate(folder), output, scores or [], version))
