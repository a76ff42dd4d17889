"""Finding and opening a pipeline that `build` or `train` made."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language

from ..errors import XlingError
from ..parser.parser import FILE_NAME, Parser
from ..pipeline import seal

COMPONENT = "xling_parser"


def locate(model: str | Path) -> Path:
    """The folder of a pipeline that is given as a folder or as an installed package's name."""
    folder = Path(model)
    if not (folder / "config.cfg").is_file() and spacy.util.is_package(str(model)):
        package = spacy.util.get_package_path(str(model).replace("-", "_"))
        folder = next(package.glob("*/config.cfg"), package).parent
    if not (folder / "config.cfg").is_file():
        raise XlingError(
            f"{model} is neither a pipeline's folder nor an installed pipeline. "
            "Make one with `python -m spacy xling build`."
        )
    return folder


def load_parser(model: str | Path | None) -> Parser:
    """A pipeline's parser, without the cost of loading the rest. None is the bundled one."""
    if model is None:
        return Parser.bundled()
    folder = locate(model)
    return Parser.load(next(folder.glob(f"*/{FILE_NAME}"), folder / COMPONENT / FILE_NAME))


def load(model: str | Path, exclude: Sequence[str] = ()) -> Language:
    folder = locate(model)
    meta_of(folder)
    seal.check(folder / COMPONENT)  # Before spaCy stumbles, and even if the parser is excluded.
    try:
        return spacy.load(folder, exclude=exclude)
    except XlingError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise XlingError(f"{model} is damaged or too new ({cause}). Build it again.") from None


def meta_of(model: str | Path) -> dict[str, Any]:
    path = locate(model) / "meta.json"
    try:
        meta = srsly.read_json(path)
    except ValueError:
        meta = None
    if not isinstance(meta, dict):
        raise XlingError(f"{path} is damaged or missing. Copy or build the pipeline again.")
    return meta


def facts_of(model: str | Path) -> dict[str, Any]:
    """What `build` noted about a pipeline."""
    return meta_of(model).get("xling", {})


def identity(model: str | Path) -> str:
    """Names the weights that a score belongs to. Editing the card or packaging leaves it alone."""
    folder = locate(model)
    parts = ["tokenizer", *(f"{name}/*" for name in meta_of(folder).get("components", ()))]
    paths = sorted(path for part in parts for path in folder.glob(part) if path.is_file())
    learned = (path for path in paths if path.name != seal.FILE_NAME and path.name[0] != ".")
    return hashlib.sha256("".join(map(seal.checksum, learned)).encode()).hexdigest()[:16]
