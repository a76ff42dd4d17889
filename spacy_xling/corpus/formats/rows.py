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
_EMPTY_NODE = re.compile(r"\d+\.[1-9]\d*")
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
        self._names: dict[int, str] = {}  # Of the sentences, by their first lines.
        self._place, self._last_id = ["", ""], -1
        # Beside a project's own tags, NA may be an animate noun.
        tags = plan.tags - _NOT_AVAILABLE - {"", "_"}
        self.blanks = _NOT_AVAILABLE if tags <= UNIVERSAL.keys() else frozenset()

    def heading(self, role: str) -> str:
        place = self.plan.roles.get(role, len(self.plan.header))
        return heading(self.plan.header[place]) if place < len(self.plan.header) else ""

    def words(self, rows: Iterable[Row]) -> Iterator[Word | None]:
        """Each word is held until the next comes, since a later row may add to it."""
        is_numbered = not self.plan.roles.keys().isdisjoint(("id", "sentence", "document"))
        form, tag, *other_roles = self.plan.roles.values()
        is_bare, width = not other_roles, self.plan.width
        usual_tags = self.plan.tags - self.blanks - {"", *self.plan.header}
        held: Word | None = None
        parts_due = 0  # Of the multiword token that is held.
        for number, cells in rows:
            if is_bare and len(cells) == width and cells[form] and cells[tag] in usual_tags:
                if held:  # Most rows of most tables are like this one, and need no more care.
                    yield held
                held = Word(number, cells[form], cells[tag])
                continue
            if cells is GLUE:
                if held:
                    held.space_after = False
                continue
            row = self._by_role(number, cells)
            if is_numbered and _EMPTY_NODE.fullmatch(row.get("id", "")):
                self.file.note(number, "an empty node is left out")
                continue
            if not row and self._is_in_named_sentence():
                continue
            word = self._word(number, row) if row else None
            if word and held and parts_due:
                held.parts, parts_due = [*held.parts, word], parts_due - 1
                self._last_id += 1
                continue
            if held:
                yield held
            held, parts_due = word, 0
            if not word or (is_numbered and self._starts_sentence(number, row)):
                yield None
            if word and is_numbered:
                first, last = _ids_of(row)
                parts_due = last - first + 1 if first < last else 0
        yield held

    def _is_in_named_sentence(self) -> bool:
        """Then its name or number says where it ends, and an empty row does not."""
        return bool(self.heading("sentence")) and len(self._place[1].split()) == 1

    def _starts_sentence(self, number: int, row: dict[str, str]) -> bool:
        """Whether the words' numbers start again, or the sentence's or the document's changes."""
        first, _ = _ids_of(row)
        is_restart, self._last_id = first <= min(1, self._last_id), first
        place = [row.get(role) or old for role, old in zip(("document", "sentence"), self._place)]
        if place == self._place:
            return is_restart
        self._place = place
        if self.heading("sentence"):
            self._names[number] = "-".join(part.removesuffix(".0") for part in place if part)
        return True

    def with_comments(self, sentence: Sentence) -> Sentence:
        """A translation that is the same for all the words that have one is the sentence's."""
        name = self._names.pop(sentence.words[0].line, "")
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
        is_cut_short = word.form[0] == '"' and len(word.form) > 2 and word.form.count('"') == 1
        if any(map(self._is_tag, rest)) or len(word.form.split()) > 2 or is_cut_short:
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


def _ids_of(row: dict[str, str]) -> tuple[int, int]:
    """The first and the last word that a row stands for. With no ID, it is in mid-sentence."""
    match = WORD_ID.fullmatch(row.get("id", ""))
    return (int(match[1]), int(match[2] or match[1])) if match else (2, 2)
