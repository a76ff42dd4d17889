"""A pipeline's folder to a wheel."""

import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

import srsly
from spacy.cli.package import package

from .. import storage
from ..errors import XlingError
from . import card, loading


def read_scores(paths: Iterable[Path]) -> dict[str, float]:
    """From what `evaluate --output` wrote to spaCy's names and fractions."""
    performance: dict[str, float] = {}
    for path in paths:
        try:
            scores = srsly.read_json(path)
            if scores and scores["raw"]:
                performance |= {f"raw_{k}": scores["ud"][k] / 100 for k in ("tokens", "uas", "las")}
            elif scores:
                performance |= {f"dep_{k}": scores[k] / 100 for k in ("uas", "las")}
        except (ValueError, KeyError, TypeError):
            raise XlingError(
                f"{path} holds no scores. Write it with `evaluate --output`."
            ) from None
    return performance


def wheel(folder: Path, output: Path, performance: dict[str, float]) -> Path:
    loading.load(folder)  # A damaged pipeline must not become a wheel.
    with tempfile.TemporaryDirectory() as scratch:
        copy, projects = Path(scratch, "pipeline"), Path(scratch, "projects")
        shutil.copytree(folder, copy)
        projects.mkdir()
        meta = srsly.read_json(copy / "meta.json")
        card.write({**meta, "performance": meta.get("performance", {}) | performance}, copy)
        with redirect_stdout(io.StringIO()):
            package(copy, projects, create_sdist=False)
        [project] = projects.iterdir()
        # Without isolation, the build needs no network.
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", str(project)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise XlingError(
                f"The wheel could not be built:\n{(result.stdout + result.stderr)[-1500:]}"
            )
        [built] = project.glob("dist/*.whl")
        storage.write_bytes(output / built.name, built.read_bytes())
    return output / built.name
