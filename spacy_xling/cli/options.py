"""What the commands share: the options for reading a corpus, and safe output."""

import gzip
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from typer import Argument, Option

from .. import storage
from ..corpus import files
from ..corpus.layouts import ALIASES, FORMATS
from ..corpus.reader import Corpus
from ..corpus.tagset import TagMap
from ..errors import XlingError

Inputs = Annotated[
    list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="A file, in place of standard output.")
]
Model = Annotated[
    str | None, Option("--model", "-m", help="A pipeline's folder, or an installed one's name.")
]


@dataclass
class Reading:
    """How to read the corpora of one command."""

    tag_map: Annotated[Path | None, Option(help="Two columns: your tag, a universal tag.")] = None
    format: Annotated[str | None, Option(help=f"The layout: {', '.join(FORMATS)}.")] = None
    columns: Annotated[
        str | None, Option(help="The word's and the tag's columns, as 2,4 or by their headings.")
    ] = None
    encoding: Annotated[str, Option(help="The input's text encoding.")] = "utf-8"

    def corpus(self, paths: Sequence[Path]) -> Corpus:
        columns = self.columns.split(",") if self.columns else []
        if len(columns) not in (0, 2):
            raise XlingError(
                "--columns names the word's column and the tag's, as in --columns 2,4."
            )
        if self.format and self.format not in (*FORMATS, *ALIASES):
            raise XlingError(f"--format is one of: {', '.join(FORMATS)}.")
        maps = [self.tag_map] if self.tag_map else []
        tags = TagMap.load(self.tag_map) if self.tag_map else TagMap()
        return Corpus(files.expand(paths, skip=maps), tags, self.format, columns, self.encoding)

    def side_corpus(self, *paths: Path) -> Corpus:
        """Trees or test text beside the main input: our own output, or a UD file, so UTF-8."""
        return replace(Reading(self.tag_map).corpus(paths), encoding=None)

    def protect(self, output: Path | None, *inputs: Path | None) -> None:
        """Refuse an output that is, or holds, one of the inputs."""
        if output is None or not output.exists():
            return
        for path in filter(None, (*inputs, self.tag_map)):
            path = Path("/dev/stdin") if path == files.STDIN else path
            if not path.exists():
                continue
            place, target = path.resolve(), output.resolve()
            if (
                path.samefile(output)
                or place.is_relative_to(target)
                or target.is_relative_to(place)
            ):
                raise XlingError(
                    f"{output} would overwrite the input {path}. Choose another output."
                )


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `reading` parameter as the options of Reading."""
    own = inspect.signature(command).parameters
    shared = inspect.signature(Reading).parameters

    @wraps(command)
    def run(**options: Any) -> None:
        command(reading=Reading(**{name: options.pop(name) for name in shared}), **options)

    parameters = [p for name, p in (*own.items(), *shared.items()) if name != "reading"]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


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
