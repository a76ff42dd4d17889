"""From a corpus's own tags to the 17 universal ones."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from ..errors import XlingError
from ..text.ud import UPOS
from .files import read_lines

# UD 1 and Petrov, Das and McDonald's tagset each name a few classes differently.
UNIVERSAL = {tag: tag for tag in UPOS} | {"CONJ": "CCONJ", ".": "PUNCT", "PRT": "PART"}
TAG_HEADINGS = ("upos", "upostag", "pos", "postag", "tag", "tags", "partofspeech", "xpos", "label")
# A tag, its class, and perhaps a note. Only a tab or quotes let the tag itself have a space.
_MAP_LINE = re.compile(r'("(?:[^"]|"")+"|[^\t]+(?=\t)|\S+?)[\s,;]+"?([^\s,;"]+)"?(?:[\s,;].*)?')


def unquote(cell: str) -> str:
    """Undo a spreadsheet's quoting."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")+"', cell) else cell


@dataclass(frozen=True)
class TagMap:
    pairs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "TagMap":
        pairs: dict[str, str] = {}
        for number, line in read_lines(path):
            match = _MAP_LINE.fullmatch(line := normalize("NFC", line.strip()))
            own, target = (unquote(match[1].strip()), match[2]) if match else ("", "")
            is_heading = not pairs and target.lower() in (*TAG_HEADINGS, "universal", "ud")
            if upos := UNIVERSAL.get(target.upper()):
                if pairs.setdefault(own, upos) != upos:
                    problem = f"{own} is already mapped to {pairs[own]}. Keep one of the two lines."
                    raise XlingError.at(path, number, problem)
            elif line.strip(",;") and line[0] != "#" and not is_heading:
                problem = f"expected a tag, then one of {' '.join(UPOS)}, but found {line[:60]!r}."
                raise XlingError.at(path, number, problem)
        return cls(pairs)

    @cached_property
    def _any_case(self) -> dict[str, str | None]:
        folded: dict[str, str | None] = {}
        for own, upos in self.pairs.items():
            # Where case tells two tags apart, a third spelling matches neither.
            folded[own.upper()] = upos if folded.get(own.upper(), upos) == upos else None
        return folded

    def mapped(self, tag: str) -> str | None:
        """What the user's map says."""
        return self.pairs.get(tag) or self._any_case.get(tag.upper())

    def get(self, tag: str) -> str | None:
        return self.mapped(tag) or UNIVERSAL.get(tag.upper())

    def names(self, tag: str) -> bool:
        return bool(self.get(tag))

    def resolve(self, upos: str, xpos: str, *, tidy: bool) -> tuple[str, str, str, str]:
        """A word's universal tag, or its own if that is unknown; then what to write for it.

        That is its UPOS, its XPOS, and its own tag if neither of those keeps it.
        """
        own = xpos if upos in ("_", "") else upos
        tag = self.get(own) or self.mapped(xpos)
        if tag is None:
            return own or "_", upos, xpos, ""
        if not tidy and own == upos and tag == UNIVERSAL.get(own.upper()):
            return tag, upos, xpos, ""
        if own.upper() == tag or own == xpos:
            return tag, tag, xpos, ""
        return (tag, tag, own, "") if xpos == "_" else (tag, tag, xpos, own.replace("|", ","))


@dataclass
class UnknownTag:
    place: str
    count: int = 0
    examples: list[str] = field(default_factory=list)


class UnknownTags(dict[str, UnknownTag]):
    """Collected over the whole corpus, so that one round of edits completes the map."""

    def add(self, tag: str, place: str, count: int, examples: list[str]) -> None:
        entry = self.setdefault(tag, UnknownTag(place))
        entry.count += count
        entry.examples = list(dict.fromkeys(entry.examples + examples))[:3]

    def merge(self, other: "UnknownTags") -> None:
        for tag, entry in other.items():
            self.add(tag, entry.place, entry.count, entry.examples)

    def error(self) -> XlingError:
        starter = (
            f"{tag}\t?\t# {entry.count} times, as in {' '.join(entry.examples)}; "
            f"first at {entry.place}"
            for tag, entry in sorted(self.items(), key=lambda item: -item[1].count)
        )
        return XlingError(
            f"The corpus has {len(self)} unknown tag(s). The lines below are a starter map: copy "
            f"them into a file, replace each ? with one of {' '.join(UPOS)}, and pass the file "
            "as --tag-map.\n\n" + "\n".join(starter)
        )
