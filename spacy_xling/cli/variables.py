"""Let the variables of our project.yml be typed as one would expect.

weasel takes a value that starts with `--` for another override. It also pastes values into JSON as
they are, which a quote or a Windows path breaks. project.yml itself can mend neither.
"""

import json
import os
from pathlib import Path

TITLE = b"title: spacy_xling"
OPTIONS = ("--vars.reading", "--vars.building", "--vars.packaging", "--vars.training")
PATHS = ("--vars.corpus", "--vars.gold", "--vars.tag_map", "--vars.config")


def escaped(arguments: list[str]) -> list[str]:
    """The arguments of `spacy project run`, as weasel needs them. Other projects keep theirs."""
    if not any(map(_is_our_project, arguments)):
        return arguments
    result, rest = [], iter(arguments)
    for argument in rest:
        name, equals, value = argument.partition("=")
        if name in OPTIONS or name in PATHS:
            value = value if equals else next(rest, "")
            value = json.dumps(value, ensure_ascii=False)[1:-1].replace("$", r"\u0024")
            result += [name, f" {value}" if name in OPTIONS else value]
        else:
            result.append(argument)
    return result


def _is_our_project(folder: str) -> bool:
    path = Path(folder, "project.yml")
    return os.path.isfile(path) and path.read_bytes().startswith(TITLE)
