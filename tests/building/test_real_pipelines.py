import json

import pytest
from helpers import found, needs_mirror
from udtools import udeval

pytestmark = needs_mirror


def test_raw_scores_hold_and_agree_with_udeval(xling, file, tmp_path):
    [dev], [test] = (found(f"**/r2.15/he_iahltwiki-ud-{part}.conllu") for part in ("dev", "test"))
    xling("build", dev, "--lang", "he", "--output", tmp_path / "he")
    assert "UD_Hebrew-IAHLTwiki" in (tmp_path / "he/README.md").read_text("utf-8")
    lines = test.read_text("utf-8").split("\n")
    text = file(" ".join(line[9:] for line in lines if line.startswith("# text = ")))
    xling("parse", text, "--raw", "--model", tmp_path / "he", "--output", tmp_path / "out.conllu")
    xling("evaluate", test, "--raw", "--model", tmp_path / "he", "--output", tmp_path / "s.json")
    theirs = udeval.evaluate(
        *map(udeval.load_conllu_file, map(str, (test, tmp_path / "out.conllu")))
    )
    ours = json.loads((tmp_path / "s.json").read_text())["ud"]
    for name in ("Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"):
        assert ours[name.lower()] == pytest.approx(100 * theirs[name].f1, abs=0.005)
    floors = {"tokens": 99.5, "sentences": 85, "words": 87, "upos": 75.5, "lemmas": 79.5}
    assert all(ours[name] > floor for name, floor in floors.items()), ours
