import tarfile

import pytest
import spacy
from helpers import DEMO_TEXT, ROOT
from typer.testing import CliRunner

from spacy_xling.cli import app


@pytest.fixture(scope="session")
def xling():
    """Run a command in this process, and check that it ends as expected, with no traceback."""

    def run(*arguments, fails=False, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.stderr
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture(scope="session")
def built(xling, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipelines") / "ga"
    xling("build", DEMO_TEXT, "--lang", "ga", "--output", folder)
    return folder


@pytest.fixture(scope="session")
def format_1(tmp_path_factory):
    """What version 0.1.0 stored: see data/README.md."""
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(ROOT / "tests/data/format-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def nlp():
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_parser")
    return nlp


@pytest.fixture
def file(tmp_path):
    def write(content, name="corpus.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
