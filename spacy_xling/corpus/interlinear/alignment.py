"""Lines of words, morphs, glosses and tags, each under the one before, as Toolbox lays them out."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Container, Mapping
from difflib import SequenceMatcher
from itertools import accumulate

from ..input_file import InputFile
from ..punctuation import detach, is_punctuation
from ..words import Word
from .morphs import JOINERS, Morph, word_of

Groups = list[list[int]]  # For each cell of a line, the cells of a lower line that belong to it.
LONGEST_SEARCH = 200  # Cells. Matching by spelling takes more than linear time.
UNALIGNED = "the lines do not match up here, so some words are left with no tag or gloss"
# What a column counts: Toolbox's own bytes, characters, or what is seen on the screen.
_WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
)


def align(
    lines: Mapping[str, str], number: int, file: InputFile, tags: Container[str] = ()
) -> list[Word]:
    """The words of one bundle of lines, which are given by role. `tags` are the known ones."""
    lines = {role: line for role, line in lines.items() if line.strip()}
    words = [Morph(form) for form in lines.get("word", "").split()]
    # With no line of morphs, the tags or glosses show how many each word has.
    lead = next((role for role in ("morph", "tag", "gloss") if role in lines), "")
    morph_line = lines.get(lead, "")
    morphs = [Morph(cell if lead == "morph" else "") for cell in morph_line.split()]
    groups = _morphs_of_words(lines.get("word", ""), morph_line, lead == "morph")
    is_whole = sum(map(len, groups)) == len(morphs)
    for role in ("tag", "gloss", "lemma"):
        if role not in lines:
            continue
        line = lines[role]
        cells = line.split()
        if role == "tag" and len(cells) < len(morphs) and not _by_columns(morph_line, line):
            cells = [piece for cell in cells for piece in _unglued(cell, tags)]
            line = " ".join(cells)
        has_affixes = any(Morph(cell).is_bound for cell in cells)
        is_of_words = len(cells) == len(words) != len(morphs) and not has_affixes
        owners, above = (words, lines["word"]) if is_of_words else (morphs, morph_line)
        under = _by_columns(above, line) or _by_count(above.split(), [[i] for i in range(len(cells))])
        is_whole &= bool(under)
        for owner, group in zip(owners, under):
            setattr(owner, role, " ".join(cells[index] for index in group))
    if not is_whole:
        file.note(number, UNALIGNED)
    found = []
    for word, group in zip(words, groups):
        own = _with_joiners([morphs[index] for index in group])
        found += detach(word_of(number, word, own), "".join(morph.form for morph in own))
    return found


def _morphs_of_words(word_line: str, morph_line: str, is_spelled: bool) -> Groups:
    words, morphs = word_line.split(), morph_line.split()
    joined: Groups = []
    for index, morph in enumerate(morphs):
        if not index or not (morph.startswith(JOINERS) or morphs[index - 1].endswith(JOINERS)):
            joined.append([])
        joined[-1].append(index)
    return (
        _by_columns(word_line, morph_line)
        or _by_count(words, joined)
        or _by_spelling(words, morphs, joined if is_spelled else [])
    )


def _by_columns(upper: str, lower: str) -> Groups:
    """Nothing, unless each group starts right under its cell and ends before the next cell."""
    if "\t" in upper and upper.rstrip().count("\t") >= lower.rstrip().count("\t") > 0:
        fields = [(a.split(), b.split()) for a, b in zip(upper.split("\t"), lower.split("\t"))]
        fields += [(field.split(), []) for field in upper.split("\t")[len(fields) :]]
        if all(len(above) == 1 or not above + below for above, below in fields):
            ends = accumulate(len(below) for _, below in fields)
            return [list(range(end - len(b), end)) for (a, b), end in zip(fields, ends) if a]
    is_padded = "  " in f" {lower.rstrip()}"
    is_even = len(upper.split()) == len(lower.split())
    if not is_padded and (is_even or ("  " not in upper.rstrip() and len(upper.split()) > 1)):
        return []  # Single spaces line up only by chance.
    for width in _WIDTHS:
        starts = [start for start, _ in _spans(upper, width)]
        groups: Groups = [[] for _ in starts]
        for index, (start, end) in enumerate(_spans(lower, width)):
            cell = bisect_right(starts, start) - 1
            overflows = cell + 1 < len(starts) and end >= starts[cell + 1]
            if cell < 0 or overflows or (not groups[cell] and start != starts[cell]):
                break
            groups[cell].append(index)
        else:
            return groups
    return []


def _spans(line: str, width: Callable[[str], int]) -> list[tuple[int, int]]:
    edges = list(accumulate(map(width, re.split(r"(\S+)", line))))
    return list(zip(edges[::2], edges[1::2]))


def _by_count(cells: list[str], groups: Groups) -> Groups:
    """A group for each cell, or for each but the punctuation; or nothing."""
    if len(cells) == len(groups):
        return groups
    if sum(not is_punctuation(cell) for cell in cells) != len(groups):
        return []
    remaining = iter(groups)
    return [[] if is_punctuation(cell) else next(remaining) for cell in cells]


def _by_spelling(words: list[str], morphs: list[str], joined: Groups) -> Groups:
    """Anchor on first letters. A word that is in doubt gets no morphs."""
    groups: Groups = [[] for _ in words]
    if max(len(words), len(joined)) > LONGEST_SEARCH:
        return groups
    # A word that is written kele-la may have its morphs apart, as kele la.
    pieces = [(i, piece) for i, word in enumerate(words) for piece in word.split("-")[:8] if piece]
    cells = [index for group in joined for index in group[:1]]
    keys = [_opening(piece) for _, piece in pieces], [_opening(morphs[index]) for index in cells]
    for _, first, last, first_group, last_group in SequenceMatcher(None, *keys, False).get_opcodes():
        block = pieces[first:last]
        if len(block) != last_group - first_group:  # Then a word's later pieces are affixes.
            block = [p for i, p in enumerate(block, first) if not i or pieces[i - 1][0] != p[0]]
        if len(block) == last_group - first_group:
            for (word, _), group in zip(block, joined[first_group:last_group]):
                groups[word] += group
    return groups


def _opening(form: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", form.lower())))[:2]


def _unglued(cell: str, tags: Container[str]) -> list[str]:
    """Toolbox loses the space after a tag that fills its column."""
    if cell not in tags:
        for cut in range(min(len(cell), 20), 0, -1):
            if cell[:cut] in tags and cell[cut:] in tags:
                return [cell[:cut], cell[cut:]]
    return [cell]


def _with_joiners(morphs: list[Morph]) -> list[Morph]:
    """A hyphen that stands alone only joins its neighbours."""
    return [morph for morph in morphs if (morph.form or morph.tag) not in JOINERS]
