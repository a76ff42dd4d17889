"""XML from anywhere: no entity is resolved, nothing is fetched, and size and depth are bounded."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from ..errors import XlingError

DEEPEST = 100  # Elements inside one another. FLEx has 10.
LARGEST = 500_000_000  # Bytes, unpacked.
LONGEST_TAG = 1 << 24  # Bytes. Expat reads an unfinished tag again with each run.
RUN = 1 << 20
TOO_LARGE = f"it unpacks to over {LARGEST // 10**6} MB. Export it in several parts."


@dataclass(slots=True)
class Element:
    name: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # Of its text, and that of its descendants.

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def below(self, *path: str) -> list["Element"]:
        """The descendants at the end of a path of names, where * is any name."""
        found = [self]
        for name in path:
            found = [child for one in found for child in one.children if name in (child.name, "*")]
        return found


def root_name(head: bytes) -> str:
    """The name of the first element, if these bytes start as XML does."""
    text = head.replace(b"\0", b"").decode("latin-1").lstrip("\xef\xbb\xbf\xff\xfe \t\r\n")
    markup = re.sub(r"<!--.*?(-->|\Z)", "", text, flags=re.S) if text[:1] == "<" else ""
    first = re.search(r"<(?:\w+:)?([A-Za-z_][\w.-]*)", markup)
    return first[1] if first else ""


def elements(
    stream: IO[bytes], origin: str, names: Container[str], texts: Container[str] = ()
) -> Iterator[Element]:
    """The elements with these names, each once it is whole. Only `texts` keep their text."""
    builder = _Builder(origin, names, texts)
    parser, size = builder.parser, 0
    while True:
        run = stream.read(RUN)
        size += len(run)
        if size > LARGEST:
            raise XlingError(f"{origin}: {TOO_LARGE}")
        try:
            parser.Parse(run, not run)
        except XlingError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = str(error).partition(": line")[0]
            raise builder.error(f"the XML is damaged ({cause}). Export it again.") from None
        if size - parser.CurrentByteIndex > LONGEST_TAG:
            raise builder.error("an XML tag or comment does not end. Export the file again.")
        yield from builder.finished
        builder.finished.clear()
        if not run:
            return


class _Builder:
    def __init__(self, origin: str, names: Container[str], texts: Container[str]) -> None:
        self.origin, self.names, self.texts = origin, names, texts
        self.depth = 0
        self.open: list[Element] = []
        self.finished: list[Element] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self.refuse_entity

    def error(self, problem: str) -> XlingError:
        return XlingError.at(self.origin, self.parser.CurrentLineNumber, problem)

    def refuse_entity(self, name: str, *_: object) -> None:
        raise self.error(
            f"the XML has an entity of its own, &{name[:40]};, and those are never resolved. "
            "Write its text in its place, and remove the DOCTYPE."
        )

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.error(f"the XML is nested over {DEEPEST} deep. Export the file again.")
        if self.open or name in self.names:
            element = Element(name, attributes, self.parser.CurrentLineNumber)
            if self.open:
                self.open[-1].children.append(element)
            self.open.append(element)
            if name in self.texts:
                self.parser.CharacterDataHandler = element.pieces.append

    def end(self, name: str) -> None:
        self.depth -= 1
        if self.open:
            element = self.open.pop()
            if name in self.texts:
                self.parser.CharacterDataHandler = None
            if not self.open:
                self.finished.append(element)
