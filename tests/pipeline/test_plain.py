import logging

import pytest
import spacy

from spacy_xling.corpus.chunks import block_of
from spacy_xling.errors import XlingError
from spacy_xling.pipeline import plain

A_LINE_EACH = "Chonaic mé an madra\nTá sé mór\nRith an cat\n"


@pytest.fixture
def sentences(file):
    def read(text, nlp=None, lines=False):
        conllu = b"".join(c.conllu for c in plain.read(nlp, [file(text)], "utf-8", lines))
        found = block_of(conllu).text
        assert nlp or (found.tags < 0).all()
        return [" ".join(found.forms.tolist()[start:end]) for start, end in found.bounds]

    return read


def test_general_rules_need_no_model(sentences):
    text = ' Dr. Cali wuxuu\nyimid 3.5 km. ka dib. "Waa kuma?" Aniga!\n\nCinwaan\n\nवह आया। वह गया।'
    assert sentences(text) == [
        "Dr . Cali wuxuu yimid 3.5 km . ka dib .",
        '" Waa kuma ? "',
        "Aniga !",
        "Cinwaan",
        "वह आया ।",
        "वह गया ।",
    ]
    assert sentences("waa kan. waa taas.") == ["waa kan .", "waa taas ."]


def test_lines_are_sentences_whatever_their_punctuation(sentences, built):
    text = "\nTá. Tá sé\r\n\r\n" + A_LINE_EACH
    for nlp in (None, spacy.load(built, exclude=["xling_parser"])):
        assert sentences(text, nlp, lines=True) == ["Tá . Tá sé", *A_LINE_EACH.splitlines()]


def test_lines_without_punctuation_are_not_merged(sentences):
    with pytest.raises(XlingError, match="--lines"):
        sentences(A_LINE_EACH)


def test_wrapped_text_is_joined(sentences, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("spacy_xling"), "propagate", True)
    assert len(sentences("Chonaic mé\nan madra. Tá\nsé mór. Rith\nan cat")) == 3
    assert "--lines" in caplog.text


@pytest.mark.parametrize("words", ["我们 今天 去 北京 看 朋友 。", "วันนี้ ฉัน ไป โรงเรียน กับ เพื่อน"])
def test_text_without_spaces_must_come_segmented(sentences, words):
    assert sentences(words) == [words]
    with pytest.raises(XlingError, match="Segment"):
        sentences(words.replace(" ", ""))


def test_the_sentencizer_decides_only_what_is_open():
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_sentencizer")
    doc = nlp.make_doc("One two. Three. Four five")
    doc[1].is_sent_start, doc[3].is_sent_start = True, False
    assert [sentence.text for sentence in nlp(doc).sents] == ["One", "two. Three.", "Four five"]
