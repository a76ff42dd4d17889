import re

import numpy as np
import pytest
from helpers import DEMO_TEXT, DEMO_TREES

from spacy_xling.annotation.suggesting import rank
from spacy_xling.text.arrays import starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text

MARK = "# status = corrected\n"


def ids(conllu):
    return re.findall(r"# sent_id = (.*)", conllu)


def flat_trees(*sentences):
    """Each sentence is a label and its words, which hang from the first."""
    words = [sentence.split()[1:] for sentence in sentences]
    labels = [sentence.split()[0] for sentence, found in zip(sentences, words) for _ in found]
    return Text(
        starts=starts_of([len(found) for found in words]),
        forms=Column.of([word for found in words for word in found]),
        tags=np.zeros(len(labels), int),
        heads=np.concatenate([[0] + [1] * (len(found) - 1) for found in words]),
        deprels=Column.of(labels),
    )


def test_doubt_comes_first_but_not_the_same_doubt_twice():
    trees = flat_trees("det a b c d e", "obj f g h i j", "obj j i h g f", "obl k l m n o", "x p")
    confidence = np.repeat([0.99, 0.5, 0.5, 0.3, 0.0], trees.lengths)
    assert list(rank(trees, confidence, set())) == [1, 3, 2, 0, 4]
    assert list(rank(trees, confidence, {trees.fingerprints()[1]})) == [3, 2, 0, 4]


def test_rounds_skip_what_is_done_and_never_replace_a_file(xling, tmp_path):
    folder = tmp_path / "trees"
    command = ["suggest", DEMO_TREES, "-n", 4, "--trees", folder, "--output"]
    xling(*command, folder / "1.conllu")
    first = (folder / "1.conllu").read_text("utf-8")
    assert "may hold your corrections" in xling(*command, folder / "1.conllu", fails=True)
    assert (folder / "1.conllu").read_text("utf-8") == first and "ArcConfidence" in first

    # One word is split in two, so the sentence can no longer be known by its words.
    last = re.compile(r"(?m)^(\d+)\t\.\t.*\n\n")
    edited = last.sub(lambda found: found[0].replace("\t.\t", "\t!\t"), first, count=1)
    (folder / "1.conllu").write_text(edited, "utf-8")
    xling(*command, folder / "2.conllu")
    xling(*command, folder / "3.conllu")
    batches = [ids((folder / f"{n}.conllu").read_text("utf-8")) for n in (1, 2, 3)]
    assert sorted(name for batch in batches for name in batch) == sorted(
        ids(DEMO_TREES.read_text("utf-8"))
    )


@pytest.fixture(scope="module")
def batch(xling):
    return xling("suggest", DEMO_TREES, "-n", 3)


@pytest.mark.parametrize(
    ("edit", "learned"),
    [
        (lambda batch: batch, 0),
        (lambda batch: re.sub(r"HeadConfidence.*", "Seen=Yes", batch).replace("\n", "\r\n"), 0),
        (lambda batch: batch.replace("\tpunct", "\tdep", 1), 3),
        (lambda batch: batch.replace("\t_\tVERB", "\tlemma\tVERB", 1), 3),
        (lambda batch: MARK + batch, 3),
        (lambda batch: batch.replace("\n\n#", f"\n\n{MARK}#", 1), 1),
        (lambda batch: batch.replace("# text", f"{MARK}# text"), 3),
    ],
)
def test_a_batch_counts_once_it_is_changed_or_marked(told, file, batch, edit, learned):
    output, messages = told("parse", DEMO_TREES, "--trees", file(edit(batch)))
    assert output.count(MARK) == learned
    assert ("not learned from" in messages) == (learned < 3)
    assert learned or output == told("parse", DEMO_TREES)[0]


def test_batches_are_told_apart_in_one_file(told, file, batch, xling):
    other = xling("suggest", DEMO_TREES, "-n", 2, "--trees", file(batch, "1.conllu"))
    both = file(batch + other.replace("\tpunct", "\tdep", 1))
    assert told("parse", DEMO_TREES, "--trees", both)[0].count(MARK) == 2


def test_a_truncated_model_gets_a_message(xling, file, tmp_path):
    xling("build", DEMO_TEXT, "-l", "ga", "--no-tagger", "--no-adapt", "-o", tmp_path / "m")
    file('{"lang": "x', "m/meta.json")
    assert "meta.json" in xling("suggest", DEMO_TEXT, "--model", tmp_path / "m", fails=True)
