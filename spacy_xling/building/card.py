"""A pipeline's papers: its model card, its licence and its credits."""

import html
import logging
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from ..corpus import files
from . import loading
from .credits import is_non_commercial

log = logging.getLogger(__name__)

PAPERS = ("README.md", "LICENSE", "LICENSES_SOURCES")
_MARKUP = re.compile(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])")  # Inside a word, _ is no markup.


def write(meta: dict[str, Any], folder: Path, earlier: Path | None = None) -> None:
    """What the user changed in the papers of the `earlier` folder is kept."""
    for name in PAPERS:
        page = render(name, meta)
        if earlier and (earlier / name).is_file():
            page = _revised(earlier / name, render(name, loading.meta_of(earlier)), page)
        (folder / name).write_text(page, "utf-8")


def render(name: str, meta: dict[str, Any]) -> str:
    templates = Environment(
        loader=PackageLoader("spacy_xling"), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["text"] = as_text
    templates.tests["non_commercial"] = is_non_commercial
    return templates.get_template(f"{name}.jinja").render({"xling": {}, **meta})


def as_text(words: str) -> str:
    """Markdown that shows these very characters."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", " ".join(words.split())), quote=False)


def _revised(path: Path, old: str, new: str) -> str:
    """The user's copy of the page `old`, with the sections that `new` changes put in."""
    page = "".join(f"{line}\n" for _, line in files.read_lines(path))
    if page == old:
        return new
    before, after = _sections(old), _sections(new)
    for heading in before | after:
        was, now = before.get(heading, ""), after.get(heading, "")
        if was and was in page:
            page = page.replace(was, now, 1)
        elif now not in (was, ""):
            if was:
                log.warning("You have edited %s, so its new %r is at the end", path, heading)
            page += f"\n{now}\n"
    return page


def _sections(page: str) -> dict[str, str]:
    """By their first lines."""
    sections = (section.strip() for section in re.split(r"(?m)^(?=#+ )", page))
    return {section.partition("\n")[0]: section for section in sections if section}
