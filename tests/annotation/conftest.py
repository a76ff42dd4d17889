import pytest
from typer.testing import CliRunner

from spacy_xling.cli import app


@pytest.fixture(scope="session")
def told():
    """Run a command that must succeed, and return its output and its messages."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout, result.stderr

    return run
