from dataclasses import replace

import numpy as np
import pytest
from helpers import random_text

from spacy_xling.tagger import morphology
from spacy_xling.tagger.backbone import Backbone, Runs, spelling
from spacy_xling.tagger.classifier import Labelling
from spacy_xling.tagger.edits import Edit
from spacy_xling.tagger.embedding import ABSENT, Keys
from spacy_xling.tagger.rewriter import Rewriting
from spacy_xling.tagger.segmenting import Senter
from spacy_xling.text.arrays import UNKNOWN, starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG


def test_keys_find_what_recurs_and_nothing_else():
    hashes = np.random.default_rng(0).integers(-500, 500, 1000) << 40
    keys = Keys.of(hashes, 10_000)
    expected = [sorted({h for h in hashes if (hashes == h).sum() > 1})]
    assert [keys.hashes.tolist()] == expected
    rows = [expected[0].index(h) if h in expected[0] else ABSENT for h in hashes]
    assert keys.rows(hashes).tolist() == rows


def test_a_word_that_occurs_once_has_no_row():
    forms = Column.of(["madra", "Madra", "zzyxwell"])
    backbone = Backbone.untrained(forms, width=4, most_pieces=100, stack=())
    common, rare = backbone.pieces.rows(spelling(["madra", "zzyxwell"]))[:, :-2]
    assert (common != ABSENT).all() and (rare == ABSENT).all()


def labelling():
    return Labelling(["A|x", "A|y", "B|x"], np.array([0, 2, UNKNOWN, 1]), 8)


def rewriting():
    forms, lemmas = ["cats", "dogs", "bus", "bus"], ["cat", "dog", "bus", "bus"]
    truths = [*map(Edit.between, forms[:3], lemmas), None]
    return Rewriting(Column.of(forms), truths, Column.of(lemmas * 3), 8)


@pytest.mark.parametrize("make", [labelling, rewriting])
def test_a_tasks_gradient_matches_finite_differences_and_its_step_helps(make):
    task, random, words = make(), np.random.default_rng(0), np.arange(4)
    task.embedding.weights[:] = random.normal(0, 0.1, task.embedding.weights.shape)
    X, direction = random.normal(size=(2, 4, 8)).astype("f4")
    dX, loss = task.learn(X, words)
    above, below = (task.learn(X + step * direction, words)[1] for step in (0.01, -0.01))
    assert (dX * direction).sum() == pytest.approx((above - below) / 0.02, abs=2e-3)
    assert (abs(dX).sum(axis=1) == 0).sum() == 1  # The word with no truth.
    task.embedding.rate = 0.01
    task.learn(X, words)
    assert task.learn(X, words)[1] < loss


def test_guessed_tags_teach_nothing():
    tags = np.array([TAG["NOUN"]] * 4 + [TAG["VERB"]] * 15)
    forms, starts = Column.of(["a"] * 19), np.arange(20)
    text = Text(starts=starts, forms=forms, tags=tags, is_guessed=tags == TAG["VERB"])
    learned = morphology.learn(text, dev=text)
    assert learned.bundles == ["POS=SPACE", "POS=NOUN"] and learned.accuracy == 1


def test_cross_tagging_gets_right_only_what_generalises():
    text = random_text(0, sentences=60)
    assert (morphology.cross_tag(text).tags == text.tags).mean() < 0.2
    regular = replace(text, tags=text.forms.map(lambda form: ord(form[-1]) % 7)).cleared("feats")
    assert (morphology.cross_tag(regular).tags == regular.tags).mean() > 0.9


def test_the_senter_tells_opening_quotes_from_closing_ones_by_turns():
    def runs(sentences):
        forms = " ".join(sentences).split()
        starts = starts_of([len(sentence.split()) for sentence in sentences])
        return Runs(Column.of(forms), starts, np.ones(len(forms), bool))

    senter = Senter.learn(runs(["a a a a a a .", '" a a a a a a . "'] * 60))
    found = senter(runs(['a a a a a a . " a a a a a a . " a a a a a a .']))
    assert np.flatnonzero(found).tolist() == [0, 7, 16]
