import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import pytest

from spacy_xling.errors import XlingError
from spacy_xling.sources import assets

ASSET = assets.Asset("target", "xx", "1", "PD", hashlib.sha256(b"data").hexdigest(), "o/r/v/x.txt")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "mirror/o/r/v").mkdir(parents=True)
    (tmp_path / "mirror" / ASSET.path).write_bytes(b"data")
    monkeypatch.setenv("XLING_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror"


def test_a_corrupt_copy_is_replaced(mirror, tmp_path):
    (tmp_path / "x.txt").write_bytes(b"dat")
    assert ASSET.fetch(tmp_path).read_bytes() == b"data"


def test_a_bad_download_is_not_saved(mirror, tmp_path):
    (mirror / ASSET.path).write_bytes(b"other")
    with pytest.raises(XlingError, match="SHA-256"):
        ASSET.fetch(tmp_path)
    assert not (tmp_path / "x.txt").exists()


def test_a_mirror_can_be_a_url_and_failure_names_the_ways_out(mirror, tmp_path, monkeypatch):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)
    ) as server:
        threading.Thread(target=server.handle_request).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XLING_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        assert ASSET.fetch(tmp_path).read_bytes() == b"data"
    with pytest.raises(XlingError, match=r"XLING_MIRROR.*demo"):
        ASSET.fetch(tmp_path / "elsewhere")


def test_a_test_file_is_never_also_the_text():
    for lang in {asset.lang for asset in assets.listed("target", "source")}:
        text, test = assets.of_language(lang)
        assert text and not set(text) & set(test)
    assert [asset.name for asset in assets.of_language("ga")[1]] == ["ga_idt-ud-test.conllu"]


@pytest.fixture
def busy(monkeypatch):
    """A server that gives the answers in a list, and then the file; and the waits between tries."""
    answers, waits = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, wait = answers.pop(0) if answers else (200, None)
            self.send_response(status)
            if wait:
                self.send_header("Retry-After", wait)
            self.end_headers()
            self.wfile.write(b"data")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XLING_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("time.sleep", waits.append)
        yield answers, waits
        server.shutdown()


def test_a_busy_server_is_asked_again_when_it_says(busy, tmp_path):
    answers, waits = busy
    answers += [(429, "7"), (503, "3"), (502, None)]
    assert ASSET.fetch(tmp_path).read_bytes() == b"data"
    assert waits[:2] == [7, 3] and not answers


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (500, 6)])
def test_retries_end_in_a_message(busy, tmp_path, status, tries):
    answers, _ = busy
    answers += [(status, None)] * 10
    with pytest.raises(XlingError, match=str(status)):
        ASSET.fetch(tmp_path)
    assert len(answers) == 10 - tries
