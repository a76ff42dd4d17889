import os

import pytest
from distributed import LocalCluster
from helpers import DEMO_TEXT

from spacy_xling.annotation import parallel
from spacy_xling.corpus import chunks
from spacy_xling.errors import XlingError


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster.scheduler_address


def test_jobs_and_a_cluster_give_the_same_output(xling, built, cluster, monkeypatch, file):
    monkeypatch.setattr(chunks, "CHUNK_LINES", 40)
    command = ["parse", DEMO_TEXT, "--model", built, "--confidence"]
    assert (
        xling(*command) == xling(*command, "--jobs", 2) == xling(*command, "--scheduler", cluster)
    )
    bad = file("a/FIRST b/X\n" + "a/X b/X\n" * 200 + "a/LAST b/X\n")
    for option in (["--jobs", 2], ["--scheduler", cluster]):
        assert "2 unknown" in xling("parse", bad, "--model", built, *option, fails=True)


def die_once(marker):
    def job(item):
        if item == 5 and not marker.exists():
            marker.touch()
            os._exit(1)
        return item * item

    return job


def test_a_cluster_makes_up_for_a_lost_worker(cluster, tmp_path):
    results = parallel.mapper(1, cluster)(die_once(tmp_path / "died"), range(20))
    assert list(results) == [item * item for item in range(20)] and (tmp_path / "died").exists()


def test_a_lost_local_worker_is_reported():
    with pytest.raises(XlingError, match="worker died"):
        list(parallel.mapper(2)(os._exit, [1]))


def test_a_cluster_without_this_version_gets_a_message(cluster, monkeypatch):
    monkeypatch.setattr(parallel, "__version__", "another")
    with pytest.raises(XlingError, match="lacks spacy_xling"):
        list(parallel.mapper(1, cluster)(abs, [1]))
