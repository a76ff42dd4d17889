"""Sentences from a table with a word in each row, whatever kind of file the table is in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from .. import sentences
from ..input_file import SAMPLE_LINES, InputFile
from ..sentences import Breaks
from ..tagset import UNIVERSAL
from ..words import Sentence, Word
from .roles import HEADINGS, WORD_ID, Plan, Row, heading

GLUE = ["<g/>"]  # The row that stands between two words with no space between them.
_NOT_AVAILABLE = frozenset(("NA", "N/A", "#N/A", "NaN", "nan", "None", "NULL"))


def read(
    rows: Iterable[Row], file: InputFile, breaks: Breaks = Breaks.UNSURE, delimiter: str = ""
) -> Iterator[Sentence]:
    """An empty row is a break. `delimiter` is what split the cells, if a word may hold it too."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_LINES))
    plan = Plan.of([row for row in sample if row[1] is not GLUE], file)
    file.say(plan.describe())
    table = _Table(plan, file, delimiter)
    if table.heading("sentence") in HEADINGS["sentence"]:
        breaks = Breaks.SENTENCES
    data = (row for row in chain(sample, rows) if row[0] >= plan.first_line)
    return map(table.with_comments, sentences.group(table.words(data), file, breaks))


def share_tagged(sample: Sequence[Row], file: InputFile) -> float:
    """Of the rows that have two cells or more, the share that have a tag that we know."""
    filled = [cells for _, cells in sample if sum(map(bool, cells)) > 1]
    return sum(any(map(file.tag_map.names, cells)) for cells in filled) / max(len(filled), 1)


