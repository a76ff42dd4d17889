"""Punctuation in formats that attach it to words, or do not say where the spaces were."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from .words import Word

# At a word's edge these are often letters, or mark an affix or a false start.
_SPELLING = frozenset("'’‘`-‐*_@#%&/\\·")
_OPENING = frozenset("¿¡")
_PARTNERS = {"(": ")", "[": "]", "{": "}", ")": "(", "]": "[", "}": "{"}


def is_punctuation(form: str) -> bool:
    return not form[:1].isalnum() and all(unicodedata.category(c)[0] == "P" for c in form)


def detach(word: Word, morphs: str = "") -> list[Word]:
    """The word, with the marks at its edges as words of their own.

    A mark that the word's `morphs` have too is a letter, as ? and : are in some spellings.
    """
    form = word.form
    if (form[0].isalnum() and form[-1].isalnum()) or is_punctuation(form):
        return [word]
    start, end = 0, len(form)
    while is_punctuation(form[start]):
        start += 1
    while is_punctuation(form[end - 1]):
        end -= 1
    stem = form[start:end]
    letters = set(morphs[:1] + morphs[-1:]) & set("!?:") | _SPELLING
    letters |= {
        mark for mark, partner in _PARTNERS.items() if stem.count(partner) > stem.count(mark)
    }
    while start and (form[start - 1] in letters or form[start - 1] in "!?"):  # A click, or a stop.
        start -= 1
    while end < len(form) and form[end] in letters:
        end += 1
    word.form = form[start:end]
    words = [*marks(form[:start], word.line), word, *marks(form[end:], word.line)]
    for piece in words[:-1]:
        piece.space_after = False
    return words


def marks(run: str, line: int) -> list[Word]:
    """A word for each mark. A mark that repeats, as in ..., is one."""
    return [Word(line, match[0], "PUNCT") for match in re.finditer(r"(\S)\1*", run)]


def close_up(words: Sequence[Word]) -> None:
    """Leave no space before a closing mark, or after an opening one."""
    for word, following in pairwise(words):
        last, first = word.form[-1], following.form[0]
        opens = last in _OPENING or unicodedata.category(last) in ("Ps", "Pi")
        closes = first in ".,;:!?…" or unicodedata.category(first) in ("Pe", "Pf")
        if (opens and is_punctuation(word.form)) or (closes and is_punctuation(following.form)):
            word.space_after = False
