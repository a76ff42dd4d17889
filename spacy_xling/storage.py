"""Files that are whole or absent, and plain versioned arrays inside them."""

import os
import shutil
import signal
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import srsly

from .errors import XlingError

DATA = Path(__file__).parent / "data"
FORMAT_VERSION = 2
Stored = TypeVar("Stored")
Migration = Callable[[int, dict[str, Any]], dict[str, Any]]


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder that is gone afterwards, even if the process is told to stop."""
    with _unwinding(), tempfile.TemporaryDirectory(dir=parent, prefix=".xling-") as folder:
        yield Path(folder)


@contextmanager
def _unwinding() -> Iterator[None]:
    """By default, SIGTERM and SIGHUP end Python without running any cleanup."""
    owner = os.getpid()

    def leave(number: int, frame: object) -> None:
        if os.getpid() != owner:  # A forked worker inherits this, and has nothing to clean.
            os._exit(128 + number)
        signal.signal(number, signal.SIG_IGN)  # A second one must not cut the cleanup short.
        raise SystemExit(128 + number)

    stops = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    may_handle = threading.current_thread() is threading.main_thread()
    ours = [n for n in stops if may_handle and signal.getsignal(n) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, and put the file or folder made there in `path`'s place on success."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(path.parent) as folder:
        new, old = folder / "new", folder / "old"
        yield new
        if path.exists():
            shutil.copymode(path, new)
        try:
            if path.is_dir() and new.is_dir():  # No system renames over a full folder.
                path.rename(old)
            os.replace(new, path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def pack_array(array: np.ndarray[Any, Any]) -> dict[str, Any]:
    """In half precision, where that loses nothing."""
    with np.errstate(over="ignore"):
        halved = array.astype("<f2")
    stored = halved if np.array_equal(halved, array) else array.astype("<f4")
    return {"dtype": stored.dtype.str, "shape": array.shape, "data": stored.tobytes()}


def unpack_array(packed: dict[str, Any]) -> np.ndarray[Any, Any]:
    return np.frombuffer(packed["data"], packed["dtype"]).reshape(packed["shape"]).astype("f4")


def pack(kind: str, content: dict[str, Any]) -> bytes:
    body = zlib.compress(srsly.msgpack_dumps(content), 1)  # Its checksum also reveals damage.
    return srsly.msgpack_dumps({"kind": kind, "version": FORMAT_VERSION, "body": body})


def unpack(
    kind: str,
    data: bytes,
    origin: object,
    build: Callable[..., Stored],
    migrate: Migration | None = None,
) -> Stored:
    """Check what `pack` wrote, and call `build` with its fields.

    `migrate` is told an earlier version with its fields, and returns today's.
    """
    try:
        stored = srsly.msgpack_loads(data)
        if stored["kind"] == kind and stored["version"] > FORMAT_VERSION:
            raise XlingError(
                f"{origin} has format version {stored['version']}, and this spacy_xling reads "
                f"up to {FORMAT_VERSION}. Upgrade spacy_xling."
            )
        if stored["kind"] != kind:
            raise ValueError
        fields = srsly.msgpack_loads(zlib.decompress(stored["body"]))
        if migrate and stored["version"] < FORMAT_VERSION:
            fields = migrate(stored["version"], fields)
        return build(**fields)
    except XlingError:
        raise
    except Exception:
        raise XlingError(
            f"{origin} is damaged, or is not a spacy_xling {kind}. Copy or build it again."
        ) from None
