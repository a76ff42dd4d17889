"""What version 0.1.0 stored opens whole, and gives the same results."""

import numpy as np
import pytest
import spacy
from helpers import rows

from spacy_xling.corpus.reader import Corpus
from spacy_xling.parser.parser import Parser
from spacy_xling.vectors.table import Table


@pytest.mark.parametrize("name", ["pipeline", "paper"])
def test_parsers_give_the_same_trees_before_and_after_saving_again(format_1, xling, tmp_path, name):
    expected = rows((format_1 / f"{name}.conllu").read_text("utf-8"))
    spacy.load(format_1 / name).to_disk(tmp_path)
    for model in (format_1 / name, tmp_path):
        assert rows(xling("parse", format_1 / "tagged.txt", "--model", model)) == expected


def test_the_tokenizer_and_tagger_give_the_same_words(format_1, xling):
    found = xling("parse", format_1 / "raw.txt", "--raw", "--model", format_1 / "pipeline")
    assert rows(found) == rows((format_1 / "pipeline-raw.conllu").read_text("utf-8"))


def test_a_table_keeps_every_row(format_1):
    table, text = Table.load(format_1 / "demo.vectors"), Corpus([format_1 / "tagged.txt"]).text()
    assert np.array_equal(table.lookup(text), np.load(format_1 / "vectors.npz")["rows"])
    assert len(table.words) == 282 and table.has_rare_words
    assert Parser.bundled().with_table(table).table is table
