"""Writing a pipeline's folder, and never over the user's own files."""

from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language

from .. import storage
from ..errors import XlingError
from ..pipeline import seal
from . import card, loading

EDITABLE = ("meta.json", "config.cfg", *card.PAPERS)


def check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        ours = srsly.read_json(folder / "meta.json")["xling"]["files"]
    except (OSError, ValueError, KeyError, TypeError):
        raise XlingError(
            f"{folder} is not a pipeline that we built. Choose a new folder."
        ) from None
    if others := [name for name in files_in(folder) if name not in ours]:
        raise XlingError(f"{folder} also holds {others[0]}. Move that, or choose a new folder.")


def files_in(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".DS_Store")
    return sorted(path.relative_to(folder).as_posix() for path in found)


def save(nlp: Language, folder: Path) -> None:
    check_replaceable(folder)
    # Format 1 had other papers, so all of its text would look like the user's edits.
    is_rebuilt = (folder / "config.cfg").is_file() and "format" in loading.facts_of(folder)
    with storage.replacing(folder) as scratch:
        nlp.to_disk(scratch)
        finish(scratch, nlp.meta, folder if is_rebuilt else None)


def finish(folder: Path, meta: dict[str, Any], earlier: Path | None) -> None:
    """Add checksums and papers to what spaCy wrote. Edits to the `earlier` folder's are kept."""
    if (component := folder / loading.COMPONENT).is_dir():
        seal.remove(component)
        seal.write(component, [name for name in files_in(folder) if name not in EDITABLE])
    meta = {**meta, "xling": {**meta["xling"], "files": sorted({*files_in(folder), *EDITABLE})}}
    srsly.write_json(folder / "meta.json", meta)
    card.write(meta, folder, earlier)
