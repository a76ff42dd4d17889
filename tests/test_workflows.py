import json
import os
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DEMO_TEXT, DEMO_TREES, ROOT
from weasel.util import load_project_config, parse_config_overrides

from spacy_xling.cli import variables

# Keeps the copied data folder from standing in for the installed package.
SAFE_PATH = {**os.environ, "PYTHONSAFEPATH": "1"}
step = runpy.run_path(str(ROOT / "scripts/step.py"))


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("assets", "scripts", "spacy_xling/data"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=lambda *_: ["downloads"])

    def run(*arguments):
        command = [sys.executable, "-m", "spacy", "project", "run", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=SAFE_PATH, text=True)

    return run


def commands_of(folder, workflow, *overrides, windows):
    """Each command of the workflow, as `spacy xling` gets it."""
    arguments = variables.escaped([workflow, str(folder), *overrides])
    config = load_project_config(folder, overrides=parse_config_overrides(arguments[2:]))
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    for name in config["workflows"][workflow]:
        for script in scripts[name]:
            words = shlex.split(script, posix=not windows)
            if words[1] == "scripts/step.py":
                yield step["cleaned"]([word for word in words[2:] if word != "--watch"])
            else:
                yield words[4:]


def test_the_demo_ends_in_a_wheel_under_windows_splitting(project, xling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in commands_of(tmp_path, "demo", windows=True):
        xling(*command)
    assert len(list(tmp_path.glob("packages/xx_xling_demo-*.whl"))) == 1
    assert "- The model-labelled" in (tmp_path / "training/demo/README.md").read_text("utf-8")


def test_every_workflow_splits_the_same_on_windows(project, tmp_path):
    corpus = r"C:\new texts\d'Árcy $1.txt"
    overrides = ["--vars.corpus", corpus, '--vars.building=--credit "Our  texts"']
    overrides += ["--vars.encoder", "true"]
    for workflow in load_project_config(tmp_path)["workflows"]:
        windows, others = (
            list(commands_of(tmp_path, workflow, *overrides, windows=flag))
            for flag in (True, False)
        )
        assert windows == others
    [build] = [c for c in commands_of(tmp_path, "all", *overrides, windows=True) if c[0] == "build"]
    assert {corpus, "Our  texts", "--encoder"} <= set(build)


def test_other_projects_keep_their_arguments(tmp_path):
    (tmp_path / "project.yml").write_text("title: another")
    arguments = ["all", str(tmp_path), "--vars.corpus", "a\\b"]
    assert variables.escaped(arguments) == arguments


def test_all_takes_ones_own_corpus_and_notices_new_trees(project, file, tmp_path):
    lines = DEMO_TEXT.read_text("utf-8").replace("/NOUN", "/n").splitlines()[2:]
    words = [[token.rsplit("/", 1) for token in line.split()] for line in lines]
    table = "\n".join("".join(f"a\t{form}\tb\t{tag}\n" for form, tag in line) for line in words)
    trees = DEMO_TREES.read_text("utf-8").split("\n\n")
    (tmp_path / "trees").mkdir()
    file(trees[0] + "\n\n", "trees/1.conllu")
    options = {
        "lang": "zzz",
        "corpus": file(table, "my corpus.tsv").name,
        "tag_map": file("n\tNOUN\n", "my.map").name,
        "reading": "--columns 2,4",
        "building": "--trees trees --no-tagger",
    }
    arguments = [word for name, value in options.items() for word in (f"--vars.{name}", value)]

    project("all", ".", *arguments)
    [first] = tmp_path.glob("packages/xx_xling_zzz-*.whl")
    assert project("all", ".", *arguments).count("Skipping") == 6
    file(trees[1] + "\n\n", "trees/2.conllu")
    project("all", ".", *arguments)
    [second] = tmp_path.glob("packages/xx_xling_zzz-*.whl")
    assert first != second and list(tmp_path.glob("packages/spacy_xling-*.whl"))
    meta = json.loads(Path(tmp_path, "training/zzz/meta.json").read_text("utf-8"))
    assert len(meta["xling"]["taught"]) == 2
