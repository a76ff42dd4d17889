import zlib
from dataclasses import replace

import numpy as np
from helpers import all_trees, is_projective, random_text

from spacy_xling.text.arrays import starts_of
from spacy_xling.text.column import normalise
from spacy_xling.text.spellings import PIECES, Spellings
from spacy_xling.text.text import Text, opening
from spacy_xling.text.trees import is_crossing


def test_every_field_follows_its_word():
    text = random_text(0)
    text = replace(text, glosses=text.forms, is_guessed=text.tags > 8)
    shuffled = Text.join([text.take([3, 1]), text.take([7])])
    assert shuffled.glosses.tolist() == shuffled.forms.tolist()
    assert np.array_equal(shuffled.is_guessed, shuffled.tags > 8)
    assert set(shuffled.cleared("glosses").glosses.tolist()) == {"_"}


def test_the_opening_reads_no_further_than_it_must():
    texts = iter([random_text(seed) for seed in range(5)])
    assert 150 <= len(opening(texts, 150)) < 162 and len(list(texts)) == 3


def test_pieces_are_the_crcs_of_slices():
    forms = ["a", "", "D’ith", "ΟΔΟΣ", "e\u0301tude", "தமிழ்", "𐌰𐌹𐌽𐍃", "nul\0inside"]
    for form, pieces in zip(forms, Spellings.of(forms).pieces):
        word = normalise(form).replace("’", "'").replace("\0", " ")
        assert [*pieces] == [zlib.crc32((mark + word[a:b]).encode()) for mark, a, b in PIECES]


def test_a_word_has_one_hash_however_it_is_typed():
    words, endings, *_ = Spellings.of(["Étude", "e\u0301tude", "rude", "de"])
    assert words[0] == words[1] != words[2] and len(set(endings)) == 1 and words[3] != endings[3]


def test_crossing_arcs_match_brute_force():
    for tree in all_trees(5):
        assert is_crossing(np.array(tree), starts_of([5])).any() != is_projective(tree)
