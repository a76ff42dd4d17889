"""Likeness by word order, from the World Atlas of Language Structures."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import langcodes
import platformdirs

from ..errors import XlingError
from . import assets
from .names import language_of

WORD_ORDER = {f"{chapter}A" for chapter in range(81, 98)}
Features = dict[str, str]


class Likeness(NamedTuple):
    source: str
    cosine: float
    shared: int  # Features that WALS records for both languages.


def canonical(code: str) -> str:
    """One name for ga and gle, and for a macrolanguage and its standard variety."""
    try:
        language = langcodes.Language.get(code).prefer_macrolanguage().language or code
    except ValueError:
        return code
    return {"no": "nb"}.get(language, language)


def load(folder: Path | None = None) -> dict[str, Features]:
    """Word-order features by language. Of several dialects, the best described stands for all."""
    folder = folder or platformdirs.user_cache_path("spacy_xling") / "wals"
    tables = {}
    for asset in assets.listed("wals"):
        with asset.fetch(folder).open(encoding="utf-8", newline="") as stream:
            tables[asset.name] = list(csv.DictReader(stream))
    dialects: dict[str, Features] = defaultdict(dict)
    for row in tables["values.csv"]:
        if row["Parameter_ID"] in WORD_ORDER:
            dialects[row["Language_ID"]][row["Parameter_ID"]] = row["Value"]
    return {
        canonical(code): dialects[row["ID"]]
        for row in sorted(tables["languages.csv"], key=lambda row: len(dialects[row["ID"]]))
        for code in [row["ISO639P3code"], *row["ISO_codes"].replace(",", " ").split()]
        if code and dialects[row["ID"]]
    }


def rank(code: str, sources: Iterable[str], atlas: dict[str, Features]) -> list[Likeness]:
    """Nearest first, by the cosine of vectors with a 1 for each feature's value."""
    target = atlas.get(canonical(code))
    if not target:
        raise XlingError(
            f"WALS has no word-order features for {code!r}. Check the ISO 639 code, "
            "or rank the sources by POS n-grams, which need only your tagged text."
        )
    ranking = []
    for source in sources:
        features = atlas.get(canonical(language_of(source)), {})
        agreed = len(features.items() & target.items())
        cosine = agreed and agreed / (len(features) * len(target)) ** 0.5
        ranking.append(Likeness(source, cosine, len(features.keys() & target.keys())))
    return sorted(ranking, key=lambda likeness: (-likeness.cosine, -likeness.shared))
