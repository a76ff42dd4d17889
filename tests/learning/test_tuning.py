from dataclasses import replace

import numpy as np
import pytest
from helpers import DEMO_TEXT, DEMO_TREES, text_of

from spacy_xling.corpus.reader import Corpus
from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.nn import weights
from spacy_xling.parser.parser import Parser
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG

TEXT, TREES = Corpus([DEMO_TEXT]).text(), Corpus([DEMO_TREES]).trees()


def agreement(one, other):
    same_label = np.array(one.deprels.tolist()) == np.array(other.deprels.tolist())
    return np.mean(same_label & (one.heads == other.heads))


@pytest.fixture(scope="module")
def fitted():
    return Parser.bundled().fit([TEXT])


def test_the_student_learns_the_teachers_trees(fitted):
    teacher = tuning.untaught_teacher(fitted, TEXT, Knowledge())
    student, taught = tuning.settle(TEXT, Knowledge()), teacher.parse(TEXT).trees
    assert len(teacher.networks) > len(student.networks) == 1
    before, after = (1 - agreement(p.parse(TEXT).trees, taught) for p in (fitted, student))
    assert after < 0.8 * before


def test_a_few_sentences_or_a_model_are_not_adapted_to(fitted):
    assert tuning.settle(TEXT.spread(10), Knowledge()).is_bundled
    assert tuning.settle(TEXT, Knowledge(), fitted).networks is fitted.networks


@pytest.mark.parametrize("adapt", [True, False])
def test_corrected_trees_teach_a_subtype_for_other_sentences(fitted, adapt):
    trees = fitted.parse(TEXT.spread(60)).trees
    trees = replace(trees, deprels=trees.deprels.rename(lambda d: d.replace("det", "det:art")))
    student = tuning.student(fitted, TEXT, Knowledge(trees=trees), adapt=adapt)
    deprels = student.parse(TEXT.without(trees.fingerprints())).trees.deprels.tolist()
    assert deprels.count("det:art") > 5 * deprels.count("det")


def test_few_trees_are_trusted_little(fitted, monkeypatch):
    def moved():
        tuned, original = tuning.corrected(fitted, TREES, TEXT).networks[0], fitted.networks[0]
        return np.linalg.norm(
            weights.named(tuned)["scorer.0.W"] - weights.named(original)["scorer.0.W"]
        )

    cautious, share = moved(), len(TREES) / (len(TREES) + tuning.HALF_TRUST)
    monkeypatch.setattr(tuning, "HALF_TRUST", 0)
    assert cautious == pytest.approx(share * moved(), rel=0.01)


def test_the_student_survives_its_taggers_mistakes(fitted):
    tags = np.where(TEXT.forms.map("an".__eq__, bool), TAG["PRON"], TEXT.tags)
    predicted = replace(TEXT, tags=tags)
    plain, hardened = (
        tuning.student(fitted, TEXT, Knowledge(), predicted=p) for p in (None, predicted)
    )
    right = plain.parse(TEXT).trees
    before, after = (1 - agreement(p.parse(predicted).trees, right) for p in (plain, hardened))
    assert after < before / 2


def test_no_weight_stands_for_a_word_that_was_used_once(fitted):
    def learned_rows(name):
        text = Text.join([TEXT, text_of(f"Chonaic/VERB {name}/PROPN mé/PRON ./PUNCT")])
        [network] = tuning.student(fitted, text, Knowledge()).networks
        return set(np.flatnonzero(weights.named(network)["hashed.0.H"].any(axis=1)))

    assert learned_rows("Qxwzyqkjq") == learned_rows("Zzvvwwxxz") != set()
