"""Markup such as <s> and <p> around tagged words. It is seldom well-formed XML."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from ..input_file import Lines
from ..sentences import Breaks

SENTENCE_ELEMENTS = frozenset(("s", "sent", "sentence", "snt", "utt"))
PARAGRAPH_ELEMENTS = frozenset(("p", "para", "paragraph", "doc", "text", "div", "head"))
UTTERANCE_ELEMENTS = frozenset(("seg", "u"))
PHRASE_ELEMENTS = frozenset(("w", "mw", "mwe", "phr", "chunk", "name", "ne", "hi", "pb", "page"))

# Before a separator, as in <unk>/X, it is a word.
_TAG = re.compile(r"(</[^\W\d_][\w:.-]*\s*>|<[?!]?[^\W\d_][^\t<>]*>|<!--[^<>]*-->)(?![/_|\\,;])")
_NAME = re.compile(r"[\w:.-]+")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{2,6});")
_METADATA = re.compile(r"\s*<([\w:.-]+)[^<>]*>([^\t<>]+)</\1>\s*")  # As in <title>A tale</title>.


class Mark(Enum):
    BLANK = auto()  # A blank line.
    LINE_END = auto()
    BREAK = auto()
    GLUE = auto()  # No space stands between the words around it.


def pieces(line: str, separator: str = "") -> list[str]:
    """The line's text and its tags, by turns. Given a `separator`, they may share a line."""
    if "<" not in line:
        return [line]
    if (element := _METADATA.fullmatch(line)) and not (separator and separator in element[2]):
        return ["", "<metadata/>", ""]
    parts = _TAG.split(line)
    return parts if separator or not "".join(parts[::2]).strip() else [line]


def _name(tag: str) -> str:
    return "".join(_NAME.findall(tag)[:1]).lower()


@dataclass(frozen=True)
class Markup:
    """Which of a file's elements end a sentence, as its first lines show."""

    separator: str
    breaking: frozenset[str]
    enclosing: frozenset[str]  # Sentence elements that are closed: nothing inside is a break.
    breaks: Breaks
    has_tags: bool

    @classmethod
    def of(cls, sample: Lines, separator: str = "") -> "Markup":
        tags = [tag for _, line in sample for tag in pieces(line, separator)[1::2]]
        closed = {_name(tag) for tag in tags if tag[1] == "/"}
        breaking = SENTENCE_ELEMENTS | PARAGRAPH_ELEMENTS | UTTERANCE_ELEMENTS
        if SENTENCE_ELEMENTS.intersection(map(_name, tags)):
            return cls(separator, breaking, SENTENCE_ELEMENTS & closed, Breaks.SENTENCES, True)

        # An element of another name, such as <kalimat>, may be a sentence if it holds most words.
        own = (_holding_most(sample, separator) & closed) - PARAGRAPH_ELEMENTS - PHRASE_ELEMENTS
        has_blank_lines = "\n\n" in "\n".join(line.strip() for _, line in sample).strip()
        if own or separator or has_blank_lines or not tags or UTTERANCE_ELEMENTS & closed:
            return cls(separator, breaking | own, frozenset(), Breaks.UNSURE, bool(tags))
        numbered = {_name(tag) for tag in tags if re.search(r"\d", tag) and tag[-2] != "/"}
        markers = numbered - closed - PHRASE_ELEMENTS  # Such as <LINE# 12>.
        return cls(separator, breaking | markers, frozenset(), Breaks.PARAGRAPHS, True)

    def read(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str | Mark]]:
        """The text between the tags, and what the tags and blank lines stand for.

        Where there is a `separator`, each line's end is marked too, unless it is in a sentence.
        """
        is_inside = False
        for number, line in lines:
            if not line.strip():
                if not is_inside:
                    yield number, Mark.BLANK
                continue
            if not self.separator and "<" not in line and "&" not in line:  # As nearly always.
                yield number, line
                continue
            for place, piece in enumerate(pieces(line, self.separator)):
                if place % 2 == 0:
                    if piece.strip():
                        yield number, self._unescaped(piece)
                elif (name := _name(piece)) == "g":
                    yield number, Mark.GLUE
                elif name in self.breaking:
                    is_inside = name in self.enclosing and "/" not in piece[1] + piece[-2]
                    yield number, Mark.BREAK
            if self.separator and not is_inside:
                yield number, Mark.LINE_END

    def _unescaped(self, text: str) -> str:
        if self.has_tags and "&" in text:
            return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        return text


def _holding_most(sample: Lines, separator: str) -> set[str]:
    """The elements inside which nearly all of the text stands."""
    inside: Counter[str] = Counter()
    opened: set[str] = set()
    total = 0
    for _, line in sample:
        for place, piece in enumerate(pieces(line, separator)):
            if place % 2:
                (opened.discard if piece[1] == "/" else opened.add)(_name(piece))
            elif piece.strip():
                inside.update(opened)
                total += 1
    return {name for name, count in inside.items() if count >= 0.9 * total}
