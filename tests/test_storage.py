import signal
import subprocess
import sys

import pytest

from spacy_xling import storage

WRITER = """
import sys, pathlib
from spacy_xling import storage
with storage.replacing(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("private words")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_terminated_writer_leaves_the_old_file_and_nothing_else(file, tmp_path):
    path = file("old")
    command = [sys.executable, "-c", WRITER, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        writer.terminate()
        assert writer.wait() == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_the_programs_own_signal_handlers_stay(tmp_path):
    for handler in (print, signal.SIG_DFL):
        signal.signal(signal.SIGTERM, handler)
        storage.write_bytes(tmp_path / "file", b"")
        assert signal.getsignal(signal.SIGTERM) == handler
