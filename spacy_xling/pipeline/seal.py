"""Checksums of a pipeline's files, since spaCy loads damaged weights without a word.

They lie in the parser's own folder, so that the component can check them when it is loaded, and
drop them when the user saves a changed pipeline over the old one.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import srsly

from ..errors import XlingError

FILE_NAME = "checksums.json"


def checksum(path: Path) -> str:
    # Git on Windows changes the line ends of the JSON files, which does no harm.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def write(component: Path, names: Iterable[str]) -> None:
    """`names` are relative to the pipeline's folder, which holds the folder `component`."""
    checksums = {name: checksum(component.parent / name) for name in names}
    srsly.write_json(component / FILE_NAME, checksums)


def remove(component: Path) -> None:
    (component / FILE_NAME).unlink(missing_ok=True)


def check(component: Path) -> None:
    folder, own = component.parent, component / FILE_NAME
    if not own.is_file() or not (folder / "config.cfg").is_file():  # A component on its own.
        return
    try:
        checksums = srsly.read_json(own)
    except ValueError:
        raise _damaged(own) from None
    for name, expected in checksums.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise _damaged(folder / name)


def _damaged(path: Path) -> XlingError:
    return XlingError(
        f"{path} is damaged or missing. Copy or build the pipeline again. "
        "If you changed it on purpose, save the whole pipeline with nlp.to_disk."
    )
