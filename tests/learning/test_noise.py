from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, random_text, text_of

from spacy_xling.learning import noise
from spacy_xling.learning.configs import Recipe
from spacy_xling.learning.consensus import Consensus
from spacy_xling.parser.parser import Parser
from spacy_xling.text.ud import TAG, UPOS
from spacy_xling.vectors.traits import GUESSED_BIT

TEXT = random_text(0, 300)


def draws(change, text=TEXT):
    return [change(text, np.random.default_rng(seed)) for seed in range(8)]


def changes(texts):
    return {(UPOS[a], UPOS[b]) for text in texts for a, b in zip(TEXT.tags, text.tags) if a != b}


def test_a_coarse_tagset_merges_whole_classes():
    merges = {("AUX", "VERB"), ("PROPN", "NOUN"), ("SCONJ", "CCONJ"), ("SCONJ", "ADP")}
    assert changes(draws(noise.coarsen)) == merges


@pytest.mark.parametrize("change", [noise.dispute, noise.mistag, noise.misguess])
def test_a_few_tags_become_neighbouring_ones(change):
    texts = draws(change)
    assert 0.01 < np.mean([text.tags != TEXT.tags for text in texts]) < 0.2
    if change is noise.misguess:
        assert all(text.is_guessed[text.tags != TEXT.tags].all() for text in texts)
    else:
        assert all(new in noise.CONFUSIONS[old].split() for old, new in changes(texts))


def test_a_disputed_word_is_always_tagged_alike():
    for text in draws(noise.dispute):
        words = list(zip(TEXT.words.tolist(), TEXT.tags))
        assert len(set(zip(words, text.tags))) == len(set(words))


def test_features_are_thinned_and_never_invented():
    found = {feats for text in draws(noise.thin_features) for feats in text.feats.tolist()}
    assert {"Case=Acc", "Number=Plur"} & found
    assert {f for feats in found for f in feats.split("|")} <= {
        "",
        "_",
        "Case=Nom",
        "Case=Acc",
        "Number=Plur",
    }


def test_the_rough_tagger_errs_where_the_encoder_is_unclear():
    rows = np.random.default_rng(0).normal(np.eye(len(UPOS))[TEXT.tags], 0.3)
    text = replace(TEXT, encoded=rows.astype("f2"))
    for guessed in draws(noise.rough_tagger([text]), text):
        assert guessed.is_guessed.all() and 0.8 < (guessed.tags == text.tags).mean() < 0.99


def test_each_treebank_has_one_vote_on_labels():
    small, large = (text_of(*["a/NOUN/2/x b/VERB/0/root"] * count) for count in (50, 5000))
    usual, rare = np.tile([0, -1], 50), np.tile([1, -1], 5000)
    consensus = Consensus([(small, usual), (small, usual), (large, rare)], 2)
    assert consensus.of(small, usual)[0] == 1 and 0.5 < consensus.of(large, rare)[0] < 0.7


def test_the_curriculum_uses_each_kind_of_noise(monkeypatch):
    recipe, used = Recipe.load(ROOT / "configs/base.cfg"), set()
    names = {"coarsen", "dispute", "mistag", "misguess", "thin_features"}

    def recording(name, change):
        return lambda text, random: used.add(name) or change(text, random)

    for name in names:
        monkeypatch.setattr(noise, name, recording(name, getattr(noise, name)))
    sources = {f"{name}_x": random_text(seed, 40) for seed, name in enumerate(["aa", "bb"])}
    lessons = recipe.curriculum.lessons(Parser.untrained(recipe.design), sources, 0)
    lesson, _ = next(lessons), next(lessons)
    assert used == names and lesson.label_weights.min() < 0.9
    assert (lesson.batch.traits[:, 0] >> GUESSED_BIT & 1).any()
    assert (lesson.batch.traits[:, 0] >> TAG["VERB"] & 1).any()
