from dataclasses import replace

import numpy as np
import pytest
from helpers import DEMO_TEXT, random_text

from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning import calibrating, tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.confidence import RULE_CHANCE, Calibration, Observed
from spacy_xling.parser.parser import Parser
from spacy_xling.parser.search import Evidence
from spacy_xling.text.column import Column


@pytest.fixture(scope="module")
def text():
    return Corpus([DEMO_TEXT]).text()


def test_a_fit_finds_the_curves_that_made_the_outcomes():
    random, trees = np.random.default_rng(0), random_text(0, sentences=3000)
    votes, share, margins = random.random((3, len(trees)))
    evidence = Evidence(votes, votes * share, 8 * margins)
    heads, arcs = Calibration(0.5, 0.4, -1, 0.3, -0.2, 0.4, 0.1, -1).chances(evidence, trees, None)
    outcomes = (1.0 * (random.random(len(trees)) < chances) for chances in (heads, arcs / heads))
    found = Calibration().fitted([Observed(trees, evidence, *outcomes)])
    assert np.abs(np.array(found.chances(evidence, trees, None)) - (heads, arcs)).mean() < 0.015


def test_a_student_is_as_sure_as_its_teacher(text):
    teacher = tuning.untaught_teacher(Parser.bundled().fit([text]), text, Knowledge())
    student = tuning.settle(text, Knowledge(), confidence=True)
    expected, found, raw = (
        parser.parse(text, confidence=True).arc_confidence.mean()
        for parser in (teacher, student, replace(student, calibration=Calibration()))
    )
    assert abs(found - expected) < 0.03 < raw - expected


def test_trees_that_cannot_be_learned_lower_the_confidence(text):
    gold = Parser.bundled().fit([text]).parse(text).trees
    coins = np.random.default_rng(0).random(len(gold)) < 0.5
    labels = np.where(gold.heads > 0, np.where(coins, "dep", "list"), "root")
    gold = replace(gold, deprels=Column.of(labels.tolist()))
    unknown = gold.spread(35)
    known = gold.without(set(unknown.fingerprints()))
    parser = tuning.settle(text, Knowledge(trees=known), confidence=True)
    parse = parser.parse(unknown.without_trees(), confidence=True)
    comparison = Comparison.of(unknown, parse.trees)
    assert parse.arc_confidence[comparison.scored].mean() == pytest.approx(
        comparison.las / 100, abs=0.15
    )
    assert parse.confidence.mean() == pytest.approx(comparison.heads.mean(), abs=0.05)


def test_no_fold_learns_from_its_own_sentences(text):
    doubled = text.join([text, text])
    parts = list(calibrating.folds(doubled, lambda trees: {*trees.fingerprints()}, 3))
    assert sum(len(held_out) for _, held_out in parts) == len(doubled)
    assert all(learned.isdisjoint(held_out.fingerprints()) for learned, held_out in parts)


def test_a_ruled_label_is_as_sure_as_a_rule(text):
    parser = replace(Parser.bundled(), rules=["upos=DET -> clf"])
    _, heads, arcs, ruled = parser.parse(text.spread(10), confidence=True)
    assert ruled.is_bound.any() and (arcs <= heads).all()
    assert arcs[ruled.is_bound] == pytest.approx(RULE_CHANCE * heads[ruled.is_bound])
