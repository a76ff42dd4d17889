"""Lines of words, morphs, glosses and tags, each under the one before, as Toolbox lays them out."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Container, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, zip_longest

from ..input_file import InputFile
from ..punctuation import detach, is_punctuation
from ..words import Word
from .morphs import JOINERS, Morph, word_of

Groups = list[list[int]]  # For each cell of a line, the cells of a lower line that belong to it.
Width = Callable[[str], int]
LONGEST_SEARCH = 100  # Cells. Matching by spelling takes more than linear time.
UNALIGNED = "the lines do not match up here, so some words are left with no tag or gloss"
# What a column counts: Toolbox's own bytes, characters, or what is seen on the screen.
_WIDTHS: tuple[Width, ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
)


def align(
    lines: Mapping[str, str],
    number: int,
    file: InputFile,
    width: Width = len,
    usual_tags: Container[str] = (),
) -> list[Word]:
    """The words of one bundle of lines, which are given by role."""
    lines = {role: line for role, line in lines.items() if line.strip()}
    word_line = lines.get("word", "")
    # With no line of morphs, the tags or the glosses show how many each word has.
    lead = next((role for role in ("morph", "tag", "gloss") if role in lines), "")
    morph_line = lines.get(lead, "")
    words = [Morph(form) for form in word_line.split()]
    morphs = [Morph(cell if lead == "morph" else "") for cell in morph_line.split()]
    groups = _morphs_of_words(word_line, morph_line, width, is_spelled=lead == "morph")
    is_aligned = sum(map(len, groups)) == len(morphs)
    for role in lines.keys() & {"tag", "gloss", "lemma"}:
        cells = lines[role].split()
        has_affixes = any(Morph(cell).is_bound for cell in cells)
        is_of_words = len(cells) == len(words) < len(morphs) and not has_affixes
        owners, above = (words, word_line) if is_of_words else (morphs, morph_line)
        values = _values_under(above, lines[role], width, usual_tags if role == "tag" else ())
        is_aligned &= bool(values)
        for owner, value in zip(owners, values):
            setattr(owner, role, value)
    if not is_aligned:
        file.note(number, UNALIGNED)
    found = []
    for word, group in zip(words, groups):
        # A hyphen that stands alone only joins its neighbours.
        own = [morphs[at] for at in group if (morphs[at].form or morphs[at].tag) not in JOINERS]
        found += detach(word_of(number, word, own), "".join(morph.form for morph in own))
    return found


def best_width(bundles: Sequence[Mapping[str, str]]) -> Width:
    """The way of counting columns in which a file's cells start at the fewest places."""

    def places(width: Width) -> int:
        return sum(
            len({start for line in lines.values() for start, _ in _spans(line, width)})
            for lines in bundles
        )

    return min(_WIDTHS, key=places)


def _values_under(upper: str, lower: str, width: Width, usual_tags: Container[str]) -> list[str]:
    """For each cell above, what stands below it, which may hold spaces; or nothing, in doubt."""
    above, cells = upper.split(), lower.split()
    if len(cells) < len(above):
        unglued = [piece for cell in cells for piece in _unglued(cell, usual_tags)]
        if len(unglued) == len(above):
            return unglued
    groups = _by_columns(upper, lower, width)
    has_drifted = any(len(group) > 1 and cells[group[-1]] in usual_tags for group in groups)
    if not groups or has_drifted:
        groups = _by_count(above, [[index] for index in range(len(cells))])
    return [" ".join(cells[index] for index in group) for group in groups]


def _morphs_of_words(word_line: str, morph_line: str, width: Width, is_spelled: bool) -> Groups:
    words, morphs = word_line.split(), morph_line.split()
    joined: Groups = []
    for index, morph in enumerate(morphs):
        if not index or not (morph.startswith(JOINERS) or morphs[index - 1].endswith(JOINERS)):
            joined.append([])
        joined[-1].append(index)
    return (
        _by_columns(word_line, morph_line, width)
        or _by_count(words, joined)
        or _by_spelling(words, morphs, joined if is_spelled else [])
    )


def _by_columns(upper: str, lower: str, width: Width) -> Groups:
    """Nothing, unless each group starts right under its cell and ends before the next cell."""
    if "\t" in upper and "\t" in lower and (groups := _by_tabs(upper, lower)):
        return groups
    is_padded = "  " in f" {lower.rstrip()}"
    is_even = len(upper.split()) == len(lower.split())
    if not is_padded and (is_even or ("  " not in upper.rstrip() and len(upper.split()) > 1)):
        return []  # Single spaces line up only by chance.
    starts = [start for start, _ in _spans(upper, width)]
    groups = [[] for _ in starts]
    for index, (start, end) in enumerate(_spans(lower, width)):
        cell = bisect_right(starts, start) - 1
        overflows = cell + 1 < len(starts) and end >= starts[cell + 1]
        if cell < 0 or overflows or (not groups[cell] and start != starts[cell]):
            return []
        groups[cell].append(index)
    return groups


def _by_tabs(upper: str, lower: str) -> Groups:
    groups, count = [], 0
    for above, below in zip_longest(upper.split("\t"), lower.split("\t"), fillvalue=""):
        size = len(below.split())
        if len(above.split()) == 1:
            groups.append(list(range(count, count + size)))
        elif above.strip() or size:
            return []
        count += size
    return groups


def _spans(line: str, width: Width) -> list[tuple[int, int]]:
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
    pieces = [
        (at, piece) for at, word in enumerate(words) for piece in word.split("-")[:8] if piece
    ]
    matcher = SequenceMatcher(autojunk=False)
    matcher.set_seq1([_opening(piece) for _, piece in pieces])
    matcher.set_seq2([_opening(morphs[group[0]]) for group in joined])
    for _, first, last, first_group, last_group in matcher.get_opcodes():
        owners, run = [word for word, _ in pieces[first:last]], joined[first_group:last_group]
        if len(owners) != len(run):  # Then each word's affixes are joined to it already.
            owners = [word for word in dict.fromkeys(owners) if not groups[word]]
        if len(owners) == len(run):
            for word, group in zip(owners, run):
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
