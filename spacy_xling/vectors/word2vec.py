"""Vectors made elsewhere, in word2vec's text format."""

from collections.abc import Iterable

import numpy as np

from ..errors import XlingError
from ..text.arrays import Array
from ..text.column import normalise
from ..text.text import Text
from .table import Table

SPACE = "outside"


def table(lines: Iterable[tuple[int, str]], origin: object, text: Text) -> Table:
    """The vectors of the text's words. Of several spellings of one word, the first counts."""
    wanted, width = set(text.words.values), 0
    vectors: dict[str, Array] = {}
    for number, line in lines:
        cells = line.rstrip(" \t").replace("\t", " ").split(" ")
        if number == 1 and len(cells) == 2 and "".join(cells).isdecimal():
            width = int(cells[1])
        elif line.strip():
            width = width or len(cells) - 1
            word = normalise(" ".join(cells[:-width]))
            try:
                if not word:
                    raise ValueError
                if word in wanted and word not in vectors:
                    vectors[word] = np.asarray_chkfinite(cells[-width:], "f4")
            except ValueError:
                problem = f"expected a word and {width or 'its'} numbers, as word2vec writes text."
                raise XlingError.at(origin, number, problem) from None
    if not vectors:
        raise XlingError(f"{origin} has none of the corpus's words. Is it the right language?")
    return Table.of_words(SPACE, text, vectors, width)
