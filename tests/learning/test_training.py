import pytest
from helpers import DEMO_TEXT, DEMO_TREES, ROOT, rows

from spacy_xling.building.loading import load_parser


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("seed=2", "as in training.seed"),
        ("seed", "has no value"),
        ("training.words=abc", "words must be a whole number"),
        ("training.words=0", "words must be a whole number"),
        ("training.dropout=1", "below 1"),
        ("training.sede=2", "sede"),
        ("curriculum.made_up=often", "made_up must be a number"),
        ("network.width=63", "must be even"),
        ("network.encoded=8", "go together"),
    ],
)
def test_a_bad_setting_is_named(xling, tmp_path, setting, message):
    options = "--config", ROOT / "configs/base.cfg", "--output", tmp_path / "out", "--set", setting
    assert message in xling("train", DEMO_TREES, *options, fails=True)


def test_an_ensemble_teaches_a_pipeline_of_one_network(xling, tmp_path):
    options = "--config", ROOT / "configs/teacher.cfg", "--set", "training.members=2"
    xling("train", DEMO_TREES, *options, "--output", tmp_path / "teacher")
    options = "--lang", "ga", "--no-tagger", "--parser", tmp_path / "teacher"
    xling("build", DEMO_TEXT, *options, "--output", tmp_path / "ga")
    assert [len(load_parser(tmp_path / name).networks) for name in ("teacher", "ga")] == [2, 1]
    assert rows(xling("parse", DEMO_TEXT, "--model", tmp_path / "ga"))[2][7] == "det"
