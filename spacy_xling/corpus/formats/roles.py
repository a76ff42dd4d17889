"""Which column of a table holds what, by --columns, by the header or by the cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .. import features
from ..input_file import InputFile
from ..sentences import is_final
from ..starter import usual_meaning
from ..tagset import TAG_HEADINGS, UNIVERSAL

Row = tuple[int, list[str]]  # A line's number, and its cells.
Roles = dict[str, int]

HEADINGS = {  # By role, best first, without case or punctuation.
    "word": ("form", "word", "token", "wordform", "words", "tokens", "orth", "text"),
    "tag": TAG_HEADINGS,
    "xpos": ("xpos", "xpostag", "finetag", "msd", *TAG_HEADINGS),
    "lemma": ("lemma", "lemmas", "lemmata", "lexeme", "headword", "baseform"),
    "feats": ("feats", "features", "feat", "ufeats", "morph", "morphology"),
    "gloss": ("gloss", "glosses", "wordgloss"),
    "translation": ("translation", "freetranslation", "trans", "texten", "english"),
    "sentence": ("sentid", "sentenceid", "sentence", "sent", "sentno", "sentenceno", "sid"),
    "document": ("docid", "documentid", "doc", "document", "textid", "file", "filename"),
    "id": ("tokenid", "wordid", "id"),
    "head": ("head", "headtokenid", "headid"),
    "deprel": ("deprel", "deprelation", "dep"),
    "misc": ("misc",),
}
HEADER_ROWS = 8  # A header stands among the first rows, below any titles.
WORD_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|\.\d+)?")  # 3, 3-4, 3.1, or a float's 3.0.


@dataclass(frozen=True)
class Plan:
    """How to read a table."""

    first_line: int
    width: int
    roles: Roles
    header: list[str]
    unused: list[int]  # Columns that hold something, and have no role.
    tags: frozenset[str]  # Those of the first rows.

    @classmethod
    def of(cls, sample: Sequence[Row], file: InputFile) -> "Plan":
        rows = [row for row in sample if any(row[1])] or [(1, ["", ""])]
        start, header = _header(rows, file)
        first_line = rows[start - 1][0] + 1 if start else 1
        widths = Counter(len(cells) for _, cells in reversed(rows[start:]) if len(cells) > 1)
        width = max(2, len(header), *(width for width, _ in widths.most_common(1)))
        data = [cells + [""] * (width - len(cells)) for _, cells in rows[start:]]
        columns = list(zip(*(cells for cells in data if len(cells) == width))) or [()] * width

        roles = _named(header, width, file, rows[0][0]) or _guessed(header, columns, file)
        if not roles:
            raise file.error(
                rows[0][0],
                f"which of these {width} columns are the word and its tag? Name the two, as in "
                "--columns 1,2. If the text has no tags, parse it with --raw.",
            )
        if not header and _is_own_header(columns[roles["tag"]], file):
            first_line, header = rows[start][0] + 1, data[0]
            columns = [column[1:] for column in columns]
        _add_headed(roles, header)
        _add_evident(roles, columns)
        filled = (place for place, cells in enumerate(columns) if set(cells) - {"", "_"})
        unused = [place for place in filled if place not in roles.values()]
        return cls(first_line, width, roles, header, unused, frozenset(columns[roles["tag"]]))

    def describe(self) -> str:
        used = ", ".join(f"{role} in column {place + 1}" for role, place in self.roles.items())
        start = f", from line {self.first_line}" if self.first_line > 1 else ""
        names = [f"{place + 1} {''.join(self.header[place : place + 1])}" for place in self.unused]
        left_out = ", ".join(map(str.strip, names))
        hint = "--columns takes lemma=, gloss= and translation="
        return used + start + (f". Left out: column {left_out} ({hint})" if names else "")


def heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _find(names: Sequence[str], header: list[str], taken: Roles) -> int | None:
    free = ["" if at in taken.values() else heading(cell) for at, cell in enumerate(header)]
    return next((free.index(name) for name in names if name and name in free), None)


def _header(rows: list[Row], file: InputFile) -> tuple[int, list[str]]:
    """How many rows stand above the data, and the header among them, if there is one."""
    names = [heading(name) for name in file.columns.values() if not name.isdecimal()]
    for count, (_, cells) in enumerate(rows[:HEADER_ROWS], 1):
        found = set(map(heading, cells))
        if names and found.issuperset(names):
            return count, cells
        # In a corpus with the tag POS, the row `word POS` is data.
        tag_headings = [cell for cell in cells if heading(cell) in TAG_HEADINGS]
        if found.intersection(HEADINGS["word"]) and not all(map(file.tag_map.names, tag_headings)):
            return count, cells
        if any(map(file.tag_map.names, cells)):
            break
    titles = 0
    while titles + 1 < len(rows) and _is_title(rows[titles], rows[titles + 1], file):
        titles += 1
    return titles, []


def _is_title(row: Row, below: Row, file: InputFile) -> bool:
    """A lone cell above the data, unless it may be a word that lost its tag or its tab."""
    number, (first, *rest) = row
    words = first.split()
    if any(rest) or not words or (len(words) > 1 and file.tag_map.names(words[-1])):
        return False
    return len(words) > 1 or below[0] > number + 1 or first.startswith("sep=")


def _is_own_header(tags: Sequence[str], file: InputFile) -> bool:
    """Whether the first cell of the tags' column is a heading, such as tpi_upos or Clib."""
    first, *rest = [*tags] or [""]
    if not first or not rest or first in rest or file.tag_map.names(first):
        return False
    if any(part in TAG_HEADINGS for part in (heading(first), *re.split(r"[\W_]", first.lower()))):
        return not first.isupper() or all(tag.upper() in UNIVERSAL for tag in rest if tag)
    are_universal = all(tag in UNIVERSAL for tag in rest if tag)
    return are_universal and first.upper() not in UNIVERSAL and first.upper() != first


