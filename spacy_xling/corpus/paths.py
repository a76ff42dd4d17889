"""Files as a Python program names them: a string or a Path, one or many."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

File = str | PathLike[str]
Files = File | Iterable[File]


def as_path(given: File | None) -> Path | None:
    return None if given is None else Path(given)


def as_paths(given: Files | None) -> list[Path]:
    if isinstance(given, str | PathLike):
        return [Path(given)]
    return [Path(file) for file in given or ()]
