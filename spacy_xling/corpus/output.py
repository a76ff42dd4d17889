"""Results go to a file whole or not at all, and never over an input."""

import gzip
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from .. import storage
from ..errors import XlingError
from . import files
from .chunks import block_of

log = logging.getLogger(__name__)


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


def refuse_existing(output: Path | None) -> None:
    """For a batch to correct: the file that is there may hold days of work."""
    if output and output != files.STDIN and output.is_file():
        raise XlingError(f"{output} exists, and may hold your corrections. Choose a new name.")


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
    size = 0
    with opened(output) as stream, ExitStack() as stack:
        if output and output.suffix == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))  # type: ignore[assignment]
        for piece in pieces:
            size += stream.write(piece.encode() if isinstance(piece, str) else piece)
        if not size:
            _spare(output)


def write_corpus(output: Path | None, conllu: Iterable[bytes]) -> None:
    """Runs of sentences as they are, or as a DocBin where the name ends in .spacy."""
    if output and output.suffix.lower() == ".spacy":
        from .formats import docbin

        log.info("%s is a DocBin, which holds no comments and no MISC", output)
        blocks = (block_of(piece) for piece in conllu if piece)
        if first := next(blocks, None):
            conllu = [docbin.write(chain([first], blocks))]
        else:
            _spare(output)
            conllu = [docbin.write([])]
    write(output, conllu)


def _spare(output: Path | None) -> None:
    """With nothing to write, a file that has something in it must stay."""
    if output and output != files.STDIN and output.is_file() and output.stat().st_size:
        raise XlingError(f"There are no words to write, so {output} is left as it was.")
