"""The options by which a user tells the parser more than tags."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from .sharing import shared

Teaching = dict[str, Any]  # The keywords of `Knowledge.read`.


def _teaching(
    trees: Annotated[
        list[Path] | None,
        Option(help="Corrected trees to learn from: a file or a folder. Repeat it for more."),
    ] = None,
    rules: Annotated[
        Path | None, Option(help="Your rules, such as: upos=NOUN Case=Dat -> iobj")
    ] = None,
    encoder: Annotated[
        bool, Option("--encoder", help="Also read XLM-R. Needs the extra `encoder`.")
    ] = False,
    encoder_path: Annotated[Path | None, Option(help="A local copy of the encoder.")] = None,
    teacher: Annotated[Path | None, Option(help="Your own teacher for an encoder.")] = None,
) -> Teaching:
    return {
        "trees": trees,
        "rules": rules,
        "encoder": encoder,
        "encoder_path": encoder_path,
        "teacher": teacher,
    }


takes_teaching = shared("teaching", _teaching)