class _Table:
    def __init__(self, plan: Plan, file: InputFile, delimiter: str) -> None:
        self.plan, self.file, self.delimiter = plan, file, delimiter
        self.names: dict[int, str] = {}  # Of the sentences, by their first lines.
        # Beside a project's own tags, NA may be an animate noun.
        tags = plan.tags - _NOT_AVAILABLE - {"", "_"}
        self.blanks = _NOT_AVAILABLE if tags <= UNIVERSAL.keys() else frozenset()

    def heading(self, role: str) -> str:
        is_headed = role in self.plan.roles and self.plan.header
        return (
            heading((self.plan.header + [""] * self.plan.width)[self.plan.roles[role]])
            if is_headed
            else ""
        )

    def words(self, rows: Iterable[Row]) -> Iterator[Word | None]:
        """Each word is held until the next comes, since a later row may add to it."""
        held: Word | None = None
        place = {"document": "", "sentence": ""}
        last_id = parts_due = 0
        for number, cells in rows:
            if cells is GLUE:
                if held:
                    held.space_after = False
                continue
            row = self._by_role(number, cells)
            first, mark, last = _id_of(row)
            if mark == ".":
                self.file.note(number, "an empty node is left out")
                continue
            word = self._word(number, row) if row else None
            if word and held and parts_due:
                held.parts, parts_due = [*held.parts, word], parts_due - 1
                continue
            if held:
                yield held
            moved = {
                role: row[role] for role in place if row.get(role, "") not in ("", place[role])
            }
            if not word or moved or (first <= 1 and first <= last_id and "id" in row):
                yield None
            if moved:
                place |= moved
                self.names[number] = "-".join(filter(None, place.values()))
            held, last_id = word, max(first, last)
            parts_due = last - first + 1 if word and mark == "-" and first < last else 0
        yield held

    def with_comments(self, sentence: Sentence) -> Sentence:
        """A translation that is the same for all the words that have one is the sentence's."""
        name = self.names.pop(sentence.words[0].line, "")
        if name and len(name.split()) == 1:
            sentence.comments["sent_id"] = name
        if "translation" in self.plan.roles:
            words = [word for token in sentence.words for word in (token, *token.parts)]
            found = {word.misc["Translation"] for word in words} - {""}
            if len(found) == 1:
                is_english = self.heading("translation") in ("texten", "english")
                sentence.comments["text_en" if is_english else "translation"] = found.pop()
                for word in words:
                    del word.misc["Translation"]
        return sentence

    def _by_role(self, number: int, cells: list[str]) -> dict[str, str]:
        """The row's cells; or nothing, if it holds no word."""
        if not any(cells) or cells == self.plan.header:
            return {}
        if len(cells) != self.plan.width:
            cells = self._fitted(number, cells)
        row = {role: cells[place] for role, place in self.plan.roles.items()}
        if not row["word"] and row["tag"]:
            raise self.file.error(number, f"the tag {row['tag'][:60]!r} has no word. Fill it in.")
        if not row["word"]:
            if any(cell and not cell.isdecimal() for cell in cells):
                self.file.note(number, "a row with no word is left out")
            return {}
        if self.blanks.isdisjoint(cells):
            return row
        kept = ("word", "lemma") if row["word"].upper() == "NA" else ("word",)
        return {
            role: "" if cell in self.blanks and role not in kept else cell
            for role, cell in row.items()
        }

    def _word(self, number: int, row: dict[str, str]) -> Word:
        word = Word(number, row["word"], row["tag"])
        if not word.tag and "xpos" not in row:
            self._check_untagged(word)
        if len(row) > 2:
            given = {role: cell for role, cell in row.items() if cell != "_"}
            for role in ("lemma", "xpos", "feats", "head", "deprel"):
                setattr(word, role, given.get(role, ""))
            entries = (entry.partition("=") for entry in given.get("misc", "").split("|"))
            word.misc = {name: value for name, _, value in entries}
            word.space_after = word.misc.pop("SpaceAfter", "") != "No"
            word.misc["Gloss"] = given.get("gloss", word.misc.get("Gloss", ""))
            word.misc["Translation"] = given.get("translation", "")
        return word

    def _check_untagged(self, word: Word) -> None:
        """A cell with no tag beside it may be a note, or a word and its tag joined another way."""
        _, *rest = re.split(r"[\s,;/_|\\]+", word.form)
        if any(map(self._is_tag, rest)) or len(word.form.split()) > 2:
            problem = f"expected a word and a tag, but found {word.form[:60]!r} in one cell. "
            raise self.file.error(word.line, problem + "Split it, or remove the line.")

    def _is_tag(self, cell: str) -> bool:
        return any(map(str.isalpha, cell)) and (cell in self.plan.tags or cell in UNIVERSAL)

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        """A row with too few cells or too many, brought to the table's width."""
        width, word = self.plan.width, self.plan.roles["word"]
        filled = list(filter(None, cells))
        if len(filled) == 1 and width == 2 and self.delimiter == "\t":
            form, _, tag = filled[0].rpartition(" ")
            if word == 0 and form and (self._is_tag(tag) or self.file.tag_map.names(tag)):
                return [form.strip(), tag]  # A space was typed for the tab.
        while len(cells) > width and not cells[-1]:
            cells = cells[:-1]
        if len(cells) <= width:
            return cells + [""] * (width - len(cells))
        if self.delimiter == "\t" and len(filled) == width:  # Tabs were typed to line them up.
            return filled
        if width == 2 and self._is_one_word(pieces := cells[word : len(cells) - 1 + word]):
            form = self.delimiter.join(pieces)
            self.file.note(number, f"a word holds the delimiter {self.delimiter!r}")
            return [cells[0], form] if word else [form, cells[-1]]
        if width > 2 and self.delimiter in ("\t", "") and cells[self.plan.roles["tag"]]:
            self.file.note(number, f"what stands past column {width} is left out")
            return cells[:width]
        problem = f"expected {width} columns, but found {len(cells)}. Remove the extra cell"
        quoting = ", or put the word in quotes." if self.delimiter in (",", ";") else "."
        raise self.file.error(number, problem + quoting)

    def _is_one_word(self, pieces: list[str]) -> bool:
        """As `New York` and `3,5` are, and `an DET` and `dogs,dog` are not."""
        if self.delimiter == " ":
            return not any(map(self._is_tag, pieces))
        has_letters = [any(map(str.isalpha, piece)) for piece in pieces]
        is_plain = sum(has_letters) <= 1 and not any(map(self._is_tag, pieces))
        return self.delimiter in (",", ";") and is_plain and (not any(has_letters) or "" in pieces)


def _id_of(row: dict[str, str]) -> tuple[int, str, int]:
    """3 is (3, "", 0), a multiword token's 3-4 is (3, "-", 4), and an empty node's 3.1 has "."."""
    match = WORD_ID.fullmatch(row["id"]) if "id" in row else None
    return (int(match[1]), match[2] or "", int(match[3] or 0)) if match else (2, "", 0)
