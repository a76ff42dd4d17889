"""CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..abbreviations import feats_cell, features_in, table
from ..chunks import LONGEST_SENTENCE, TOO_LONG
from ..fields import NO_SPACE, Field
from ..input_file import InputFile
from ..words import Sentence, Word

_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")


def fit(file: InputFile) -> bool:
    """With the ten usual columns it is plain CoNLL-U, which keeps every byte."""
    return _header(file) not in ([], list(Field.__members__))


def _header(file: InputFile) -> list[str]:
    found = (_HEADER.match(line) for _, line in file.sample[:10])
    return next((match[1].split() for match in found if match), [])


def read(file: InputFile) -> Iterator[Sentence]:
    names = _header(file)
    fields = _fields(names, file, 1)
    file.say(f"CoNLL-U Plus, with the columns {' '.join(names)}")
    for is_blank, lines in groupby(file.lines(), lambda numbered: not numbered[1].strip()):
        rows, comments = [], []
        for number, line in () if is_blank else lines:
            if header := _HEADER.match(line):  # Files may have been joined end to end.
                fields = _fields(header[1].split(), file, number)
            elif line[0] == "#" and (fields[0] == "ID" or line.count("\t") != len(fields) - 1):
                comments.append((number, line[1:].strip()))
            else:
                rows.append((number, _row(line, fields, number, file)))
            if len(rows) > LONGEST_SENTENCE:
                raise file.error(rows[0][0], TOO_LONG)
        yield Sentence(_tokens(rows, file), _by_name(comments))


def _row(line: str, fields: list[str], number: int, file: InputFile) -> dict[str, str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < len(fields) or any(cells[len(fields) :]):
        problem = f"expected {len(fields)} columns, as global.columns has, but found {len(cells)}."
        raise file.error(number, f"{problem} Put one tab between two.")
    return dict(zip(fields, cells))


def _by_name(comments: list[tuple[int, str]]) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for number, comment in comments:
        name, has_value, value = comment.partition("=")
        if comment in ("newdoc", "newpar"):
            name, value = f"{comment} id", str(number)
        elif not has_value or not name:
            name, value = "comment", comment
        elif name.startswith("sent_id") and name.strip() != "sent_id":  # UD allows only one.
            name = f"other_{name}"
        found.setdefault(name.strip(), []).append(value)
    return {name: " ".join(values).strip() for name, values in found.items()}


def _tokens(rows: list[tuple[int, dict[str, str]]], file: InputFile) -> list[Word]:
    tokens: list[Word] = []
    parts: list[Word] = []
    count = covered = 0  # The words so far, and the last that is in a multiword token.
    for number, row in rows:
        name, word = row.get("ID", str(count + 1)), _word(row, number, file)
        span = re.fullmatch(r"(\d{1,9})([-.])(\d{1,9})", name)
        if row.get("DEPS", "").strip("_") or (span and span[2] == "."):
            file.note(number, "DEPS and empty nodes are left out")
        if span and span[2] == ".":
            continue
        if span and covered < int(span[1]) == count + 1 < int(span[3]):
            parts, covered = [], int(span[3])
            tokens.append(Word(number, word.form, space_after=word.space_after, parts=parts))
            continue
        count += 1
        if name != str(count):
            problem = f"expected ID {count}. Renumber the words, or end the sentence above."
            raise file.error(number, problem)
        if count <= covered:
            tokens[-1].space_after &= word.space_after or count < covered
            parts.append(replace(word, space_after=True))
        else:
            tokens.append(word)
    if count < covered:
        raise file.error(tokens[-1].line, "the multiword token lacks some words. Add them.")
    return tokens


def _fields(names: list[str], file: InputFile, line: int) -> list[str]:
    """What each column is read as, once --columns has had its say."""
    fields = list(names)
    for role, name in file.columns.items():
        field = {"word": "FORM", "tag": "UPOS", "lemma": "LEMMA"}.get(role, role.title())
        numbered = dict(zip(map(str, range(1, len(names) + 1)), names))
        if numbered.get(name, name) not in names:
            raise file.error(line, f"no column is called {name}. There are: {' '.join(names)}.")
        fields = [f"Original{field}" if old == field else old for old in fields]
        fields[names.index(numbered.get(name, name))] = field
    if "FORM" not in fields:
        problem = "expected a first line such as `# global.columns = ID FORM UPOS`, with FORM"
        raise file.error(line, f"{problem}. Or name the word's and the tag's with --columns.")
    return fields


def _word(row: dict[str, str], line: int, file: InputFile) -> Word:
    """Columns that CoNLL-U lacks go to MISC."""
    if not row["FORM"]:
        raise file.error(line, "FORM is empty. Fill in the word.")
    given = {name: cell for name, cell in row.items() if cell not in ("", "_")}
    entries = given.get("MISC", "").split("|")
    misc = features_in("|".join(entry for entry in entries if entry != NO_SPACE))
    misc |= {
        name: cell for name, cell in given.items() if name not in Field.__members__ and cell != "*"
    }
    names = ("UPOS", "LEMMA", "XPOS", "FEATS", "HEAD", "DEPREL")
    tag, lemma, xpos, feats, head, deprel = (given.get(name, "") for name in names)
    # Word moves what is not a UD feature, such as a bare entry of MISC, back there.
    feats = "|".join([_respelled(feats), feats, *(entry for entry in entries if "=" not in entry)])
    return Word(
        line, row["FORM"], tag, lemma, xpos, feats, head, deprel, NO_SPACE not in entries, misc
    )


def _respelled(feats: str) -> str:
    """UD's spelling of features such as case=nom."""
    found = {}
    for name, value in features_in(feats).items():
        meant = table("leipzig").get(value.upper(), {})
        if name.islower() and name.title() in meant:
            found[name.title()] = meant[name.title()]
    return feats_cell(found)
