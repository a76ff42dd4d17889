from dataclasses import replace

import numpy as np
import pytest
from helpers import is_projective, is_tree, random_text, trees_of

from spacy_xling.learning import madeup
from spacy_xling.text.column import Column


@pytest.mark.parametrize("seed", range(10))
def test_made_up_languages_keep_their_arcs(seed):
    def arcs(text):
        names = np.array(text.feats.tolist())
        return set(zip(names, names[text.head_positions], text.deprels.tolist()))

    text, random = random_text(seed), np.random.default_rng(seed)
    text = replace(text, feats=Column.of([str(word) for word in range(len(text))]))
    reordered = madeup.reorder(text, random)
    thinned = madeup.drop_function_words(reordered, random)
    assert arcs(thinned) <= arcs(reordered) == arcs(text)
    assert all(is_tree(tree) and is_projective(tree) for tree in trees_of(thinned))
    assert not np.array_equal(reordered.tags, text.tags)


def test_a_word_keeps_its_encoded_row_wherever_it_moves():
    text = random_text(0)
    text = replace(text, encoded=text.tags[:, None].astype("f2"))
    moved = madeup.reorder(text, np.random.default_rng(0))
    assert np.array_equal(moved.encoded[:, 0], moved.tags)
