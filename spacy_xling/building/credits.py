"""Whose data a pipeline learned from, and on what terms."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..learning.informant import Informant
from ..sources import assets
from ..vectors.encoder import DEFAULT as DEFAULT_ENCODER
from ..vectors.table import Credit

PARSER_LICENCE = "CC BY-SA 4.0"
# Licences that allow adaptations to be shared under the parser's own.
COMPATIBLE = ("PD", "CC0", "CC0 1.0", "MIT", "CC BY 3.0", "CC BY 4.0", "CC BY-SA 3.0")
UNKNOWN = {"name": "The builder's own text", "license": "the terms of its corpus"}
ENCODER_LICENCES = {DEFAULT_ENCODER: "MIT"}
_NON_COMMERCIAL = re.compile(
    r"\bnc(\b|\d)|by\W*nc|\b(no[nt]?|nicht|não)\W*(for\W*)?[ck]omm?er[cz]i"
    r"|\bpas d.utilisation commerciale"
)


def of_files(
    paths: Sequence[Path], name: str | None = None, licence: str | None = None
) -> list[Credit]:
    """Listed assets are credited by their content. Other files are as the user says."""
    found = [assets.credits_of([path]) for path in paths]
    credits = distinct(credit for some in found for credit in some)
    if name or licence or not all(found):
        stated = {"name": name or UNKNOWN["name"], "license": licence or UNKNOWN["license"]}
        # A line break would start a new field of the wheel's metadata.
        credits.append({key: " ".join(value.split()) for key, value in stated.items()})
    return credits


def of_informant(informant: Informant, besides: Sequence[Credit]) -> list[Credit]:
    """The encoder, and those of its teacher's treebanks that are not credited already."""
    encoder = {
        "name": f"The encoder {informant.model}, through a teacher trained on treebanks",
        "license": ENCODER_LICENCES.get(informant.model, "the terms of its encoder"),
    }
    return [encoder, *(credit for credit in informant.credits if credit not in besides)]


def distinct(credits: Iterable[Credit]) -> list[Credit]:
    """Two corpora may share a name, and neither licence must be lost."""
    return list({(credit["name"], credit["license"]): credit for credit in credits}.values())


def licence_of(credits: Iterable[Credit]) -> str:
    """Every licence that binds a user, with the parser's own last."""
    by_key = {_key(credit["license"]): credit["license"] for credit in credits}
    lenient = set(map(_key, (*COMPATIBLE, PARSER_LICENCE)))
    stricter = sorted(licence for key, licence in by_key.items() if key not in lenient)
    return " and ".join([*stricter, PARSER_LICENCE])


def is_non_commercial(licence: str) -> bool:
    return bool(_NON_COMMERCIAL.search(licence.lower().replace("_", " ")))


def _key(licence: str) -> str:
    """The same for CC BY 4.0 and cc-by-4.0."""
    return re.sub(r"[\W_]", "", licence.lower())
