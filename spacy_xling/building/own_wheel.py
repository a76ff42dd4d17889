"""A wheel of spacy_xling itself, from the installed copy.

A pipeline needs the package, and no index has it. pip, asked for it by name, would take
whatever a stranger had published under that name.
"""

import base64
import hashlib
import re
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from .. import __version__, storage
from ..errors import XlingError

FILE_NAME = f"spacy_xling-{__version__}-py3-none-any.whl"
INFO = f"spacy_xling-{__version__}.dist-info"
PACKAGE = Path(__file__).parents[1]
# Not what pip adds on installing, which names the user's own folders.
_PUBLISHED = re.compile(r"METADATA|WHEEL|entry_points\.txt|.*LICENSE.*")


def write(folder: Path) -> Path:
    contents = _code_and_data() | _metadata()
    rows = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in contents.items()]
    contents[f"{INFO}/RECORD"] = "\n".join([*rows, f"{INFO}/RECORD,,\n"]).encode()
    with storage.replacing(folder / FILE_NAME) as scratch, ZipFile(scratch, "w") as wheel:
        for name, data in contents.items():
            wheel.writestr(ZipInfo(name), data, ZIP_DEFLATED, 1)  # Undated, so the bytes repeat.
    return folder / FILE_NAME


def _code_and_data() -> dict[str, bytes]:
    paths = (path for path in sorted(PACKAGE.rglob("[!.]*")) if "__pycache__" not in path.parts)
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file()
    }


def _metadata() -> dict[str, bytes]:
    found = {}
    for distribution in metadata.distributions(name="spacy_xling"):
        for file in distribution.files or ():
            top, _, name = file.as_posix().partition("/")
            if top.endswith(".dist-info") and _PUBLISHED.fullmatch(name):
                found[f"{INFO}/{name}"] = file.read_binary()
        if fields := found.get(f"{INFO}/METADATA"):
            # An editable install goes on stating the version that it was installed at.
            version = f"Version: {__version__}".encode()
            return found | {
                f"{INFO}/METADATA": re.sub(rb"(?m)^Version: \S+", version, fields, count=1)
            }
    raise XlingError("A wheel needs spacy_xling installed by pip. Run `pip install .` first.")


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
