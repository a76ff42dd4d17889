"""From a corpus's own tags to the 17 universal ones: the user's tag map."""

import fnmatch
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..errors import XlingError
from ..text.column import normalise
from ..text.ud import UPOS
from . import features
from .files import read_lines

# UD 1 and Petrov, Das and McDonald's tagset each name a few classes differently.
UNIVERSAL = {tag: tag for tag in UPOS} | {"CONJ": "CCONJ", ".": "PUNCT", "PRT": "PART"}
TAG_HEADINGS = (
    *("upos", "upostag", "pos", "postag", "tag", "tags", "partofspeech", "wordclass"),
    *("xpos", "label"),
)
_MAP_HEADINGS = (*TAG_HEADINGS, "universal", "ud")
OPEN = "?"  # In a map, in place of a universal tag: its words are to be guessed.

# A tag, its class, and perhaps more. The tag may have a space, unless spaces split the line.
_CLASS = "|".join(map(re.escape, [*UNIVERSAL, OPEN]))
_MAP_LINE = re.compile(
    rf"""(
        "(?:[^"\t]|"")+"
      | [^\t]+(?=\t)
      | (?!\S+\ +(?:{_CLASS})\b) [^\#,;]+ (?=[,;]\ *"?(?i:{_CLASS})"?(?:[\s,;]|$))
      | \S+?
    ) [\s,;]+ "?([^\s,;"]+)"? (?:[\s,;](.*))?""",
    re.VERBOSE,
)
_WILDCARD = re.compile(r"(?<!\\)\*")


def unquote(cell: str) -> str:
    """Undo a spreadsheet's quoting."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")+"', cell) else cell


class Target(NamedTuple):
    """What a line of a map gives."""

    upos: str
    feats: str = "_"


class Patterns:
    """Names, which may have wildcards, and their targets. Letter case only breaks ties."""

    def __init__(self, targets: dict[str, Target]) -> None:
        self._exact = {name.replace("\\*", "*"): target for name, target in targets.items()}
        self._exact |= targets
        self._any_case: dict[str, Target | None] = {}
        for name, target in self._exact.items():
            # Where case tells two tags apart, a third spelling matches neither.
            is_agreed = self._any_case.get(name.upper(), target) == target
            self._any_case[name.upper()] = target if is_agreed else None
        wildcards = [
            (len(_WILDCARD.sub("", name)), not flags, _compiled(name, flags), target)
            for name, target in targets.items()
            if _WILDCARD.search(name)
            for flags in (re.NOFLAG, re.IGNORECASE)
        ]
        wildcards.sort(key=lambda row: (row[0], row[1], row[2].pattern), reverse=True)
        self._wildcards = [row[2:] for row in wildcards]

    def exact(self, name: str) -> Target | None:
        return self._exact.get(name) or self._any_case.get(name.upper())

    def wildcard(self, name: str) -> Target | None:
        """The longest that matches, whatever the order of the lines."""
        return next((target for pattern, target in self._wildcards if pattern.match(name)), None)


def _compiled(name: str, flags: re.RegexFlag) -> re.Pattern[str]:
    literals = (part.replace("\\*", "*") for part in _WILDCARD.split(name))
    glob = "*".join(re.sub(r"[*?[]", r"[\g<0>]", literal) for literal in literals)
    return re.compile(fnmatch.translate(glob), flags)


@dataclass(frozen=True)
class TagMap:
    """A form wins, then an exact tag, then a universal tag's own name, then a wildcard."""

    tags: dict[str, Target] = field(default_factory=dict)
    forms: dict[str, Target] = field(default_factory=dict)
    spares_universal: bool = False  # As for corrected trees, whose tags the user has checked.

    @classmethod
    def load(cls, path: Path) -> "TagMap":
        loaded, faults = cls(), list[tuple[int, str]]()
        for number, line in read_lines(path):
            match = _MAP_LINE.fullmatch(line := normalize("NFC", line.strip()))
            own, upos, rest = match.groups("") if match else ("", "", "")
            if upos == OPEN or upos.upper() in UNIVERSAL:
                target = Target(UNIVERSAL.get(upos.upper(), OPEN), _feats_in(rest, path, number))
                loaded._add(unquote(own.strip()), target, path, number)
            elif upos.lower() in _MAP_HEADINGS and not loaded.tags:
                faults = []  # What stands above a header is a title.
            elif line.strip(",;\t ") and not line.startswith(("#", "sep=")):
                faults.append((number, line))
        for number, line in faults:
            problem = f"expected a tag, then one of {' '.join(UPOS)}, but found {line[:60]!r}."
            raise XlingError.at(path, number, problem)
        return loaded

    def _add(self, own: str, target: Target, path: Path, number: int) -> None:
        prefix = re.match(r"form ?= ?(?=.)", own, re.IGNORECASE)
        known, name = (self.forms, normalise(own[prefix.end() :])) if prefix else (self.tags, own)
        if known.setdefault(name, target) != target:
            earlier = " ".join(known[name]).removesuffix(" _")
            problem = f"{own} is already mapped to {earlier}. Keep one of the two lines."
            raise XlingError.at(path, number, problem)

    @cached_property
    def _tag_patterns(self) -> Patterns:
        return Patterns(self.tags)

    @cached_property
    def _form_patterns(self) -> Patterns:
        return Patterns(self.forms)

    def of_form(self, form: str) -> Target | None:
        word = normalise(form)
        return self._form_patterns.exact(word) or self._form_patterns.wildcard(word)

    def mapped(self, tag: str) -> Target | None:
        """What the user's map says."""
        if tag in ("", "_"):
            return None
        tag = normalize("NFC", tag)
        if target := self._tag_patterns.exact(tag):
            return target
        target = self._tag_patterns.wildcard(tag)
        # N* does not make a noun of NUM.
        return target if target and UNIVERSAL.get(tag.upper(), target.upos) == target.upos else None

    def of_tag(self, tag: str) -> Target | None:
        universal = UNIVERSAL.get(tag.upper())
        return self.mapped(tag) or (Target(universal) if universal else None)

    def names(self, cell: str) -> bool:
        """Whether this is surely a tag. A wildcard may match a word too."""
        return cell.upper() in UNIVERSAL or self._tag_patterns.exact(cell) is not None


def _feats_in(rest: str, path: Path, number: int) -> str:
    """What follows the universal tag may be features, a note, or features and then `# a note`."""
    cell = rest.partition("#")[0].replace('"', "").strip(",;\t ")
    if not re.match(r"[\w\[\]]+ ?= ?\w", cell):
        return "_"
    cell = re.sub(r"[\s,;]+(?=[\w\[\]]+ ?=)", "|", cell)  # Features in cells of their own.
    feats, others = features.split(re.split(r"[\t;]|,(?![A-Z0-9])", cell)[0])
    if others:
        problem = f"expected features such as Case=Erg|Number=Plur, but found {others[0][:60]!r}."
        raise XlingError.at(path, number, f"{problem} Start a note with #.")
    return feats
