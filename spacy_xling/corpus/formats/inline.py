"""A sentence a line, as word/TAG."""

import re
from collections.abc import Iterator

from .. import sentences
from ..input_file import InputFile
from ..words import Sentence, Word

SEPARATORS = {"slash": "/", "underscore": "_", "pipe": "|", "backslash": "\\"}


def tokens(line: str) -> list[str]:
    return re.findall("[^ \t]+", line)


def fit(name: str, file: InputFile) -> float:
    found = [t for _, line in file.sample if line[:2] != "# " for t in tokens(line)[:200]]
    pairs = (token.rpartition(SEPARATORS[name]) for token in found)
    tags = [tag for form, _, tag in pairs if form and tag]
    if len(tags) <= 0.6 * len(found):
        return 0
    return 0.1 + 0.8 * sum(map(bool, map(file.tag_map.get, tags))) / len(tags)


def read(name: str, file: InputFile) -> Iterator[Sentence]:
    separator = SEPARATORS[name]
    lengths = [len(tokens(line)) for _, line in file.sample]
    word_a_line = not file.is_format_given and max(lengths) == 1
    file.say(f"a {'word' if word_a_line else 'sentence'} a line, as word{separator}TAG")
    return sentences.group(_words(file, separator, word_a_line), file)


def _words(file: InputFile, separator: str, word_a_line: bool) -> Iterator[Word | None]:
    for number, line in file.lines():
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
                raise file.error(number, problem)
            yield Word(number, form, tag)
        if not (found and word_a_line):
            yield None
