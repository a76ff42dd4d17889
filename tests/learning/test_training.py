import pytest
from helpers import DEMO_TEXT, DEMO_TREES, ROOT, rows

from spacy_xling.building.loading import load_parser
from spacy_xling.learning import checkpoint
from spacy_xling.parser import training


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
    options = (
        "--config",
        ROOT / "configs/teacher.cfg",
        "--set",
        "training.members=2",
        "--set",
        "training.runs=2",
    )
    xling("train", DEMO_TREES, *options, "--output", tmp_path / "teacher")
    options = "--lang", "ga", "--no-tagger", "--parser", tmp_path / "teacher"
    xling("build", DEMO_TEXT, *options, "--output", tmp_path / "ga")
    assert [len(load_parser(tmp_path / name).networks) for name in ("teacher", "ga")] == [4, 1]
    assert rows(xling("parse", DEMO_TEXT, "--model", tmp_path / "ga"))[2][7] == "det"


@pytest.mark.parametrize("config", ["base", "paper", "direct", "outside"])
def test_each_recipe_learns_is_seeded_and_builds(xling, file, tmp_path, config):
    words = {row[1] for row in rows(DEMO_TREES.read_text("utf-8"))}
    file("".join(f"{word} {len(word) / 9} 1\n" for word in sorted(words)), "all.vec")
    settings = ["most_epochs=400", "words=12000", "batch_words=60"]
    arguments = ["train", DEMO_TREES, "--config", ROOT / f"configs/{config}.cfg", "--select", "pos"]
    arguments += ["--target", DEMO_TEXT, "--lang", "ga", "--word2vec", tmp_path / "all.vec"]
    arguments += [f"--set=training.{setting}" for setting in settings]
    for name in "ab":
        xling(*arguments, "--output", tmp_path / name)
    assert len({(tmp_path / name / "xling_parser/parser.bin").read_bytes() for name in "ab"}) == 1
    options = ["-l", "ga", "--no-tagger", "--parser", tmp_path / "a", "-o", tmp_path / "c"]
    xling("build", DEMO_TEXT, *options)
    assert float(xling("evaluate", DEMO_TREES, "--model", tmp_path / "c").split()[5]) > 75


def test_an_interrupted_training_goes_on(xling, tmp_path, monkeypatch):
    backprop, batches = training.backprop, []

    def train(seed, stop=None):
        def counted(*arguments):
            if len(batches) == stop:
                raise KeyboardInterrupt
            batches.append(None)
            return backprop(*arguments)

        batches.clear()
        monkeypatch.setattr(training, "backprop", counted)
        settings = ["most_epochs=200", "batch_words=1000", f"seed={seed}"]
        options = ["-c", ROOT / "configs/paper.cfg", "--target", DEMO_TEXT, "-o", tmp_path / "m"]
        options += [f"--set=training.{setting}" for setting in settings]
        xling("train", DEMO_TREES, *options, fails=bool(stop))
        return len(batches)

    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    train(seed=0, stop=190)
    assert train(seed=1) == 200
    assert train(seed=0) == 10
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert float(xling("evaluate", DEMO_TREES, "--model", tmp_path / "m").split()[5]) > 75
