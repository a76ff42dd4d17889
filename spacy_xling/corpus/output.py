"""Results go to a file whole or not at all, and never over an input."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from .. import storage
from ..errors import XlingError
from . import files


def protect(output: Path | None, *inputs: Path | None) -> None:
    """Refuse an output that is, or holds, one of the inputs."""
    if output is None or not output.exists():
        return
    for path in filter(None, inputs):
        path = Path("/dev/stdin") if path == files.STDIN else path
        if not path.exists():
            continue
        place, target = path.resolve(), output.resolve()
        if path.samefile(output) or place.is_relative_to(target) or target.is_relative_to(place):
            raise XlingError(f"{output} would overwrite the input {path}. Choose another output.")


@contextmanager
def opened(output: Path | None) -> Iterator[BinaryIO]:
    if output is None or output == files.STDIN:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif output.is_dir():
        raise XlingError(f"{output} is a folder. Give --output a file's name.")
    elif output.exists() and not output.is_file():  # A pipe or a device cannot be replaced.
        with output.open("wb") as stream:
            yield stream
    else:
        with storage.replacing(output) as scratch, scratch.open("wb") as stream:
            yield stream


def write(output: Path | None, pieces: Iterable[str | bytes]) -> None:
    with opened(output) as stream, ExitStack() as stack:
        if output and output.suffix == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))  # type: ignore[assignment]
        for piece in pieces:
            stream.write(piece.encode() if isinstance(piece, str) else piece)
