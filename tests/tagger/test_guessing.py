import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import DEMO_TEXT

from spacy_xling.corpus.reader import Corpus
from spacy_xling.errors import XlingError
from spacy_xling.tagger.guessing import Guesser
from spacy_xling.text.arrays import UNKNOWN, starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG, UPOS


def text_of(*sentences):
    tokens = [token.rpartition("/") for sentence in sentences for token in sentence.split()]
    return Text(
        starts=starts_of([len(sentence.split()) for sentence in sentences]),
        forms=Column.of([form for form, _, _ in tokens]),
        tags=np.array([TAG.get(tag, UNKNOWN) for _, _, tag in tokens]),
    )


def guesses(lesson, sentence):
    guessed = Guesser.fit(lesson)(text_of(sentence))
    return [UPOS[tag] for tag in guessed.tags[guessed.is_guessed]]


def test_a_fifth_of_the_demo_is_guessed_and_the_rest_is_left_alone():
    gold = Corpus([DEMO_TEXT]).text()
    is_blank = np.random.default_rng(0).random(len(gold)) < 0.2
    text = replace(gold, tags=np.where(is_blank, UNKNOWN, gold.tags))
    guessed = pickle.loads(pickle.dumps(Guesser.fit(text)))(text)
    assert (guessed.is_guessed == is_blank).all()
    assert (guessed.tags == gold.tags)[~is_blank].all()
    assert (guessed.tags == gold.tags)[is_blank].mean() > 0.85
    assert Guesser.fit(gold)(gold) is gold


def test_endings_and_neighbours_tell():
    endings = text_of(*(f"{stem}ing/VERB" for stem in "abc"), *(f"{s}ly/ADV" for s in "abc"))
    assert guesses(endings, "xing/ xly/") == ["VERB", "ADV"]
    neighbours = text_of(
        *(f"{s}1/DET {s}/NOUN" for s in "abcd"), *(f"{s}2/AUX {s}/VERB" for s in "abcd")
    )
    assert guesses(neighbours, "z/DET y/") + guesses(neighbours, "z/AUX y/") == ["NOUN", "VERB"]


def test_marks_and_figures_need_no_example():
    assert guesses(text_of("mi/PRON go/VERB"), "12/ ./") == ["NUM", "PUNCT"]


def test_an_earlier_guess_is_not_learned_from():
    lesson = text_of("go/VERB", *5 * ["go/NOUN"])
    assert guesses(lesson, "go/") == ["NOUN"]
    assert guesses(replace(lesson, is_guessed=lesson.tags == TAG["NOUN"]), "go/") == ["VERB"]


def test_too_few_tags_stop_the_run_unless_there_is_a_fallback():
    text = text_of(*400 * ["a/ b/ ./PUNCT"], "c/NOUN")
    with pytest.raises(XlingError, match=r"800 of 1,201 words have no tag.* 1 tagged.*--encoder"):
        Guesser.fit(text)
    assert Guesser.fit(text, fallback=len)(text) == len(text)
    assert guesses(text_of(*400 * ["a/ b/ c/NOUN"]), "a/") == ["NOUN"]
