import pytest
import spacy

from spacy_xling.corpus.surface import Token
from spacy_xling.pipeline import tokenizer


def learned(*lines):
    """In a line, + joins two tokens that have no space between them."""
    sentences = [
        [
            Token(form, index == chunk.count("+"), range(1))
            for chunk in line.split()
            for index, form in enumerate(chunk.split("+"))
        ]
        for line in lines
    ]
    tokenize = tokenizer.learn(spacy.blank("xx"), sentences)
    return lambda text: " ".join(token.text for token in tokenize(text))


@pytest.mark.parametrize(
    "whole", ["3.5", "1,200.50", "12:30", "555-0199", "U.S.A.", "il-kap@x.com.mt", "www.a-b.org/c"]
)
def test_numbers_addresses_and_abbreviations_stay_whole(whole):
    split = learned("il-+kelb il-+qattus 7+.+2+, 1+-+2")
    assert split(f"il-ktieb ({whole}),") == f"il- ktieb ( {whole} ) ,"


def test_the_corpus_overrules_that_by_showing_it_twice():
    assert learned("1990+-+91", "3+-+4")("20-30 2.5") == "20 - 30 2.5"


def test_an_exception_must_recur():
    assert (
        learned("Prof. X", "Prof. Y", "Sur. Z", "iva+. le+. ok+. tajjeb+.")("Prof. Sur.")
        == "Prof. Sur ."
    )


def test_a_rule_must_match_whole_tokens():
    assert learned("b+-+2010 l+-+12")("k-99") == "k - 99"


def test_list_markers_do_not_cost_the_closing_bracket():
    assert (
        learned("(a) (b) (a) (b) (+mór+) (+é+) (+sí+) (+fuar+) (+te+)")("(e) (beag)")
        == "(e) ( beag )"
    )


def test_a_word_of_one_letter_is_no_abbreviation():
    assert learned("i ti i mi")("fi i.") == "fi i ."


def test_other_scripts_marks_need_no_corpus():
    assert learned()("ሰላም፡ነው። वह है। سلام، ما؟") == "ሰላም ፡ ነው ። वह है । سلام ، ما ؟"
