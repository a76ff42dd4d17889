from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..sources import assets


def fetch(
    what: Annotated[
        str, Argument(help="A language's code, or one of: source, target, ud1, table1, parallel.")
    ],
    output: Annotated[Path, Option("--output", "-o")] = Path("assets/downloads"),
    only_for: Annotated[
        Path | None, Option(help="Download nothing unless this corpus is inside the output folder.")
    ] = None,
) -> None:
    """Download pinned treebanks, from XLING_MIRROR if that is set.

    A language goes to CODE/text and CODE/test. A group goes to GROUP/TREEBANK.
    """
    if group := assets.listed(what):
        for asset in group:
            asset.fetch(output / what / asset.treebank)
        return
    is_wanted = only_for is None or only_for.resolve().is_relative_to(output.resolve())
    parts = assets.of_language(what) if is_wanted else ([], [])
    for part, files in zip(("text", "test"), parts):
        (output / what / part).mkdir(parents=True, exist_ok=True)
        for asset in files:
            asset.fetch(output / what / part)
