import datetime
import io
import logging
import zipfile

import openpyxl
import pytest
from fieldwork import read, tagged

from spacy_xling.corpus import xml_tree
from spacy_xling.errors import XlingError

TABLE = [["Word", "POS"], ["mi", "PRON"], ["go", "VERB"], [], ["yu", "PRON"], ["kam", "VERB"]]
READ = ["mi/PRON go/VERB", "yu/PRON kam/VERB"]


def workbook(change=lambda book: None, **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(data)
    return data.getvalue()


def rezipped(data, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return changed.getvalue()


def test_the_sheet_with_the_words_is_found_and_named(caplog):
    caplog.set_level(logging.INFO)
    legend = [["NOUN", "a thing"], ["VERB", "an act"]]
    assert tagged(read(workbook(Notes=[["By A."]], Legend=legend, Text=TABLE))) == READ
    assert "sheet Text: word in column 1" in caplog.text


def test_sheets_with_one_header_are_all_read():
    assert tagged(read(workbook(One=TABLE, Two=TABLE))) == 2 * READ


def test_other_rivals_are_listed_and_then_named():
    data = workbook(One=TABLE[1:3], Two=TABLE[4:])
    with pytest.raises(XlingError, match=r"(?s)--columns 'One!1,2'.*Two: yu PRON \| kam VERB"):
        read(data)
    assert tagged(read(data, word="Two!1", tag="2")) == READ[1:]


def test_cells_come_back_as_they_were_typed(caplog):
    def show_percent(book):
        book["Text"]["A5"].number_format = "0%"

    values = [12, 12.0, 3.1, 0.5, True, datetime.date(2020, 1, 2)]
    rows = [TABLE[0], *([value, "NUM"] for value in values)]
    (sentence,) = read(workbook(show_percent, Text=rows))
    assert [w.form for w in sentence.words] == ["12", "12", "3.1", "50%", "TRUE", "2020-01-02"]
    assert "line 7: Excel has made a date" in caplog.text


def test_a_word_that_excel_took_for_a_formula_is_refused():
    with pytest.raises(XlingError, match="the cell A7 is #NAME"):
        read(workbook(Text=[*TABLE, ["#NAME?", "PART"]]))


def test_a_merged_tag_is_that_of_each_word():
    rows = [TABLE[0], ["New", "PROPN"], ["York"], ["x"]]
    data = workbook(lambda book: book["Text"].merge_cells("B2:B3"), Text=rows)
    assert tagged(read(data)) == ["New/PROPN York/PROPN x/"]


def test_a_workbook_is_held_to_the_limits_on_xml(monkeypatch):
    data = workbook(Text=TABLE)
    entity = b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'
    with pytest.raises(XlingError, match="never resolved"):
        read(rezipped(data, lambda part: part.replace(b"<worksheet", entity)))
    with pytest.raises(XlingError, match="is damaged"):
        read(data[:-100])
    monkeypatch.setattr(xml_tree, "LARGEST", len(data) + 1)
    with pytest.raises(XlingError, match="unpacks to over"):
        read(data)
