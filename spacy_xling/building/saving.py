"""Writing a pipeline's folder, and never over the user's own files."""

from pathlib import Path

import spacy
from spacy.language import Language

from .. import storage
from ..errors import XlingError
from . import card


def check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        ours = spacy.util.load_meta(folder / "meta.json")["xling"]["files"]
    except (OSError, ValueError, KeyError):
        raise XlingError(
            f"{folder} is not a pipeline that we built. Choose a new folder."
        ) from None
    if others := [name for name in _files(folder) if name not in ours]:
        raise XlingError(f"{folder} also holds {others[0]}. Move that, or choose a new folder.")


def _files(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".DS_Store")
    return sorted(path.relative_to(folder).as_posix() for path in found)


def save(nlp: Language, folder: Path) -> None:
    check_replaceable(folder)
    with storage.replacing(folder) as scratch:
        nlp.to_disk(scratch)
        card.write(nlp.meta, scratch)
        nlp.meta["xling"]["files"] = _files(scratch)
        card.write(nlp.meta, scratch)
