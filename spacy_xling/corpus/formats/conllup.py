"""CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..abbreviations import feats_cell, features_in, table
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
    sentence, covered, count = Sentence([]), 0, 0
    for number, line in file.lines():
        if header := _HEADER.match(line):
            names = header[1].split()
            fields = _fields(names, file, number)
        elif not line.strip():
            if sentence.words:
                yield sentence
                sentence, covered, count = Sentence([]), 0, 0
        elif line[0] == "#" and (names[0] == "ID" or line.count("\t") != len(names) - 1):
            name, has_value, value = line[1:].partition("=")
            if name.strip():
                key, value = (name.strip(), value) if has_value else ("comment", name)
                earlier = sentence.comments.get(key, "")
                sentence.comments[key] = f"{earlier} {value}".strip()
        else:
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < len(names) or any(cells[len(names) :]):
                problem = f"expected {len(names)} columns, as global.columns has, but found "
                raise file.error(number, f"{problem}{len(cells)}. Put one tab between two.")
            row = dict(zip(fields, cells))
            name, word = row.get("ID", str(count + 1)), _word(row, number, file)
            if span := re.fullmatch(rf"{count + 1}-(\d{{1,9}})", name):
                sentence.words.append(Word(number, word.form, space_after=word.space_after))
                covered = int(span[1])
            elif re.fullmatch(r"\d+\.\d+", name):
                file.note(number, "an empty node is left out")
            elif name != str(count := count + 1):
                problem = f"expected ID {count}. Renumber the words, or end the sentence above."
                raise file.error(number, problem)
            elif count <= covered:
                token = sentence.words[-1]
                token.space_after &= word.space_after or count < covered
                token.parts = [*token.parts, replace(word, space_after=True)]
            else:
                sentence.words.append(word)
    yield sentence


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
