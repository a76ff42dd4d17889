import numpy as np
import pytest
from helpers import MIRROR, level_3_errors, needs_mirror

from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.reading import Reading
from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.parser import Parser
from spacy_xling.sources import assets

pytestmark = needs_mirror


@pytest.fixture(scope="module")
def targets():
    tests = (asset for asset in assets.listed("target") if asset.is_test)
    return {asset.lang: Corpus([MIRROR / asset.path]).trees() for asset in tests}


def blank(gold):
    return gold.without_trees().without_feats()


def score(gold, trees):
    comparison = Comparison.of(gold, trees)
    return np.array([comparison.uas, comparison.las])


def test_the_zero_shot_score_and_valid_trees(targets, tmp_path):
    scores = []
    for gold in targets.values():
        parser = tuning.settle(blank(gold), Knowledge())
        trees = parser.parse(blank(gold)).trees
        scores.append(score(gold, trees))
        assert not parser.grammar.faults(trees)
        assert parser.table.lacking or not any(level_3_errors(trees.spread(100), tmp_path))
    assert len(scores) == 23 and (np.mean(scores, axis=0) > (77.3, 60.7)).all()


def test_the_score_with_no_table(targets):
    scores = [score(gold, Parser.bundled().parse(blank(gold)).trees) for gold in targets.values()]
    assert np.mean(scores, axis=0)[0] > 69.6


@pytest.mark.encoder
@pytest.mark.parametrize(("lang", "is_used", "las"), [("ta", True, 67), ("myv", False, 56)])
def test_the_encoder_is_used_where_it_helps(targets, lang, is_used, las):
    pytest.importorskip("transformers")
    text, knowledge = blank(targets[lang]), Knowledge.read(Reading(), encoder=True)
    assert score(targets[lang], tuning.settle(text, knowledge).parse(text).trees)[1] > las
    assert knowledge.informant.was_used == is_used
