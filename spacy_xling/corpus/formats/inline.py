"""A sentence a line, as word/TAG."""

import re
from collections.abc import Iterable, Iterator

from ...errors import XlingError
from ..chunks import Word, tagged

SEPARATORS = {"slash": "/", "underscore": "_", "pipe": "|", "backslash": "\\"}


def tokens(line: str) -> list[str]:
    return re.findall("[^ \t]+", line)


def read(
    lines: Iterable[tuple[int, str]], separator: str, origin: str, word_a_line: bool
) -> Iterator[Word | None]:
    for number, line in lines:
        found = tokens(line)
        if found[:1] == ["#"]:
            continue
        for token in found:
            form, _, tag = token.rpartition(separator)
            if not form or not tag:
                problem = (
                    f"expected word{separator}TAG, but found {token[:60]!r}. Add its tag. "
                    "A word with a space in it needs the layout with a word a line."
                )
                raise XlingError.at(origin, number, problem)
            yield tagged(number, form, tag)
        if not (found and word_a_line):
            yield None
