import json

import pytest
from helpers import DEMO_TREES
from udtools import udeval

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
    for name, value in json.loads((tmp_path / "scores.json").read_text())["ud"].items():
        assert value == pytest.approx(
            100 * theirs[name.upper() if len(name) < 5 else name.title()].f1
        )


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
