"""Run `spacy xling` for a step of project.yml, doing what weasel cannot.

    python scripts/step.py [--watch] COMMAND ARGUMENT...

- On Windows, weasel leaves the quotes on each argument. They are taken off.
- project.yml has no conditions. So `--flag=true` is `--flag`, and `--flag=false` is left out.
- weasel does not see the files that are named inside a variable. With --watch, the command is
  skipped if it, the files that it names and spacy_xling are all as its last run left them.
"""

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

import spacy_xling

STAMPS = Path("training/.stamps")


def cleaned(arguments: list[str]) -> list[str]:
    unquoted = (re.sub(r"""^(["'])(.*)\1$""", r"\2", argument) for argument in arguments)
    wanted = (word for word in unquoted if not re.fullmatch(r"--[\w-]+=[Ff]alse", word))
    return [re.sub(r"^(--[\w-]+)=[Tt]rue$", r"\1", word) for word in wanted]


def state(arguments: list[str]) -> str:
    named = [word.partition("=")[2] if word.startswith("--") else word for word in arguments[1:]]
    digest = hashlib.sha256(repr(arguments).encode())
    for place in filter(None, [*named, *spacy_xling.__path__]):
        for path in _files(place):
            with open(path, "rb") as file:
                digest.update(os.fsencode(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files(place: str) -> list[str]:
    walk = os.walk(place, followlinks=True)
    inside = (os.path.join(top, name) for top, _, names in walk for name in names)
    paths = (path for path in (place, *inside) if os.path.isfile(path))
    return sorted(path for path in paths if "__pycache__" not in path)


def main(arguments: list[str]) -> int:
    is_watched = arguments[0] == "--watch"
    arguments = cleaned(arguments[is_watched:])
    stamp = STAMPS / hashlib.sha256(repr(arguments).encode()).hexdigest()
    if is_watched and stamp.is_file() and stamp.read_text() == state(arguments):
        print(f"Skipping '{arguments[0]}': nothing changed")
        return 0
    status = subprocess.run([sys.executable, "-m", "spacy", "xling", *arguments]).returncode
    if is_watched and not status:
        STAMPS.mkdir(parents=True, exist_ok=True)
        stamp.write_text(state(arguments))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
