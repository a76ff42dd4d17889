from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, all_trees, is_projective, is_tree, random_text, trees_of

from spacy_xling.learning.configs import Recipe
from spacy_xling.nn import weights
from spacy_xling.parser.oracle import lift, trace
from spacy_xling.parser.parser import Parser
from spacy_xling.parser.transitions import LEFT, MOVES, SHIFT, SLOTS
from spacy_xling.text.arrays import UNKNOWN, starts_of
from spacy_xling.text.column import Column

TREES = [list(tree) for length in range(1, 6) for tree in all_trees(length)]


def arrays(trees):
    return np.concatenate(trees), starts_of([len(tree) for tree in trees])


def replay(moves, length):
    """Arc-standard on lists: each state's slots, and the tree."""
    stack, buffer, heads, seen, moves = [], list(range(length)), [0] * length, [], iter(moves)

    def child(word, side, rank):
        found = [
            d for d, h in enumerate(heads) if word >= 0 and h == word + 1 and (d - word) * side > 0
        ]
        return [*found[::-side], -1, -1][rank]

    while buffer or len(stack) > 1:
        move = SHIFT
        if len(stack) > 1:
            slots = [*stack[::-1], -1][:3] + [*buffer, -1, -1, -1][:3]
            for word in slots[:2]:
                slots += [child(word, side, rank) for rank in (0, 1) for side in (-1, 1)]
                slots += [child(child(word, side, 0), side, 0) for side in (-1, 1)]
            seen.append(slots)
            move = next(moves)
        if move == SHIFT:
            stack.append(buffer.pop(0))
        else:
            dependent = stack.pop(-2 if move == LEFT else -1)
            heads[dependent] = stack[-1] + 1
    return seen, heads


def test_the_oracle_rebuilds_every_projective_tree_through_the_right_slots():
    for tree in filter(is_projective, TREES):
        found = trace(np.array(tree), np.arange(len(tree)), starts_of([len(tree)]))
        assert replay(found.moves, len(tree)) == (found.words.tolist(), tree)
        assert np.array_equal(found.children, found.words[:, SLOTS.index("s0.l1") :] + 1)


def test_lifting_makes_every_tree_projective_and_leaves_projective_ones():
    for tree in TREES:
        lifted = lift(*arrays([tree])).tolist()
        assert is_tree(lifted) and is_projective(lifted)
        assert (lifted == tree) == is_projective(tree)


@pytest.mark.parametrize("seed", range(5))
def test_any_tags_give_one_projective_tree(seed):
    text = random_text(seed, 40, 30).without_trees()
    parsed = Parser.bundled().fit([text]).parse(text).trees
    assert all(is_tree(tree) and is_projective(tree) for tree in trees_of(parsed))
    assert [deprel == "root" for deprel in parsed.deprels.tolist()] == (parsed.heads == 0).tolist()


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 1])
def test_fixed_arcs_survive_in_every_tree_crossing_or_not(share):
    heads, starts = arrays(TREES)
    text = random_text(0, len(heads), 1)
    is_fixed = np.random.default_rng(0).random(len(heads)) < share
    deprels = Column(["_", "odd:one"], is_fixed * 1)
    text = replace(text, heads=np.where(is_fixed, heads, UNKNOWN), deprels=deprels, starts=starts)
    parsed, confidence, *_ = Parser.bundled().parse(text, confidence=True)
    assert all(map(is_tree, trees_of(parsed)))
    assert (parsed.heads == heads)[is_fixed].all() and (confidence[is_fixed] == 1).all()
    assert set(np.array(parsed.deprels.tolist())[is_fixed & (heads > 0)]) == {"odd:one"}


def test_a_very_long_sentence_is_one_tree():
    text = replace(random_text(0, 10_000, 1), starts=np.array([0, 10_000])).without_trees()
    assert (Parser.bundled().parse(text).trees.heads == 0).sum() == 1


@pytest.mark.parametrize(("config", "members"), [("base", 1), ("base", 3), ("direct", 1)])
def test_the_decoder_takes_the_moves_that_the_layers_score_highest(config, members):
    design = replace(Recipe.load(ROOT / f"configs/{config}.cfg").design, constrained=False)
    text, random = random_text(1, 40, 12), np.random.default_rng(0)
    parser = Parser.untrained(design, seeds=range(members)).fit([text])
    for network in parser.networks:  # Scores that differ enough to survive rounding.
        named = weights.named(network)
        weights.restore(
            network, named | {"scorer.0.O": random.normal(size=named["scorer.0.O"].shape)}
        )
    lesson = parser.lesson(text.without_trees())
    states = trace(lesson.heads, lesson.labels, text.starts)
    scores = np.mean([network.predict((lesson.batch, states)) for network in parser.networks], 0)
    labels = scores[:, MOVES:].reshape(len(scores), 2, -1)
    moves = scores[:, :MOVES].copy()
    if config == "direct":
        moves[:, LEFT:] = labels.max(axis=2)
    moves[~states.can_shift, SHIFT] = -np.inf
    arcs = np.flatnonzero(states.moves != SHIFT)
    assert states.children.any() and (states.moves == moves.argmax(axis=1)).all()
    assert (states.labels[arcs] == labels[arcs, states.moves[arcs] - LEFT].argmax(axis=1)).all()
