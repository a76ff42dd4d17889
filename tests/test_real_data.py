import json

import numpy as np
import pytest
from helpers import MIRROR, converted, needs_mirror, rows, validate
from udtools import udeval

from spacy_xling.corpus import assets
from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.scores import Comparison
from spacy_xling.corpus.tagset import TagMap
from spacy_xling.pipeline import tuning
from spacy_xling.pipeline.parser import Parser
from spacy_xling.sources import wals

pytestmark = needs_mirror

MALAGASY = {
    **{"N": "NOUN", "V": "VERB", "P": "ADP", "PREP": "ADP", "DT": "DET", "ADJ": "ADJ"},
    **{"ADV": "ADV", "RB": "ADV", "C": "SCONJ", "CONJ": "CCONJ", "CD": "NUM", "FOC": "PART"},
    **{"MD": "AUX", "NEG": "PART", "NNP": "PROPN", "PCL": "PART", "PRO": "PRON", "T": "PART"},
    **dict.fromkeys(['"', '"@', ",", "-LRB-", "-RRB-", "...", ":", '@"@', "@-@", "@:"], "PUNCT"),
}
INDONESIAN = {
    **{"CC": "CCONJ", "CD": "NUM", "DT": "DET", "FW": "X", "IN": "ADP", "JJ": "ADJ", "MD": "AUX"},
    **{"NEG": "PART", "NN": "NOUN", "NND": "NOUN", "NNP": "PROPN", "OD": "ADJ", "PR": "DET"},
    **{"PRP": "PRON", "RB": "ADV", "RP": "PART", "SC": "SCONJ", "UH": "INTJ", "VB": "VERB"},
    **{"WH": "PRON", "Z": "PUNCT"},
}


def found(pattern):
    paths = sorted(MIRROR.glob(pattern))
    if not paths:
        pytest.skip(f"The mirror has no {pattern}")
    return paths


def test_every_treebank_keeps_its_bytes():
    for path in found("UniversalDependencies/**/*.conllu"):
        assert converted(path).encode() == path.read_bytes(), path


def test_valid_files_stay_valid(xling, tmp_path):
    for path in found("UniversalDependencies/tools/**/valid/*.conllu"):
        xling("parse", path, "--output", tmp_path / path.name)
        validate(tmp_path / path.name)


def test_every_tag_map_loads():
    for path in found("**/*.map"):
        assert len(TagMap.load(path).pairs) > 9, path


@pytest.mark.parametrize(
    ("pattern", "tags"),
    [
        ("*/ARCOSG/*", "**/gd-parole.map"),
        ("*/copenhagen*/*/releases/*/da", "**/da-ddt.map"),
        (
            "**/mlg/dev.txt",
            {own + end: tag for own, tag in MALAGASY.items() for end in ("", "-", "-H")},
        ),
        ("**/Indonesian_Manually_Tagged_Corpus.tsv", INDONESIAN),
        ("*/masakhane-pos/*/data/yor", {}),
        ("*/masakhane-pos/*/data/wol", {}),
    ],
)
def test_real_corpora_give_valid_trees(xling, file, tmp_path, pattern, tags):
    if isinstance(tags, str):
        [tag_map] = found(tags)
    else:
        tag_map = file("".join(f"{own}\t{tag}\n" for own, tag in tags.items()))
    parsed = xling("parse", *found(pattern), "--tag-map", tag_map)
    assert len(rows(parsed)) > 4000
    validate(file("\n\n".join(parsed.split("\n\n")[:1000]).rstrip("\n") + "\n\n", "out.conllu"))


def test_the_zero_shot_score():
    scores = []
    for asset in (asset for asset in assets.listed("target") if asset.is_test):
        gold = Corpus([MIRROR / asset.path]).trees()
        text = gold.without_trees().without_feats()
        comparison = Comparison.of(gold, tuning.settle(Parser.bundled(), text).parse(text).trees)
        scores.append((comparison.uas, comparison.las))
    assert len(scores) == 23 and (np.mean(scores, axis=0) > (76, 59)).all()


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


def test_wals_knows_ordinary_codes(tmp_path):
    atlas = wals.load(tmp_path)
    assert all(
        wals.canonical(code) in atlas for code in ("ga", "gle", "zh", "ar", "fa", "no", "hr")
    )
    assert wals.rank("ga", ["ja_gsd", "gd_arcosg", "en_ewt"], atlas)[0].source == "gd_arcosg"
