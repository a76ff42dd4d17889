import logging

import pytest
from fieldwork import conllu, read, tagged
from helpers import ROOT, converted, rows

from spacy_xling.errors import XlingError


def items(**values):
    pairs = ((name.partition("_")[::2], value) for name, value in values.items())
    return "".join(f'<item type="{t}" lang="{lang or "en"}">{v}</item>' for (t, lang), v in pairs)


def morph(kind, **values):
    return f'<morph type="{kind}">{items(**values)}</morph>'


def word(*morphs, **values):
    return f"<word><morphemes>{''.join(morphs)}</morphemes>{items(**values)}</word>"


def document(*words, element="phrase", attributes="", **values):
    phrase = f"<{element} {attributes}><words>{''.join(words)}</words>{items(**values)}</{element}>"
    return (
        '<document><interlinear-text><item type="title-abbreviation" lang="en">T 1</item>'
        f"<paragraphs><paragraph><phrases>{phrase}</phrases></paragraph></paragraphs>"
        "</interlinear-text></document>"
    )


def test_a_word_with_no_tag_of_its_own_takes_its_stems():
    prefix = morph("prefix", txt="ni-", gls="1SG", msa="v:Subject")
    stem = morph("root", txt="som", cf="soma", gls="read aloud", msa="vt (class) x")
    clitic = morph("enclitic", txt="=je", gls="=Q", msa="prt")
    unsure = morph("stem", txt="x", msa="&lt;Not Sure&gt;")
    words = word(prefix, stem, clitic, txt="nisomje"), word(stem, txt="som", pos="n")
    (sentence,) = read(document(*words, word(unsure, clitic, txt="xje"), word(punct="?")))
    assert tagged([sentence]) == ["nisomje/vt som/n xje/ ?/PUNCT"]
    assert sentence.words[0].lemma == "soma"
    assert sentence.words[0].misc == {"Gloss": "1SG-read_aloud=Q", "MSeg": "ni-som=je"}
    assert "# text = nisomje som xje?" in conllu(sentence)


@pytest.mark.parametrize("element", ["phrase", "word"])
def test_what_is_said_of_a_phrase_is_kept(element):
    times = 'speaker="A" begin-time-offset="10" end-time-offset="990"'
    said = {"segnum": "2.1", "gls_en": "Go.", "gls_fr": "Va.", "note": "Loud."}
    (sentence,) = read(document(word(txt="go", pos="v"), element=element, attributes=times, **said))
    expected = {"sent_id": "T_1-2.1", "text_en": "Go.", "text_fr": "Va.", "note": "Loud."}
    expected |= {"speaker": "A", "begin_ms": "10", "end_ms": "990"}
    assert expected.items() <= sentence.comments.items()


def test_one_writing_system_is_kept_to_unless_columns_names_another(caplog):
    caplog.set_level(logging.INFO)
    first, second = word(txt_cyr="да", txt_lat="da", pos="a"), word(txt_lat="ne", txt_cyr="не")
    assert tagged(read(document(first, second))) == ["да/a не/"]
    assert "word: txt-cyr; tag: pos-en" in caplog.text
    assert tagged(read(document(first, second), word="txt-lat", tag="pos")) == ["da/a ne/"]
    with pytest.raises(XlingError, match=r"(?s)no item is called txt-ipa.*txt-lat: da \| ne"):
        read(document(first, second), word="txt-ipa", tag="pos")


def test_a_phrase_that_is_not_analysed_yet_keeps_its_words():
    assert tagged(read(document(txt="mi go, yu stap."))) == ["mi/ go/ ,/PUNCT yu/ stap/ ./PUNCT"]


def test_utf_16_is_read():
    assert tagged(read(document(word(txt="é", pos="v")).encode("utf-16"))) == ["é/v"]


def test_the_demo_needs_no_map_and_gets_features_from_its_glosses():
    written = converted(ROOT / "assets/demo.flextext", untagged=True)
    assert rows(written)[1][1:6] == ["kitabı", "kitap", "NOUN", "_", "Case=Acc"]
