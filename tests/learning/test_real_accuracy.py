import numpy as np
from helpers import MIRROR, needs_mirror

from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning import tuning
from spacy_xling.parser.parser import Parser
from spacy_xling.sources import assets

pytestmark = needs_mirror


def test_the_zero_shot_score():
    scores = []
    for asset in (asset for asset in assets.listed("target") if asset.is_test):
        gold = Corpus([MIRROR / asset.path]).trees()
        text = gold.without_trees().without_feats()
        comparison = Comparison.of(gold, tuning.settle(Parser.bundled(), text).parse(text).trees)
        scores.append((comparison.uas, comparison.las))
    assert len(scores) == 23 and (np.mean(scores, axis=0) > (76, 59)).all()
