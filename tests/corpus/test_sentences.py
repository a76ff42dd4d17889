import textwrap

import pytest

from spacy_xling.errors import XlingError

STORY = ["Tá sé mór .", "Rith an cat abhaile inné !", "Shuigh sí ar an gcathaoir mhór bhuí ."] * 9
WHOLE = " // ".join(STORY)


def tagged(sentence, mark="\t", between="\n"):
    return between.join(f"{w}{mark}{'X' if w.isalpha() else 'PUNCT'}" for w in sentence.split())


def test_line_ends_of_the_csv_module_on_windows(forms):
    assert forms("a\tX\r\r\nb\tX\r\r\n\r\r\nc\tX\r\r\n") == "a b // c"


@pytest.mark.parametrize("gap", ["\n\n", "\n\n\n\n"])
def test_a_blank_line_after_every_word_ends_no_sentence(forms, gap):
    assert forms(gap.join(tagged(sentence, between="\n\n") for sentence in STORY)) == WHOLE


def test_one_stray_blank_line_does_not_make_two_sentences(forms, caplog):
    halves = ("\n".join(map(tagged, half)) for half in (STORY[:5], STORY[5:]))
    assert forms("\n\n".join(halves)) == WHOLE
    assert "split at final punctuation (25 in all)" in caplog.text


def test_a_blank_line_inside_a_sentence_is_pointed_out(forms, caplog):
    forms("\n\n".join(map(tagged, ["Nuacht", "Tá sé", "mór .", *STORY])))
    assert "line 6: a sentence seems to go on after a break. Check that break (1 in" in caplog.text


def test_given_sentences_keep_their_inner_stops(forms):
    story = ["Dr . Who .", *STORY]
    assert forms("\n\n".join(map(tagged, story))) == " // ".join(story)


def test_breaks_that_give_out_halfway(forms):
    content = "\n\n".join(map(tagged, STORY * 9)) + "\n\n" + "\n".join(map(tagged, STORY * 4))
    assert forms(content) == " // ".join(STORY * 13)


def test_a_paragraph_a_line(forms):
    lines = (tagged(" ".join(STORY[at : at + 3]), "/", " ") for at in range(0, len(STORY), 3))
    assert forms("\n".join(lines)) == WHOLE


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_wrapped_sentences(forms, between):
    lines = (textwrap.fill(tagged(sentence, "/", " "), 30) for sentence in STORY)
    assert forms(between.join(lines)) == WHOLE


def test_wrapped_running_text(forms):
    assert forms(textwrap.fill(tagged(" ".join(STORY), "/", " "), 60)) == WHOLE


def test_headlines_are_not_taken_for_wrapped_lines(forms):
    story = [line for sentence in STORY for line in ("Nuacht", sentence)]
    assert forms("\n".join(tagged(line, "/", " ") for line in story)) == " // ".join(story)


@pytest.mark.parametrize(
    ("content", "problem"),
    [("a\tX\n" * 1500, "no sentence ends in the 1,500 words"), ("a\tX\n\n" * 30, "one word")],
)
def test_sentences_that_cannot_be_right_are_refused_unless_the_layout_is_named(
    read, caplog, content, problem
):
    with pytest.raises(XlingError, match=f"line 1: .*{problem}"):
        read(content)
    assert read(content, format="tab")
    assert "on average. Check where they end" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "<kalimat 1>\na\tX\n</kalimat>\n<kalimat 2>\nb\tX\n.\tX\n</kalimat>\n<kalimat>\nc\tX\n",
        "<LINE# 01>\na\tX\n<LINE# 02>\nb\tX\n.\tX\nc\tX\n",
        "<doc>\n<title>A tale</title>\n<p>\na\tX\n</p><p>\nb\tX\n<lb/>\n.\tX\nc\tX\n</p>\n",
        "<s>\na\tX\n</s>\n<s>\n<name>\nb\tX\n</name>\n\n.\tX\n</s>\n<s>\nc\tX\n</s>\n",
        "<Corpora>\n<Sentence id=1>\na_X\n</Sentence>\n<Sentence id=2>\nb_X\n._X\n</Sentence>\nc_X",
        '<?xml version="1.0"?>\n<text><s n="1">a/X</s><s n="2">b/X ./X</s>\n<s>c/X</s></text>',
    ],
)
def test_markup(forms, content):
    assert forms(content) == "a // b . // c"
