import json

import pytest
from helpers import found, needs_mirror
from udtools import udeval

pytestmark = needs_mirror


def test_raw_scores_agree_with_udeval(xling, file, tmp_path):
    [dev], [test] = (found(f"**/r2.15/cy_ccg-ud-{part}.conllu") for part in ("dev", "test"))
    xling("build", dev, "--lang", "cy", "--output", tmp_path / "cy")
    assert "UD_Welsh-CCG" in (tmp_path / "cy/README.md").read_text("utf-8")
    lines = test.read_text("utf-8").split("\n")
    text = file(" ".join(line[9:] for line in lines if line.startswith("# text = ")))
    xling("parse", text, "--raw", "--model", tmp_path / "cy", "--output", tmp_path / "out.conllu")
    xling("evaluate", test, "--raw", "--model", tmp_path / "cy", "--output", tmp_path / "s.json")
    theirs = udeval.evaluate(
        *map(udeval.load_conllu_file, map(str, (test, tmp_path / "out.conllu")))
    )
    ours = json.loads((tmp_path / "s.json").read_text())["ud"]
    for name in ("Tokens", "Sentences", "Words", "UPOS", "UAS", "LAS"):
        assert ours[name.lower()] == pytest.approx(100 * theirs[name].f1, abs=0.005)
