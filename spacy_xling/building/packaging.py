"""A pipeline's folder to a wheel."""

import io
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import srsly
from packaging.version import InvalidVersion, Version
from spacy.cli import package

from .. import storage
from ..errors import XlingError
from ..pipeline import seal
from . import credits, loading, own_wheel, saving

log = logging.getLogger(__name__)

_DATED = re.compile(r"-0\.\d{8}\.\d{1,6}-")  # In the name of a wheel whose version we chose.
_SPACY_PARTS = ("meta.json", "config.cfg", "tokenizer", "vocab")


def wheel(
    folder: Path, output: Path, scores: Sequence[Path] = (), version: str | None = None
) -> Path:
    """Write the pipeline's wheel into `output`, with the wheel of spacy_xling that it needs."""
    meta = _meta_to_publish(folder, scores, version)
    loading.load(folder)  # A damaged pipeline must not become a wheel.
    if not (folder / loading.COMPONENT / seal.FILE_NAME).is_file():
        log.warning("spaCy saved %s, so its vocab holds the words of any text it had read", folder)
    with storage.scratch_folder() as scratch:
        copy = scratch / "pipeline"
        for name in _own_files(folder, meta):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, copy / name)
        saving.finish(copy, meta, earlier=folder)
        built = _build(copy, scratch / "projects")
        path, library = output / built.name, own_wheel.write(output)
        if path.exists():
            log.warning("%s is replaced, but pip keeps an installed copy of that version", path)
        storage.write_bytes(path, built.read_bytes())
    if not version:
        _remove_earlier(path)
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    log.info("Install it with: %s", join(["pip", "install", str(library), str(path)]))
    return path


def _meta_to_publish(folder: Path, scores: Sequence[Path], version: str | None) -> dict[str, Any]:
    meta = loading.meta_of(folder)
    facts = meta.get("xling", {})
    if facts and "format" not in facts:
        raise XlingError(
            f"{folder} is in format 1, from which its corpus can be read. "
            "Rebuild it with `python -m spacy xling build`, and package that."
        )
    facts.pop("trees", None)  # Hashes of whole sentences, from a --parser of format 1.
    # A pipeline that `spacy train` made has no credits in its meta.
    sources = meta.get("sources") or loading.load_parser(folder).credits
    return {
        **meta,
        "sources": sources,
        "license": meta.get("license") or credits.licence_of(sources),
        "version": _checked(version) if version else _dated_version(),
        "performance": meta.get("performance", {}) | _read_scores(scores, folder),
        "xling": {**facts, "library": own_wheel.FILE_NAME},
    }


def _dated_version() -> str:
    """pip leaves an installed package alone unless the new wheel's version differs."""
    return _checked(datetime.now(UTC).strftime("0.%Y%m%d.%H%M%S"))


def _checked(version: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        raise XlingError(f"pip cannot read the version {version!r}. Try one like 1.2.0.") from None


def _read_scores(paths: Iterable[Path], folder: Path) -> dict[str, float]:
    """From what `evaluate --output` wrote to spaCy's names and fractions."""
    performance: dict[str, float] = {}
    remedy = f"Write it with `evaluate --model {folder} --output`."
    for path in paths:
        try:
            scores = srsly.read_json(path)
            if scores == {}:  # As from `evaluate --optional`, where there are no gold trees.
                continue
            if scores["raw"]:
                performance |= {f"raw_{k}": scores["ud"][k] / 100 for k in ("tokens", "uas", "las")}
            else:
                performance |= {f"dep_{k}": scores[k] / 100 for k in ("uas", "las")}
        except (ValueError, KeyError, TypeError):
            raise XlingError(f"{path} holds no scores. {remedy}") from None
        if scores.get("model") != loading.identity(folder):
            raise XlingError(f"The scores in {path} are not those of this model. {remedy}")
    return performance


def _own_files(folder: Path, meta: dict[str, Any]) -> list[str]:
    """What `build` wrote, and any component that the user has added with spaCy."""
    written = meta["xling"].get("files", [])
    added = {*_SPACY_PARTS, *meta.get("components", ())} - set(map(_top, written))
    own = []
    for name in saving.files_in(folder):
        if name in written or _top(name) in added:
            own.append(name)
        else:
            log.info("%s: left out, as it is not part of the pipeline", folder / name)
    return own


def _top(name: str) -> str:
    return name.partition("/")[0]


def _build(pipeline: Path, projects: Path) -> Path:
    projects.mkdir()
    with redirect_stdout(io.StringIO()):
        package(pipeline, projects, create_sdist=False)
    [project] = projects.iterdir()
    # -P keeps out any build.py in the working folder. Without isolation, no network is needed.
    command = [sys.executable, "-P", "-m", "build", "--wheel", "--no-isolation"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    if result.returncode:
        raise XlingError(
            f"The wheel could not be built:\n{(result.stdout + result.stderr)[-1500:]}"
        )
    [built] = project.glob("dist/*.whl")
    return built


def _remove_earlier(wheel: Path) -> None:
    """A wheel with no version of the user's own replaces the last such, so a glob finds one."""
    for path in wheel.parent.glob(f"{wheel.name.partition('-')[0]}-*.whl"):
        if path != wheel and _DATED.search(path.name):
            path.unlink()
