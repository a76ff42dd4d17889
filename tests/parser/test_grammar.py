from dataclasses import replace

import numpy as np
import pytest
from helpers import is_tree, level_3_errors, random_text, text_of, trees_of

from spacy_xling.nn import weights
from spacy_xling.parser.grammar import Grammar
from spacy_xling.parser.network import Design
from spacy_xling.parser.parser import Parser
from spacy_xling.text.arrays import UNKNOWN
from spacy_xling.text.column import Column
from spacy_xling.text.ud import TAG

DESIGN = Design("sum", 8, [1], ["s0", "s1", "b0"], 4, 8, "relu", "split", constrained=True)


def wild(seed, *favourites):
    """A parser whose scores are random, but for a strong liking for some relations."""
    parser = Parser.untrained(DESIGN, seeds=[seed])
    named = weights.named(parser.networks[0])
    liking = [5 * (label in favourites) for label in parser.labels]
    changed = {
        "scorer.0.O": 100 * named["scorer.0.O"],
        "scorer.0.c": np.r_[0, 0, 0, liking, liking],
    }
    weights.restore(parser.networks[0], named | changed)
    return parser


@pytest.mark.parametrize(
    "favourites", ["", "nsubj csubj obj", "obl", "aux case det cc", "fixed flat goeswith punct"]
)
def test_any_network_on_any_tags_passes_uds_validator(tmp_path, favourites):
    text, random = random_text(len(favourites), 150).without_trees(), np.random.default_rng(0)
    feats = Column.of(random.choice(["_", "_", "_", "ExtPos=ADP"], len(text)).tolist())
    text = replace(text, feats=feats, is_guessed=random.random(len(text)) < 0.2)
    parser = wild(len(favourites), *favourites.split())
    trees = parser.parse(text).trees
    assert not any(level_3_errors(trees, tmp_path)) and not parser.grammar.faults(trees)
    assert (trees.tags == text.tags)[~text.is_guessed].all()
    free = replace(parser, design=replace(DESIGN, constrained=False))
    assert parser.grammar.faults(free.parse(text).trees)


def test_the_table_finds_faults_where_uds_validator_does(tmp_path):
    text = random_text(0, 1500, 4)
    text = replace(text, deprels=text.deprels.rename(lambda d: d.replace("goeswith", "obl")))
    faulty = text.starts.searchsorted(list(Grammar().faults(text)), "right") - 1
    expected = {number for number, errors in enumerate(level_3_errors(text, tmp_path)) if errors}
    assert set(faulty) == expected and 300 < len(expected) < 1200


def test_faults_are_named_in_partial_trees():
    trees = text_of("a/NOUN/3/nsubj b/NOUN/3/csubj c/VERB d/NOUN/3/nsubj:outer e/NOUN/3/aux")
    faults = Grammar().faults(trees)
    assert faults.keys() == {0, 1, 4} and faults[4] == "aux does not suit the tag NOUN"
    assert Grammar(["AUX"]).faults(trees).keys() == {0, 1}


def test_a_fixed_subject_leaves_no_room_for_another():
    text = text_of("Sí/PRON/2/_ chonaic/VERB/0/root madra/NOUN/2/nsubj")
    assert wild(0, "nsubj").parse(text).trees.deprels.tolist()[0] not in ("nsubj", "csubj")


@pytest.mark.parametrize("share", [0.3, 0.7])
def test_we_add_no_fault_to_fixed_heads_that_cross(share):
    gold, random = random_text(1, 300, 8), np.random.default_rng(0)
    is_mark = gold.tags == TAG["PUNCT"]
    is_fixed = (random.random(len(gold)) < share) & ~is_mark & ~is_mark[gold.head_positions]
    text = replace(gold.without_trees(), heads=np.where(is_fixed, gold.heads, UNKNOWN))
    trees = wild(0, "nsubj", "case", "obl").parse(text).trees
    assert all(map(is_tree, trees_of(trees))) and (trees.heads == gold.heads)[is_fixed].all()
    assert not Grammar().faults(trees)


def test_the_rules_about_a_tag_yield_where_the_corpus_lacks_it():
    text = random_text(0, 400).without_trees()
    text = replace(text, tags=np.where(text.tags == TAG["AUX"], TAG["VERB"], text.tags))
    parser = wild(0, "aux")
    stored = Parser.from_bytes(parser.fit([text]).to_bytes())
    assert "aux" in stored.parse(text).trees.deprels.tolist()
    assert "aux" not in parser.fit([text.spread(50)]).parse(text).trees.deprels.tolist()
