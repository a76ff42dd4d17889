import numpy as np
import pytest
from helpers import all_trees, assert_gradient, benchmark, is_projective

dmv, hb = benchmark("dmv"), benchmark("hb")


def events(tags, heads):
    """The generative story of one tree, as (table, index) pairs."""
    yield "root", tags[heads.index(0)]
    for head, tag in enumerate(tags):
        for side in (0, 1):
            found = [d for d, h in enumerate(heads) if h == head + 1 and (d > head) == side]
            for rank, dependent in enumerate(found):
                yield "decide", (tag, side, min(rank, 1), 0)
                yield "attach", (tag, side, tags[dependent])
            yield "decide", (tag, side, min(len(found), 1), 1)


@pytest.mark.parametrize("length", range(1, 6))
def test_dmv_matches_brute_force(length):
    random, expected, found = (
        np.random.default_rng(length),
        dmv.Tables.filled(0.0),
        dmv.Tables.filled(0.0),
    )
    model = dmv.Tables(*(random.random(a.shape) for a in vars(found).values())).normalised()
    tags = random.integers(6, size=length)
    trees = list(filter(is_projective, all_trees(length)))
    chances = [np.prod([getattr(model, name)[at] for name, at in events(tags, t)]) for t in trees]
    for tree, chance in zip(trees, chances):
        for name, at in events(tags, tree):
            getattr(expected, name)[at] += chance / sum(chances)

    total, counts = dmv.expect(dmv.chart(length), model.weights(tags))
    found.add(tags, counts)
    assert total == pytest.approx(sum(chances), 1e-9, 0)
    assert all(map(np.allclose, vars(found).values(), vars(expected).values()))
    best = tuple(dmv.viterbi(dmv.chart(length), model.weights(tags), length))
    assert chances[trees.index(best)] == pytest.approx(max(chances), 1e-9, 0)


def test_hb_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    (a, b), noise = random.normal(size=(2, 6, 4)), random.integers(6, size=(6, 3))
    _, d_a, d_b = hb.loss(a, b, noise, 1.0)
    assert_gradient(lambda: hb.loss(a, b, noise, 1.0)[0], a, d_a)
    assert_gradient(lambda: hb.loss(a, b, noise, 1.0)[0], b, d_b)
