import errno
import gzip
import re
import shutil

import pytest
from helpers import DEMO_TEXT, DEMO_TREES, rows

from spacy_xling.corpus.block import Block
from spacy_xling.vectors.table import Table


def without_arcs(conllu):
    return re.sub(r"(?m)^((?:[^\t\n]*\t){6})[^\t]*\t[^\t]*", r"\1_\t_", conllu)


def test_parse_changes_only_head_and_deprel_and_ignores_the_old_ones(xling, file):
    gold = DEMO_TREES.read_text("utf-8")
    parsed = xling("parse", DEMO_TREES)
    assert without_arcs(parsed) == without_arcs(gold) != parsed
    assert xling("parse", file(without_arcs(gold))) == parsed


def test_every_form_of_a_corpus_gives_the_same_trees(xling, tmp_path):
    expected = [row[6:8] for row in rows(xling("parse", DEMO_TEXT))]
    for name in ("a/x.conllu", "b/x.spacy", "c/x.conllu.gz"):
        xling("convert", DEMO_TEXT, "--output", tmp_path / name)
        (tmp_path / name).with_name("README.md").write_text("Not a corpus.")
        assert [row[6:8] for row in rows(xling("parse", (tmp_path / name).parent))] == expected
    assert gzip.decompress((tmp_path / "c/x.conllu.gz").read_bytes()).startswith(b"# sent_id")


def test_a_docbin_keeps_text_and_trees(xling, tmp_path):
    xling("convert", DEMO_TREES, "--output", tmp_path / "x.spacy")
    assert rows(xling("convert", tmp_path / "x.spacy")) == rows(DEMO_TREES.read_text("utf-8"))


def test_convert_leaves_out_test_sentences(xling, file):
    test = file("Is/X feirmeoir/X é/X ./X\n")
    kept = [s for s in DEMO_TREES.read_text("utf-8").split("\n\n") if "demo-7" not in s]
    assert xling("convert", DEMO_TREES, "--exclude", test) == "\n\n".join(kept)


def test_confidence_is_repeatable_and_replaces_itself(xling, file):
    once = xling("parse", DEMO_TREES, "--confidence")
    assert all(
        re.search(r"(^|No\|)HeadConfidence=[01.\d]+\|ArcConfidence=[01]\.\d\d$", row[9])
        for row in rows(once)
    )
    assert xling("parse", file(once), "--confidence") == once


def test_keep_heads(xling, file):
    gold = DEMO_TREES.read_text("utf-8").replace("\t4\tdet", "\t2\tdet:odd")
    assert xling("parse", file(gold), "--keep-heads") == gold
    parsed = xling("parse", file(gold.replace("\t4\tamod", "\t_\t_")), "--keep-heads")
    assert rows(parsed)[2][6:8] == ["2", "det:odd"] and rows(parsed)[4][6] != "_"


def test_inputs_and_other_folders_are_never_overwritten(xling, file, built, tmp_path):
    path = file("a/X\n")
    (tmp_path / "link").symlink_to(path)
    assert "overwrite" in xling("parse", path, "--output", tmp_path / "link", fails=True)
    assert "overwrite" in xling("convert", tmp_path, "--output", path, fails=True)
    build = ["build", DEMO_TEXT, "--lang", "ga", "--no-tagger", "--output"]
    assert "not a pipeline that we built" in xling(*build, tmp_path, fails=True)
    ours = shutil.copytree(built, tmp_path / "ours")
    xling(*build, ours)
    (ours / "notes.txt").write_text("Mine.")
    assert "notes.txt" in xling(*build, ours, fails=True)
    assert path.read_text() == "a/X\n"


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_an_interrupted_write_leaves_the_old_output(xling, file, tmp_path, monkeypatch, fault):
    output, calls = file("old", "out.conllu"), []

    def fail_later(block):
        if calls:
            raise fault
        calls.append(block)
        return b"new"

    monkeypatch.setattr(Block, "to_conllu", fail_later)
    xling("parse", DEMO_TREES, DEMO_TEXT, "--output", output, fails=True)
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "old"


def test_mistakes_get_messages(xling, tmp_path):
    assert "no such file" in xling("parse", tmp_path / "absent", fails=True)
    assert "neither" in xling("parse", DEMO_TEXT, "--model", tmp_path, fails=True)
    assert "no trees" in xling("evaluate", DEMO_TEXT, "--predicted", DEMO_TEXT, fails=True)
    assert "--vars.corpus" in xling("fetch", "zzz", "--output", tmp_path, fails=True)
    assert "cannot name" in xling("build", DEMO_TEXT, "--lang", "../x", "-o", tmp_path, fails=True)


def test_vectors_and_sources_guess_missing_tags(xling, file, tmp_path):
    partly = file(DEMO_TEXT.read_text("utf-8").replace("madra/NOUN", "madra"))
    xling("vectors", partly, "--output", tmp_path / "ga.vectors")
    assert Table.load(tmp_path / "ga.vectors").text_size > 600
    assert "gd_arcosg" in xling("sources", partly)


def test_sources_ranks_a_sister_language_high(xling):
    ranked = [line.split("\t")[0] for line in xling("sources", DEMO_TEXT).splitlines()[1:]]
    assert len(ranked) == 100 and "gd_arcosg" in ranked[:3]
