import json
import re

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES, rows
from spacy.tokens import DocBin

from spacy_xling.annotation.parsing import parse
from spacy_xling.errors import XlingError

GOLD = DEMO_TREES.read_text("utf-8")


@pytest.fixture(scope="module")
def taught(xling, tmp_path_factory):
    """A parser that has learned the first four of the demo's trees."""
    folder = tmp_path_factory.mktemp("taught")
    (folder / "trees").write_text("\n\n".join(GOLD.split("\n\n")[:4]), "utf-8")
    options = ["--no-tagger", "--no-adapt", "--trees", folder / "trees", "-o", folder / "model"]
    xling("build", DEMO_TEXT, "-l", "ga", *options)
    return folder / "model"


def test_the_function_gives_what_the_command_does(xling, file, tmp_path, taught):
    expected = xling("parse", DEMO_TREES, "--confidence", "--model", taught)
    assert parse(str(DEMO_TREES), confidence=True, model=taught) == expected
    assert (
        parse([DEMO_TREES], confidence=True, model=str(taught), output=tmp_path / "o") == expected
    )
    assert (tmp_path / "o").read_text("utf-8") == expected
    rules = file("upos=DET -> clf", "rules.txt")
    assert "\tclf\t" in parse(DEMO_TREES, rules=str(rules))
    with pytest.raises(XlingError, match="overwrite"):
        parse(DEMO_TREES, rules=rules, output=rules)


@pytest.mark.parametrize("name", ["out.conllu", "out.spacy", "out.conllu.gz"])
def test_an_input_with_no_words_leaves_the_output(xling, file, name):
    output = file("Days of work.", name)
    assert "no words" in xling("parse", file("\n"), "--output", output, fails=True)
    assert output.read_text() == "Days of work."


def test_the_output_may_be_a_docbin(xling, tmp_path):
    xling("parse", DEMO_TREES, "--output", tmp_path / "out.spacy")
    docs = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("xx").vocab)
    expected = [row[7] for row in rows(xling("parse", DEMO_TREES))]
    assert [token.dep_.replace("ROOT", "root") for doc in docs for token in doc] == expected


def test_a_model_of_another_language_is_pointed_out(told, file, taught):
    foreign = file("the/DET dog/NOUN saw/VERB some/DET cats/NOUN ./PUNCT\n" * 5)
    assert "knows only 0%" in told("parse", foreign, "--model", taught)[1]
    assert "knows only" not in told("parse", DEMO_TREES, "--model", taught)[1]


@pytest.mark.parametrize("command", ["parse", "suggest"])
def test_missing_tags_are_guessed_marked_and_counted(told, file, command):
    output, messages = told(command, file(GOLD.replace("\tan\t_\tDET", "\tan\t_\t_", 2)))
    assert [row[1:4] for row in rows(output) if "Guessed=UPOS" in row[9]] == [
        ["an", "_", "DET"]
    ] * 2
    assert "2 word(s) had no tag" in messages


def test_plain_text_needs_a_tagger(xling):
    assert re.search("--model.*--encoder", xling("parse", DEMO_TEXT, "--raw", fails=True))
    assert "--raw" in xling("parse", DEMO_TEXT, "--lines", fails=True)


def test_evaluate_leaves_out_what_the_model_was_taught(told, xling, file, tmp_path, taught):
    rest = file("\n\n".join(GOLD.split("\n\n")[4:]))
    printed, messages = told("evaluate", DEMO_TREES, "-m", taught, "-o", tmp_path / "s.json")
    assert printed == xling("evaluate", rest, "-m", taught) and "Left out 4 " in messages
    assert json.loads((tmp_path / "s.json").read_text())["left_out"] == 4
    assert "every tree" in xling("evaluate", taught.parent / "trees", "-m", taught, fails=True)


def test_a_prediction_needs_trees(xling, file):
    blank = file(re.sub(r"\t\d+\t[a-z:]+\t_", "\t_\t_\t_", GOLD))
    assert "no trees" in xling("evaluate", DEMO_TREES, "--predicted", blank, fails=True)


def test_labels_are_folded_and_typos_refused(xling, file):
    untidy = file(GOLD.replace("\tobj", "\tOBJ").replace("\tdet", "\tdet "))
    assert rows(xling("parse", DEMO_TREES, "--trees", untidy)) == rows(GOLD)
    typos = file(GOLD.replace("\tobj", "\tdobj", 1).replace("\tnsubj", "\tnsbj:x", 1))
    message = xling("parse", DEMO_TREES, "--trees", typos, fails=True)
    assert re.search(r"line 5: 'nsbj:x'.* nsubj:x\.\n.*line 7: 'dobj'.* obj\.", message)


def test_a_corrected_tree_that_ud_forbids_is_named_and_kept(told, file):
    mine = GOLD.replace("\t4\tamod", "\t4\taux", 1)
    output, messages = told("parse", DEMO_TREES, "--trees", file(mine))
    assert rows(output) == rows(mine)
    assert re.findall(r"line (\d+): in UD, (\w+)", messages) == [("8", "aux")]


def test_trees_tune_a_copy_of_the_model(xling, file, taught):
    before = {path: path.read_bytes() for path in taught.rglob("*.bin")}
    trees = file("\n\n".join(GOLD.split("\n\n")[:6]).replace("\tdet", "\tdet:art"))
    last = xling("parse", DEMO_TEXT, "--model", taught, "--trees", trees)
    assert last.count("\tdet:art") > last.count("\tdet\t")
    assert before == {path: path.read_bytes() for path in taught.rglob("*.bin")}
