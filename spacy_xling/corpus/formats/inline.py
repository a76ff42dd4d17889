"""A sentence a line, as word/TAG, perhaps inside markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...errors import XlingError
from .. import sentences
from ..input_file import InputFile
from ..sentences import Breaks
from ..tagset import UNIVERSAL
from ..words import Sentence, Word
from . import rows
from .markup import Mark, Markup
from .roles import Row

SEPARATORS = {"slash": "/", "underscore": "_", "pipe": "|", "backslash": "\\"}
_ANY_SEPARATOR = re.compile(r"[/_|\\]")

Tokens = Iterable[tuple[int, str | None]]  # Each with its line. None is a break.


def fit(name: str, file: InputFile) -> float:
    separator = SEPARATORS[name]
    if not any(separator in line for _, line in file.sample):
        return 0
    tokens = [token for line in _sample(file, separator) for token in line[:200]]
    marked = [token for token in tokens if separator in token[1:]]
    tags = [tag for token in marked if (tag := token.rpartition(separator)[2])]
    if not tags:
        return 0
    known = sum(map(file.tag_map.names, tags)) / len(tags)
    with_any_separator = sum(bool(_ANY_SEPARATOR.search(token[1:])) for token in tokens)
    is_partly_tagged = known > 0.9 and len(tags) > max(len(tokens) / 50, with_any_separator / 2)
    return 0.1 + 0.8 * known if is_partly_tagged or len(marked) > 0.6 * len(tokens) else 0


def read(name: str, file: InputFile) -> Iterator[Sentence]:
    separator = SEPARATORS[name]
    markup, sample = Markup.of(file.sample, separator), _sample(file, separator)
    layout, by_line = "a sentence a line", True
    if markup.enclosing:
        layout = "sentences in markup"
    elif max(map(len, sample), default=0) == 1 and not file.is_format_given:
        layout, by_line = "a word a line", False
    elif _is_wrapped(sample, separator):
        layout, by_line = "wrapped lines", False
    file.say(f"{layout}, as word{separator}TAG")
    tokens = _tokens(file.lines(), markup, by_line)

    first_tokens = [token for line in sample for token in line]
    widths = Counter(token.count(separator) + 1 for token in first_tokens)
    for width, count in widths.most_common(1):
        if width > 2 and count > max(2, 0.8 * len(first_tokens)):  # As in word/lemma/TAG.
            return rows.read(_rows(tokens, separator, width, file), file, markup.breaks)
    words = _Splitter(separator, first_tokens, file).words(tokens)
    return sentences.group(words, file, Breaks.SENTENCES if markup.enclosing else Breaks.UNSURE)


def _split(text: str, separator: str) -> list[str]:
    """At spaces and tabs; and at other spaces, such as a no-break one, if they follow a tag."""
    if text.lstrip().partition(" ")[0] == "#":
        return []
    if text.isprintable():  # Which no other space is.
        return text.split()
    up_to_a_tags_end = rf"\S[^ \t]*?{re.escape(separator)}\S*"
    return re.findall(rf"{up_to_a_tags_end}|\S+", text)


def _sample(file: InputFile, separator: str) -> list[list[str]]:
    """The tokens of the first lines. A blank line has none."""
    lines: list[list[str]] = []
    for _, piece in Markup.of(file.sample, separator).read(file.sample):
        if piece is Mark.BLANK:
            lines.append([])
        elif isinstance(piece, str) and (tokens := _split(piece, separator)):
            lines.append(tokens)
    return lines


def _is_wrapped(sample: list[list[str]], separator: str) -> bool:
    """Whether the lines that end no sentence are full, in characters or in words."""

    def forms(line: list[str]) -> list[str]:
        return [token.rpartition(separator)[0] or token for token in line]

    def is_closed(line: list[str]) -> bool:
        return sentences.ends_sentence(forms(line))

    def is_full(line: list[str], below: list[str]) -> bool:
        return len(" ".join([*line, below[0]])) >= 0.95 * width or len(line) == most_words

    width = max((len(" ".join(line)) for line in sample if len(line) > 1), default=0)
    most_words = max(map(len, sample), default=0)
    pairs = [(line, below) for line, below in pairwise([*sample, []]) if line]
    unclosed = [is_full(line, below) for line, below in pairs if below and not is_closed(line)]
    last_lines = [line for line, below in pairs if not below]
    if len(unclosed) < 2 or sum(unclosed) < 0.85 * len(unclosed):
        return False
    if len(unclosed) < 8:  # Too few to go by their length alone.
        return len(last_lines) > 1 and all(map(is_closed, last_lines))
    has_marks = any(sentences.is_final(form) for line in sample for form in forms(line))
    return has_marks or len(last_lines) > 2


def _tokens(lines: Iterable[tuple[int, str]], markup: Markup, by_line: bool) -> Tokens:
    """With `by_line`, a line's end is a break."""
    for number, piece in markup.read(lines):
        if isinstance(piece, str):
            yield from ((number, token) for token in _split(piece, markup.separator))
        elif piece in (Mark.BREAK, Mark.BLANK) or (by_line and piece is Mark.LINE_END):
            yield number, None