def _named(header: list[str], width: int, file: InputFile, line: int) -> Roles:
    roles = {}
    for role, name in file.columns.items():
        place = int(name[:9]) - 1 if name.isdecimal() else _find([heading(name)], header, {})
        if place is None:
            raise file.error(line, f"no header names all of --columns. Give {name} as a number.")
        if not 0 <= place < width:
            raise file.error(line, f"--columns counts from 1, and this file has {width} columns.")
        roles[role] = place
    return roles


def _guessed(header: list[str], columns: Sequence[Sequence[str]], file: InputFile) -> Roles:
    """The word's and the tag's columns, if the header names them or only one choice makes sense."""
    word, tag = _find(HEADINGS["word"], header, {}), _find(TAG_HEADINGS, header, {})
    if word is not None and tag is not None:
        return {"word": word, "tag": tag}
    filled = [place for place, cells in enumerate(columns) if any(cells)]
    for is_tag in (file.tag_map.names, usual_meaning, file.tag_map.mapped):
        if tagging := [place for place in filled if _share(is_tag, columns[place]) > 0.5]:
            break
    if len(filled) <= 2:
        word, tag = filled if len(filled) == 2 else (0, 1)
        return {"word": tag, "tag": word} if tagging == [word] else {"word": word, "tag": tag}
    if len(tagging) != 1:
        return {}
    before = [
        at for at in filled if at < tagging[0] and _share(WORD_ID.fullmatch, columns[at]) < 0.9
    ]
    if len(before) == 1 or (len(before) == 2 and _are_lemmas(*(columns[at] for at in before))):
        return {"word": before[0], "tag": tagging[0]}
    return {}


def _add_headed(roles: Roles, header: list[str]) -> None:
    for role, names in HEADINGS.items():
        if role not in roles and (place := _find(names, header, roles)) is not None:
            roles[role] = place


def _add_evident(roles: Roles, columns: Sequence[Sequence[str]]) -> None:
    """Give roles to the columns whose cells leave no doubt."""
    forms = columns[roles["word"]]
    tests: dict[str, Callable[[Sequence[str]], bool]] = {
        "id": _count_words,
        "sentence": lambda cells: _count_sentences(forms, cells),
        "feats": lambda cells: _share(lambda cell: features.in_order(cell) != "_", cells) > 0.9,
        "lemma": lambda cells: _are_lemmas(forms, cells),
    }
    if "id" in roles and not _count_words(columns[roles["id"]]):
        del roles["id"]
    for role, test in tests.items():
        free = (place for place in range(len(columns)) if place not in roles.values())
        if role not in roles and (found := [place for place in free if test(columns[place])]):
            # Of a data frame's index and the words' own numbers, the index comes first.
            roles[role] = found[-1 if role in ("id", "sentence") else 0]
    has_trees = "id" in roles and "head" in roles and columns[roles["id"]][0].startswith("1")
    if not has_trees or _share(str.isdecimal, columns[roles["head"]]) < 0.9:
        roles.pop("head", None)
        roles.pop("deprel", None)


def _share(test: Callable[[str], object], cells: Sequence[str]) -> float:
    """Of the cells that hold something."""
    filled = [cell for cell in cells if cell not in ("", "_", "NA")]
    return sum(bool(test(cell)) for cell in filled) / max(len(filled), 1)


def _are_lemmas(forms: Sequence[str], cells: Sequence[str]) -> bool:
    """Lemmas often equal their forms, and have no more variety and no more capitals."""
    pairs = [(form, cell) for form, cell in zip(forms, cells) if form[:1].isalpha()]
    same = sum(form.lower() == cell.lower() for form, cell in pairs)
    is_plainer = len(set(cells)) <= len(set(forms))
    has_fewer_capitals = sum(map(str.istitle, cells)) <= sum(map(str.istitle, forms))
    return same > 0.25 * len(pairs) and is_plainer and has_fewer_capitals


def _count_words(cells: Sequence[str]) -> bool:
    """Whether the cells count up by one, perhaps starting again."""
    numbers = [int(cell[:9]) for cell in (c.removesuffix(".0") for c in cells) if cell.isdecimal()]
    steps = [after == before + 1 for before, after in pairwise(numbers) if after > 1]
    return _share(WORD_ID.fullmatch, cells) == 1 and sum(steps) > 0.9 * len(steps)


def _count_sentences(forms: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a number goes up by one now and then, and after final punctuation if there is any."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    changes = [at for at in range(1, len(cells)) if cells[at] != cells[at - 1]]
    is_counting = all(int(cells[at]) in (1, int(cells[at - 1]) + 1) for at in changes)
    after_marks = sum(not forms[at - 1][-1:].isalnum() for at in changes)
    is_in_step = 2 * after_marks > len(changes) or not any(map(is_final, filter(None, forms)))
    return 0 < len(changes) < len(cells) / 2 and is_counting and is_in_step
