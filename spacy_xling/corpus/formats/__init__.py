"""The formats that we read. To add one, write its module and give it a row here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from ..chunks import Chunk
from ..input_file import InputFile
from ..words import Sentence
from . import (
    apertium,
    cg3,
    conllu,
    conllup,
    conllx,
    delimited,
    docbin,
    elan,
    excel,
    flex,
    inline,
    toolbox,
)


@dataclass(frozen=True)
class Format:
    """`fit` tells whether a file is in this format, and `read` gives its sentences.

    The first format whose fit is True is taken. A layout that has no sure sign gives a number
    between 0 and 1, and the best wins if it is well ahead.
    """

    name: str  # For --format.
    fit: Callable[[InputFile], float]
    read: Callable[[InputFile], Iterable[Sentence] | Iterable[Chunk]]
    aliases: tuple[str, ...] = ()


def _table(name: str, *aliases: str) -> Format:
    return Format(name, partial(delimited.fit, name), partial(delimited.read, name), aliases)


def _inline(name: str) -> Format:
    return Format(name, partial(inline.fit, name), partial(inline.read, name))


# Formats that look at bytes come first, since the others refuse a file that is not text.
FORMATS = (
    Format("docbin", docbin.fit, docbin.read, ("spacy",)),
    Format("flex", flex.fit, flex.read, ("flextext",)),
    Format("elan", elan.fit, elan.read, ("eaf",)),
    Format("excel", excel.fit, excel.read, ("xlsx",)),
    Format("conllup", conllup.fit, conllup.read, ("cupt",)),
    Format("toolbox", toolbox.fit, toolbox.read, ("shoebox",)),
    Format("cg3", cg3.fit, cg3.read, ("vislcg",)),
    Format("apertium", apertium.fit, apertium.read),
    Format("conllx", conllx.fit, conllx.read),
    Format("conllu", conllu.fit, conllu.read),
    _table("tab", "tsv", "vertical"),
    _table("space"),
    _table("comma", "csv"),
    _table("semicolon"),
    _inline("slash"),
    _inline("underscore"),
    _inline("pipe"),
    _inline("backslash"),
)