def _rows(tokens: Tokens, separator: str, width: int, file: InputFile) -> Iterator[Row]:
    for number, token in tokens:
        cells = token.split(separator) if token else []
        if len(cells) > width:  # The separator is in the word, and so in its lemma, as in 1/2.
            halves = re.fullmatch(rf"(.+){re.escape(separator)}\1(.*)", token or "", re.I)
            cells = [halves[1], halves[1], *halves[2].split(separator)[1:]] if halves else cells
        if len(cells) not in (0, 1, width):
            problem = f"expected {width} parts split by {separator}, but found {token!r:.60}."
            raise file.error(number, f"{problem} Add or remove one.")
        yield number, cells


class _Splitter:
    """Turns word/TAG into words, and sees to it that no tag stays inside a form."""

    def __init__(self, separator: str, sample: list[str], file: InputFile) -> None:
        self.separator, self.file = separator, file
        mark = re.escape(separator)
        self.tag_in_parts = re.compile(rf"(.+?){mark}([A-Z]+(?:{mark}[A-Z]+)+)")  # As in N_NN.
        in_parts = sum(bool(self.tag_in_parts.fullmatch(token[-200:])) for token in sample)
        self.has_tags_in_parts = in_parts > max(2, len(sample) / 5)
        seen = [token.rpartition(separator)[2] for token in sample if separator in token]
        self.tags = {tag for tag in (*seen, *UNIVERSAL) if any(map(str.isalpha, tag))}
        any_tag = "|".join(map(re.escape, sorted(self.tags, key=len, reverse=True)))
        self.inner_tag = re.compile(rf"(.+?){mark}({any_tag})(.*)")

    def words(self, tokens: Tokens) -> Iterator[Word | None]:
        for number, token in tokens:
            if token is None:
                yield None
                continue
            form, _, tag = token.rpartition(self.separator)
            if not form:
                yield self._untagged(number, token)
            elif self.separator not in form:
                yield Word(number, form, tag)
            elif self.has_tags_in_parts and (match := self.tag_in_parts.fullmatch(token)):
                yield Word(number, match[1], match[2])
            else:
                yield from self._unglued(number, form, tag)

    def _untagged(self, number: int, token: str) -> Word:
        """Unless it is a tag that has lost its word, or has another separator before it."""
        *before, last = _ANY_SEPARATOR.split(token)
        if last in self.tags and (before or (len(last) > 1 and last.isupper())):
            raise self._error(number, token, "Join each word to its tag in that way.")
        return Word(number, token)

    def _unglued(self, number: int, form: str, tag: str) -> Iterator[Word]:
        """Split haus/n|sik and mór/ADJ. in two, and leave km/h and New_York whole."""
        while match := self.inner_tag.fullmatch(form):
            first, inner, rest = match.groups()
            if len(rest) > 1 and rest[0] in "|+" and rest[0] != self.separator:
                rest = rest[1:]
            elif len(inner) == 1 or (rest[:1].isalnum() and not _changes_case(inner, rest)):
                break
            elif not rest or any(map(str.isalnum, rest)):
                raise self._error(number, form + self.separator + tag, "Put a space after a tag.")
            self.file.note(number, "two words with no space between them are split")
            yield Word(number, first, inner, space_after=False)
            form = rest
        yield Word(number, form, tag)

    def _error(self, number: int, token: str, remedy: str) -> XlingError:
        problem = f"expected word{self.separator}TAG, but found {token[:60]!r}."
        return self.file.error(number, f"{problem} {remedy}")


def _changes_case(tag: str, rest: str) -> bool:
    """As between DET and madra, or DET and Madra, but not between ADV and ERTS."""
    return tag.isupper() and not rest[:2].isupper() and not rest[0].isdigit()
