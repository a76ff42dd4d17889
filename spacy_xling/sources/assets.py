"""The public data that we know: pinned, checked and credited."""

import csv
import hashlib
import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import requests
from requests.adapters import HTTPAdapter, Retry

from .. import storage
from ..errors import XlingError
from ..storage import DATA

log = logging.getLogger(__name__)

HOST = "https://raw.githubusercontent.com"
TIMEOUT = 10  # Seconds of silence.
# A busy server is asked again, after as long as its Retry-After says. A missing one is not.
RETRY = Retry(
    total=5, connect=0, read=1, backoff_factor=0.5, status_forcelist=[429, *range(500, 600)]
)
LEAST_TEXT = 2000  # Words that a language needs outside its test file for that to stay a test.


@dataclass(frozen=True)
class Asset:
    role: str
    lang: str
    words: str
    licence: str
    sha256: str
    path: str  # OWNER/REPO/REF/PATH
    family: str = ""  # Of the language.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def treebank(self) -> str:
        return self.name.partition("-")[0]

    @property
    def is_test(self) -> bool:
        return "test" in self.name

    @property
    def credit(self) -> dict[str, str]:
        owner, repository = self.path.split("/")[:2]
        return {
            "name": repository,
            "url": f"https://github.com/{owner}/{repository}",
            "license": self.licence,
            "author": _contributors().get(repository, owner),
        }

    def is_at(self, path: Path) -> bool:
        return path.is_file() and _sha256(path) == self.sha256

    def fetch(self, folder: Path) -> Path:
        """Put the file in `folder`, unless a sound copy is there."""
        path = folder / self.name
        if self.is_at(path):
            return path
        mirror = os.environ.get("XLING_MIRROR") or HOST
        try:
            data = _read(mirror, self.path)
        except OSError as error:
            raise XlingError(
                f"Could not get {self.path} from {mirror}: {error}. With no network, set "
                "XLING_MIRROR to a folder or URL that holds the files, or run "
                "`python -m spacy project run demo`, which needs no download."
            ) from None
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise XlingError(
                f"{self.path} from {mirror} has the wrong SHA-256 checksum, so it was not saved. "
                "Try again, or set XLING_MIRROR to a sound copy."
            )
        storage.write_bytes(path, data)
        log.info("Fetched %s", path)
        return path


def _read(mirror: str, path: str) -> bytes:
    root = mirror.rstrip("/") if "://" in mirror else Path(mirror).resolve().as_uri()
    address = f"{root}/{quote(path)}"
    if not address.startswith("http"):
        with urlopen(address, timeout=TIMEOUT) as file:
            return file.read()
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        response = session.get(address, timeout=TIMEOUT)
        response.raise_for_status()
        return response.content


def _rows(name: str) -> list[dict[str, str]]:
    lines = (DATA / name).read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def _contributors() -> dict[str, str]:
    return {row["repository"]: row["contributors"] for row in _rows("contributors.tsv")}


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def listed(*roles: str) -> list[Asset]:
    assets = (Asset(**row) for row in _rows("assets.tsv"))
    return [asset for asset in assets if not roles or asset.role in roles]


def of_language(lang: str) -> tuple[list[Asset], list[Asset]]:
    """A language's tagged text, and its test file if it can spare that."""
    for role in ("target", "table1", "source"):
        if assets := [asset for asset in listed(role) if asset.lang == lang]:
            assets = [asset for asset in assets if asset.treebank == assets[0].treebank]
            text = [asset for asset in assets if not asset.is_test]
            if role == "source" or sum(int(asset.words) for asset in text) < LEAST_TEXT:
                return assets, []
            return text, [asset for asset in assets if asset.is_test]
    known = " ".join(sorted({asset.lang for asset in listed("target", "table1", "source")}))
    raise XlingError(
        f"No treebank is listed for {lang!r}. Choose one of: {known}. "
        "Or give your own tagged text, as in --vars.corpus my.conllu."
    )


def credits_of(paths: Iterable[Path]) -> list[dict[str, str]]:
    """Credits for those of these files that are listed assets, known by their content."""
    digests = {_sha256(path) for path in paths if path.is_file()}
    credits = (asset.credit for asset in listed() if asset.sha256 in digests)
    return list({credit["name"]: credit for credit in credits}.values())
