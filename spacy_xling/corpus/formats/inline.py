"""A sentence a line, as word/TAG, perhaps inside markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from .. import sentences
from ..input_file import InputFile
from ..sentences import Breaks
from ..tagset import UNIVERSAL
from ..words import Sentence, Word
from . import rows
from .markup import Mark, Markup
from .roles import Row

SEPARATORS = {"slash": "/", "underscore": "_", "pipe": "|", "backslash": "\\"}

Tokens = Iterable[tuple[int, str | None]]  # Each with its line. None is a break.


def fit(name: str, file: InputFile) -> float:
    separator = SEPARATORS[name]
    tokens = [token for line in _sample(file, separator) for token in line[:200]]
    marked = [token.rpartition(separator)[2] for token in tokens if separator in token[1:]]
    tags = list(filter(None, marked))
    known = sum(map(file.tag_map.names, tags)) / max(len(tags), 1)
    is_partly_tagged = known > 0.9 and len(tags) > 0.02 * len(tokens)
    return (
        0.1 + 0.8 * known if is_partly_tagged or (tags and len(marked) > 0.6 * len(tokens)) else 0
    )


def read(name: str, file: InputFile) -> Iterator[Sentence]:
    separator = SEPARATORS[name]
    markup, sample = Markup.of(file.sample, separator), _sample(file, separator)
    layout = "a sentence a line"
    if markup.enclosing:
        layout = "sentences in markup"
    elif max(map(len, sample), default=0) == 1 and not file.is_format_given:
        layout = "a word a line"
    elif _is_wrapped(sample, separator):
        layout = "wrapped lines"
    file.say(f"{layout}, as word{separator}TAG")
    tokens = _tokens(file.lines(), markup, layout not in ("a word a line", "wrapped lines"))

    counts = Counter(token.count(separator) for line in sample for token in line)
    usual, count = (counts.most_common(1) or [(0, 0)])[0]
    if usual > 1 and count > 0.8 * counts.total() and count > 2:  # As in word/lemma/TAG.
        return rows.read(_rows(tokens, separator, usual + 1, file), file, markup.breaks)
    tags = {
        token.rpartition(separator)[2] for line in sample for token in line if separator in token
    }
    words = _Splitter(separator, tags, file).words(tokens)
    return sentences.group(words, file, Breaks.SENTENCES if markup.enclosing else Breaks.UNSURE)


def _split(text: str, separator: str) -> list[str]:
    """At spaces and tabs; and at other spaces, such as a no-break one, if they follow a tag."""
    if text.lstrip().partition(" ")[0] == "#":
        return []
    tokens = text.split()
    if " ".join(tokens) == text.strip():
        return tokens
    tokens = []
    for run in re.findall(r"[^ \t]+", text):
        tokens += (
            re.findall(rf"\S.*?{re.escape(separator)}\S*|\S.*\S|\S", run)
            if len(run.split()) > 1
            else run.split()
        )
    return tokens


def _sample(file: InputFile, separator: str) -> list[list[str]]:
    """The tokens of the first lines. A blank line has none."""
    pieces = Markup.of(file.sample, separator).read(file.sample)
    found = (piece for _, piece in pieces if piece is Mark.BLANK or isinstance(piece, str))
    lines = ([] if isinstance(piece, Mark) else _split(piece, separator) or None for piece in found)
    return [tokens for tokens in lines if tokens is not None]


def _is_wrapped(sample: list[list[str]], separator: str) -> bool:
    """Whether the lines that end no sentence are full, in characters or in words."""

    def is_closed(line: list[str]) -> bool:
        return sentences.ends_sentence([token.rpartition(separator)[0] or token for token in line])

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
    has_marks = any(
        sentences.is_final(t.rpartition(separator)[0] or t) for line in sample for t in line
    )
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

    def __init__(self, separator: str, tags: set[str], file: InputFile) -> None:
        self.separator, self.file = separator, file
        self.tags = {tag for tag in (*tags, *UNIVERSAL) if any(map(str.isalpha, tag))}
        any_tag = "|".join(map(re.escape, sorted(self.tags, key=len, reverse=True)))
        self.inner_tag = re.compile(rf"(.+?){re.escape(separator)}({any_tag})(.*)")

    def words(self, tokens: Tokens) -> Iterator[Word | None]:
        for number, token in tokens:
            if token is None:
                yield None
                continue
            form, _, tag = token.rpartition(self.separator)
            if not form:
                yield self._untagged(number, token)
            elif self.separator in form:
                yield from self._unglued(number, form, tag)
            else:
                yield Word(number, form, tag)

    def _untagged(self, number: int, token: str) -> Word:
        last = re.split(r"[/_|\\]", token)[-1]
        if (
            last in self.tags
            and (len(last) > 1 or last != token)
            and (last != token or last.isupper())
        ):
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

    def _error(self, number: int, token: str, remedy: str) -> Exception:
        problem = f"expected word{self.separator}TAG, but found {token[:60]!r}."
        return self.file.error(number, f"{problem} {remedy}")


def _changes_case(tag: str, rest: str) -> bool:
    """As between DET and madra, or DET and Madra, but not between ADV and ERTS."""
    return tag.isupper() and not rest[:2].isupper() and not rest[0].isdigit()
