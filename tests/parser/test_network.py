from dataclasses import replace

import numpy as np
import pytest
from helpers import assert_gradients, random_text

from spacy_xling.nn import weights
from spacy_xling.parser.loss import cross_entropy
from spacy_xling.parser.network import Design
from spacy_xling.parser.oracle import trace
from spacy_xling.parser.parser import Parser
from spacy_xling.parser.transitions import MOVES, SLOTS

OURS = Design("sum", 6, [1, "scan", 2], SLOTS[:4], 3, 5, "relu", "split")
DESIGNS = {
    "ours": OURS,
    "with pieces and an encoder": replace(OURS, piece_rows=11, encoded=4),
    "the paper's": Design("concat", 4, [], SLOTS, 3, 5, "cube", "joint"),
}


def inputs(parser):
    text, random = random_text(0, 6), np.random.default_rng(0)
    text = replace(text, encoded=random.normal(size=(len(text), 4)))
    lesson = parser.fit([text]).lesson(text).take(np.arange(6))
    batch = lesson.batch._replace(vectors=lesson.batch.vectors.astype(float) / 4)
    return batch, trace(lesson.heads, random.integers(3, size=len(text)), text.starts)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_gradients_match_finite_differences(design):
    parser = Parser.untrained(design, labels="abc")
    [model], (batch, states), joint = parser.networks, inputs(parser), design.softmax == "joint"

    def learn():
        scores, backprop = model.begin_update((batch, states))
        backprop(cross_entropy(scores, states, joint)[1])

    def loss():
        return cross_entropy(model.predict((batch, states)), states, joint)[0]

    assert_gradients(model, learn, loss)


def label_scores(parser):
    batch, states = inputs(parser)
    scores = parser.networks[0].predict(
        (batch._replace(vectors=batch.vectors.astype("f4")), states)
    )
    return scores[:, MOVES:].reshape(len(scores), 2, -1)


def test_a_copy_scores_the_same_with_a_new_subtype_just_behind_its_relation():
    parser = Parser.untrained(OURS, labels="abc")
    before, after = label_scores(parser), label_scores(parser.copy(["b:x", "a", "root"], 11))
    assert np.allclose(after[..., :3], before, atol=1e-6)
    assert np.allclose(after[..., 3], before[..., 1] - 0.1, atol=1e-6)


def test_blending_takes_a_share_of_each_weight():
    one, other = Parser.untrained(OURS, seeds=[0, 1]).networks
    ours, theirs = weights.named(one), weights.named(other)
    weights.blend(one, other, 0.25)
    for name, blended in weights.named(one).items():
        assert np.allclose(blended, 0.25 * ours[name] + 0.75 * theirs[name])
