import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from helpers import DEMO_TEXT, DEMO_TREES, ROOT, rows

# Keeps the copied data folder from standing in for the installed package.
SAFE_PATH = {**os.environ, "PYTHONSAFEPATH": "1"}


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(
        ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("downloads")
    )
    shutil.copytree(ROOT / "spacy_xling/data", tmp_path / "spacy_xling/data")

    def run(*arguments):

        command = [sys.executable, "-m", "spacy", "project", "run", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=SAFE_PATH, text=True)

    return run


def test_demo_ends_in_a_wheel_and_a_second_run_skips(project, tmp_path):
    project("demo")
    assert len(list(tmp_path.glob("packages/xx_xling_demo-*.whl"))) == 1
    assert project("demo").count("Skipping") == 5


def test_all_takes_a_corpus_of_ones_own(project, file, tmp_path):
    corpus = file(DEMO_TEXT.read_text("utf-8").replace("/NOUN", "/n"), "my corpus.txt")
    variables = {"lang": "zzz", "corpus": corpus.name, "tag_map": file("n\tNOUN\n", "my.map").name}
    project("all", ".", *(f"--vars.{name}={value}" for name, value in variables.items()))
    assert len(list(tmp_path.glob("packages/xx_xling_zzz-*.whl"))) == 1


def test_the_treebank_guide(xling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO_TEXT, "tagged.txt")
    shutil.copy(DEMO_TREES, "partial.conllu")
    guide = (ROOT / "docs/first-treebank.md").read_text("utf-8")
    commands = re.findall(r"(?m)^python -m spacy xling (.*)", guide)
    for command in commands:
        xling(*shlex.split(command))
        for batch in tmp_path.glob("trees/*.conllu"):  # The linguist's corrections.
            batch.write_text(batch.read_text("utf-8").replace("\tdet\t", "\tdet:art\t"), "utf-8")

    first, second = (path.read_text("utf-8") for path in sorted(tmp_path.glob("trees/*")))
    texts = [re.findall("# text = .*", batch) for batch in (first, second)]
    assert len(commands) > 5 and len({*texts[0], *texts[1]}) == 40
    labels = [row[7] for row in rows((tmp_path / "treebank.conllu").read_text("utf-8"))]
    assert labels.count("det:art") > 10 * labels.count("det")
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")
