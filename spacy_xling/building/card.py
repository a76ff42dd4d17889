"""A pipeline's papers: its meta, its model card, its licence and its credits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import srsly
from jinja2 import Environment, PackageLoader

from ..sources import assets

PARSER_LICENCE = "CC BY-SA 4.0"
# Licences that allow adaptations to be shared under the parser's own.
COMPATIBLE = {"PD", "CC0", "MIT", "CC BY 3.0", "CC BY 4.0", "CC BY-SA 3.0", PARSER_LICENCE}
UNSTATED = "the terms of its corpus"


def licence_of(credits: Sequence[dict[str, str]]) -> str:
    """Every licence that binds a user, strictest first."""
    stricter = sorted({credit["license"] for credit in credits} - COMPATIBLE)
    return " and ".join([*stricter, PARSER_LICENCE])


def credits(paths: Sequence[Path], name: str | None, licence: str | None) -> list[dict[str, str]]:
    """Listed assets are credited by their content. Other files are as the user says."""
    own = {"name": name or "The builder's own tagged text", "license": licence or UNSTATED}
    found = [assets.credits_of([path]) for path in paths]
    known = list({credit["name"]: credit for some in found for credit in some}.values())
    return known + [own] * bool(name or licence or not all(found))


def write(meta: dict[str, Any], folder: Path) -> None:
    credits = [*meta.get("xling", {}).get("corpus", []), *meta.get("sources", [])]
    credits = list({credit["name"]: credit for credit in credits}.values())
    meta = {**meta, "license": licence_of(credits), "sources": credits}
    templates = Environment(
        loader=PackageLoader("spacy_xling"), trim_blocks=True, keep_trailing_newline=True
    )
    srsly.write_json(folder / "meta.json", meta)
    for name in ("README.md", "LICENSE", "LICENSES_SOURCES"):
        page = templates.get_template(f"{name}.jinja").render({"xling": {}, **meta})
        (folder / name).write_text(page, "utf-8")
