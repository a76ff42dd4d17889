"""Recognising how a file is laid out, from its first lines."""

import re
from collections import Counter

from ..errors import XlingError
from .formats import delimited, inline
from .formats.delimited import Lines
from .tagset import UNIVERSAL, TagMap

FORMATS = ("conllu", "conllx", "docbin", *delimited.DELIMITERS, *inline.SEPARATORS)
ALIASES = {"tsv": "tab", "vertical": "tab", "csv": "comma", "spacy": "docbin"}


def recognise(sample: Lines, tags: TagMap, origin: str) -> str:
    lines = [line for _, line in sample if line.strip(" \t")]
    if conll := _conll(lines, origin):
        return conll
    # For each layout that most of the sample fits, the share of its tags that we know.
    fits = {name: _inline_fit(lines, mark, tags) for name, mark in inline.SEPARATORS.items()}
    is_inline = any(known is not None for known in fits.values())
    for name, delimiter in delimited.DELIMITERS.items():
        known = _table_fit(sample, delimiter, tags)
        fits[name] = known if known or not is_inline else None
    shares = {name: known for name, known in fits.items() if known is not None}
    best = [name for name, known in shares.items() if known >= max(shares.values()) - 0.3]
    if len(best) > 1 and "space" in best:  # Spaces also pad the other delimiters.
        best.remove("space")
    if len(best) == 1:
        return best[0]
    number, line = next(pair for pair in sample if pair[1].strip(" \t"))
    if best:
        readings = " or ".join(f"--format {name}" for name in best)
        raise XlingError.at(origin, number, f"this can be read in two ways. Choose {readings}.")
    raise XlingError.at(
        origin,
        number,
        f"{line[:60]!r} does not start any tagged layout that we know. Name the layout with "
        f"--format ({', '.join(FORMATS)}). "
        "If the text has no tags, parse it with --raw and --model.",
    )


def _conll(lines: list[str], origin: str) -> str | None:
    rows = [line.rstrip(" \t").split("\t") for line in lines if not line.startswith("#")]
    if not rows:  # Nothing, or comments, or words that start with #.
        has_words = any(re.match(r"#\S*[\t/_|\\,;]\S+|# [A-Z]+$", line) for line in lines)
        return None if has_words else "conllu"
    numbered = [cells for cells in rows if re.fullmatch(r"\d+([-.]\d+)?", cells[0].split(" ")[0])]
    if 2 * len(numbered) <= len(rows):
        return None
    width = Counter(map(len, numbered)).most_common(1)[0][0]
    if any(re.match(r"# (sent_id|text) =", line) for line in lines):
        return "conllu" if width == 1 or width > 7 else None
    if width == 8 and all(re.fullmatch(r"\d+|_", cells[6]) for cells in numbered if cells[7:]):
        return "conllx"
    if width != 10:
        return None
    whole = [cells for cells in numbered if len(cells) == width]
    has_ud_cells = any(not cells[0].isdecimal() or "=" in cells[9] for cells in whole)
    if has_ud_cells or len(rows) < len(lines):
        return "conllu"
    own_tags = sum(cells[3].upper() not in UNIVERSAL and cells[3] != "_" for cells in whole)
    is_old = 2 * own_tags > len(whole) or any(cells[8].isdecimal() for cells in whole)
    named = re.search(r"\.conll([ux]?)(\.gz)?$", origin)
    return "conllx" if (named[1] != "u" if named else is_old) else "conllu"


def _inline_fit(lines: list[str], separator: str, tags: TagMap) -> float | None:
    tokens = [token for line in lines if line[:2] != "# " for token in inline.tokens(line)[:200]]
    found = [tag for form, _, tag in (t.rpartition(separator) for t in tokens) if form and tag]
    if len(found) <= 0.6 * len(tokens):
        return None
    return sum(map(bool, map(tags.get, found))) / len(found)


def _table_fit(sample: Lines, delimiter: str, tags: TagMap) -> float | None:
    rows = [cells for _, cells in delimited.data_rows(sample, delimiter)]
    filled = [cells for cells in rows if sum(map(bool, cells)) > 1]
    if not filled or 2 * len(filled) < len(rows):
        return None
    known = sum(any(map(tags.get, cells)) for cells in filled) / len(filled)
    # Running text has spaces and commas too, but not the same number on each line.
    regular = Counter(map(len, filled)).most_common(1)[0][1] > 0.6 * len(filled)
    return known if regular or delimiter == "\t" or known > 0.9 else None
