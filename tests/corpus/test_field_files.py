"""Linguists' real files, from the mirror to valid trees."""

import pytest
from fieldwork import read
from helpers import found, needs_mirror, rows, validate

from spacy_xling.corpus.reader import Corpus
from spacy_xling.errors import XlingError

pytestmark = needs_mirror

# Sentences; tokens, once attached punctuation is apart; and words with no tag.
FILES = {
    "fmatter/**/apalai.flextext": (61, 404, 38),
    "agricolamz/**/zilo_test.flextext": (71, 557, 87),
    "sylvainloiseau/**/tuwariInterlinear.xml": (15, 125, 8),
    "acoli-repo/**/017_Axiska*.txt": (325, 3071, 259),
    "sylvainloiseau/**/kakabe.txt": (545, 8359, 283),
    "sigmorphon/**/usp-dev-track2-uncovered": (232, 1141, 2),
    "langdoc/**/kpv_izva*.eaf": (23, 281, 53),
    "cidles/**/example.eaf": (15, 97, 1),
    "apertium/**/puupankki.bre.tagged": (847, 9661, 0),
    "apertium/**/turing1.tagged": (65, 1629, 9),
    "apertium/**/puupankki.bre.vislcg": (890, 9661, 0),
    "giellalt/**/analysis_check_corpus*.txt": (2021, 28728, 1646),
    "msch38/**/REF_Albuc_1.xlsx": (1492, 46496, 0),
    "rubcompling/**/wikipedia.conllup": (96, 1514, 0),
    "bvantuan/**/pt.cupt": (164, 4039, 0),
}
NEED_NO_MAP = ("apertium", "giellalt")


@pytest.mark.parametrize("pattern", FILES)
def test_a_file_goes_to_valid_trees_with_at_most_its_starter_map(pattern, xling, built, tmp_path):
    (path,) = found(pattern)
    sentences = read(path.read_bytes())
    tokens = [token for sentence in sentences for token in sentence.words]
    untagged = sum(not (token.tag or token.xpos or token.parts) for token in tokens)
    assert (len(sentences), len(tokens), untagged) == FILES[pattern]

    options = ["--model", built, "--output", tmp_path / "trees.conllu"]
    if not pattern.startswith(NEED_NO_MAP):
        starter = starter_map(path)
        (tmp_path / "tags.map").write_text(starter, "utf-8")
        options += ["--tag-map", tmp_path / "tags.map"] if starter else []
    xling("parse", path, *options)
    validate(tmp_path / "trees.conllu")
    words = rows((tmp_path / "trees.conllu").read_text("utf-8"))
    assert sum("Guessed=UPOS" in cells[9] for cells in words) >= untagged


def starter_map(path):
    try:
        list(Corpus([path], untagged=True))
    except XlingError as error:
        return str(error).partition("\n\n")[2]
    return ""
