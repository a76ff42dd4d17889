import json
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
import pytest
from helpers import DEMO_TREES
from udtools import udeval

from spacy_xling.corpus import scores
from spacy_xling.corpus.reader import Corpus

PREDICTED = """1 Vá VERB 0 root|2 mon X 1 obj|3 os X 1 obj||\
1 al ADP 2 case|2 mar NOUN 0 root|3 . PUNCT 2 punct"""
GOLD = """1-2 Vámonos _ _ _|1 Vamos VERB 0 root|2 nos PRON 1 obj|3-4 al _ _ _|3 al ADP 5 case:x|\
4 el DET 5 det|5 mar NOUN 1 obl|6 . PUNCT 5 punct"""


def spelled_out(short):
    lines = (line.split() for line in short.split("|"))
    return (
        "".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*c) if c else "\n" for c in lines)
        + "\n"
    )


@pytest.mark.parametrize("order", [1, -1])
def test_official_figures_agree_with_udeval(xling, file, tmp_path, order):
    paths = [file(spelled_out(GOLD), "a.conllu"), file(spelled_out(PREDICTED), "b.conllu")][::order]
    xling("evaluate", paths[0], "--predicted", paths[1], "--output", tmp_path / "scores.json")
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in paths))
    theirs = {name.lower(): 100 * score.f1 for name, score in theirs.items()}
    ours = json.loads((tmp_path / "scores.json").read_text())["ud"]
    assert ours == pytest.approx({name: theirs[name] for name in ours})


def test_our_figures_leave_out_punctuation_and_subtypes(xling, file):
    changed = DEMO_TREES.read_text("utf-8").replace("\tpunct", "\tdep").replace("\tobj", "\tobj:x")
    printed = xling("evaluate", DEMO_TREES, "--predicted", file(changed))
    assert [line.split()[1] for line in printed.splitlines() if "LAS" in line] == [
        "100.00",
        "83.87",
    ]


def test_another_text_is_refused(xling, file):
    assert "differ" in xling(
        "evaluate", DEMO_TREES, "--predicted", file(spelled_out(GOLD)), fails=True
    )


def random_analysis(random, letters):
    """CoNLL-U that cuts the letters at random, with multiword tokens, lemmas and features."""
    cuts = [0, *(np.flatnonzero(random.random(len(letters) - 1) < 0.7) + 1), len(letters)]
    tokens, lines = [letters[start:end] for start, end in pairwise(cuts)], []
    while tokens:
        size = random.integers(3, 6)
        sentence, tokens, word = tokens[:size], tokens[size:], 0
        for token in sentence:
            forms = [token]
            if random.random() < 0.15:
                forms = random.choice([*token.upper(), f"{token}'"], 2, replace=False)
                lines.append(f"{word + 1}-{word + len(forms)}\t{token}" + "\t_" * 8)
            for form in forms:
                word += 1
                columns = (["_", "a", "b"], ["NOUN", "VERB"], ["_", "n"])
                columns += (["_", "Case=Nom", "Case=Nom|Form=Len"], [str(word - 1)], ["obj", "obl"])
                lines.append("\t".join([str(word), form, *map(random.choice, columns), "_", "_"]))
        lines.append("")
    return "\n".join([*lines, ""])


def test_random_tokens_and_multiword_tokens_score_as_in_udeval(file):
    random = np.random.default_rng(0)
    letters = ascii_lowercase * 60
    paths = [file(random_analysis(random, letters), name) for name in ("a.conllu", "b.conllu")]
    ours = scores.compare(*(list(Corpus([path])) for path in paths)).official()
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in paths))
    theirs = {name.lower(): 100 * score.f1 for name, score in theirs.items()}
    assert ours == pytest.approx({name: theirs[name] for name in ours})


def test_precision_and_recall_by_relation(xling, file, tmp_path):
    gold = DEMO_TREES.read_text("utf-8")
    subjects, objects = gold.count("\tnsubj"), gold.count("\tobj")
    changed = file(gold.replace("\tobj", "\tnsubj").replace("\tamod", "\tclf"))
    printed = xling("evaluate", DEMO_TREES, "--predicted", changed, "-o", tmp_path / "s.json")
    found = json.loads((tmp_path / "s.json").read_text())["relations"]
    precision = 100 * subjects / (subjects + objects)
    assert (found["nsubj"]["precision"], found["nsubj"]["recall"]) == (precision, 100)
    assert found["obj"]["recall"] == found["clf"]["words"] == 0 and "punct" not in found
    assert ["nsubj", str(subjects), f"{precision:.2f}", "100.00"] in map(
        str.split, printed.splitlines()
    )
