from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..building import loading, packaging


def package(
    folder: Annotated[Path, Argument(metavar="DIR", help="A pipeline that `build` made.")],
    output: Annotated[Path, Argument(metavar="OUTPUT_DIR", help="Where the wheel goes.")],
    scores: Annotated[
        list[Path] | None, Option(help="What `evaluate --output` wrote, for the model card.")
    ] = None,
) -> None:
    """Make the wheel xx_xling_CODE, and print its path."""
    print(packaging.wheel(loading.locate(folder), output, packaging.read_scores(scores or [])))
