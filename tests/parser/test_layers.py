import numpy as np
import pytest
from helpers import assert_gradient, random_text

from spacy_xling.nn.batch import Batch
from spacy_xling.parser import network
from spacy_xling.parser.loss import cross_entropy
from spacy_xling.parser.network import Design, Network
from spacy_xling.parser.oracle import lift, trace
from spacy_xling.parser.transitions import MOVES, SLOTS
from spacy_xling.pipeline import tagger
from spacy_xling.vectors.traits import traits

DESIGNS = {
    "ours": Design("sum", 6, [1, "scan", 2], SLOTS[:4], 3, 5, "relu", "split"),
    "the paper's": Design("concat", 4, [], SLOTS, 3, 5, "cube", "joint"),
}


def in_double_precision(model):
    random = np.random.default_rng(0)
    parameters = [(node, name) for node in model.walk() for name in node.param_names]
    for node, name in parameters:
        node.set_param(
            name, node.get_param(name) + random.normal(0, 0.1, node.get_param(name).shape)
        )
    return parameters


def inputs():
    text, random = random_text(0, 6), np.random.default_rng(0)
    batch = Batch(
        random.normal(size=(9, 7)), random.integers(9, size=len(text)), traits(text), text.starts
    )
    return batch, trace(
        lift(text.heads, text.starts), random.integers(3, size=len(text)), text.starts
    )


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_parsers_gradients_match_finite_differences(design):
    model, (batch, states), joint = Network(design, "abc", 7), inputs(), design.softmax == "joint"
    parameters = in_double_precision(model)
    scores, backprop = model.begin_update((batch, states))
    backprop(cross_entropy(scores, states, joint)[1])

    def loss():
        return cross_entropy(model.predict((batch, states)), states, joint)[0]

    for node, name in parameters:
        assert_gradient(loss, node.get_param(name), node.get_grad(name))


def test_the_taggers_gradients_match_finite_differences():
    model = tagger.Tagger(width=6, rows=11, encoder=[1, "scan"], by_sentence=True)
    model.initialize(Y=[np.zeros((1, 3))])
    parameters, (batch, _) = in_double_precision(model), inputs()
    pieces = np.random.default_rng(0).integers(-1, 50, (9, tagger.PIECES))
    spellings = Batch(pieces, batch.types, batch.traits[:, :1].copy(), batch.starts)
    chances, backprop = tagger.probabilities(model, spellings, 0.5)
    backprop(chances - [1, 0, 0])

    def loss():
        return -np.log(tagger.probabilities(model, spellings, 0.5)[0][:, 0]).sum()

    for node, name in parameters:
        assert_gradient(loss, node.get_param(name), node.get_grad(name))


def test_a_new_subtype_starts_just_behind_its_relation():
    model, (batch, states) = Network(DESIGNS["ours"], "abc", 7), inputs()
    in_double_precision(model)
    before = model.predict((batch, states))[:, MOVES:].reshape(-1, 2, 3)
    network.add_labels(model, ["b:x", "a", "root"])
    after = model.predict((batch, states))[:, MOVES:].reshape(-1, 2, 4)
    assert np.allclose(after[..., :3], before) and np.allclose(after[..., 3], before[..., 1] - 0.1)
