import pytest
from fieldwork import read, tagged

from spacy_xling.errors import XlingError

WRAPPED = r"""\_sh v3.0  400  Text

\id story
\ref story.1
\ELANBegin 00:01:02.500
\ELANParticipant A
\tx "Kediler eve
\mb kedi -ler ev    -e
\ge cat  -PL  house -DAT
\ps n    -num n     -case

\tx geldi."
\mb gel  -di
\ge come -PST
\ps v    -tam

\ft The cats
came home.

\ref story.2
\tx Evet
\mb ***
\ge ***
\ps ***
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_record_is_one_sentence(newline):
    first, second = read(WRAPPED.replace("\n", newline))
    assert tagged([first, second]) == ['"/PUNCT Kediler/n eve/n geldi/v ./PUNCT "/PUNCT', "Evet/"]
    assert first.words[2].misc == {"Gloss": "house-DAT", "MSeg": "ev-e"}
    expected = {"sent_id": "story.1", "text_ft": "The cats came home.", "begin_ms": "62500"}
    assert (expected | {"speaker": "A", "newdoc id": "story"}).items() <= first.comments.items()


def test_with_no_reference_each_line_of_words_is_a_sentence():
    record = "\\t tren ka'n\n\\m t-r-en ka'n\n\\p INC-E3S-VT S\n\\g INC-E3S-do animal\n\n"
    assert tagged(read(2 * record)) == 2 * ["tren/VT ka'n/S"]


def test_unusual_markers_are_listed_and_then_named():
    text = WRAPPED
    for usual, own in {"ref": "nr", "tx": "or", "mb": "seg", "ge": "eng", "ps": "wk"}.items():
        text = text.replace(f"\\{usual} ", f"\\{own} ")
    with pytest.raises(XlingError, match=r"(?s)--columns.*\\wk: n -num n -case"):
        read(text)
    with pytest.raises(XlingError, match=r"no marker is called \\pos"):
        read(text, word="or", tag="pos")
    assert read(text, word="or", tag="\\wk", gloss="eng") == read(WRAPPED)


def test_text_with_no_tags_is_read_only_when_asked():
    text = "\\ref 1\n\\tx mi go\n\\ge 1SG go\n"
    with pytest.raises(XlingError, match="which marker holds the parts of speech"):
        read(text)
    (sentence,) = read(text, word="tx", tag="none")
    assert [word.misc["Gloss"] for word in sentence.words] == ["1SG", "go"]


def test_words_on_one_line_may_have_their_analysis_wrapped():
    text = "\\ref 1\n\\t mi lukim dok\n\\m mi luk -im\n\\p pro v -tr\n\n\\m dok\n\\p n\n"
    assert tagged(read(text)) == ["mi/pro lukim/v dok/n"]


def test_a_glued_tag_is_cut_by_the_tags_seen_elsewhere():
    text = "\\ref 1\n\\t a go\n\\m a go\n\\p pron v\n\\ref 2\n\\t a go\n\\m a go\n\\p pronv\n"
    assert tagged(read(text)) == 2 * ["a/pron go/v"]


def test_two_markers_of_tags_are_a_question():
    with pytest.raises(XlingError, match=r"(?s)parts of speech\?.*\\ps: v.*\\pos: VERB"):
        read("\\ref 1\n\\tx go\n\\ps v\n\\pos VERB\n")


def test_a_translation_may_open_its_record():
    sentences = read("\\f Go\n\\t go\n\\p v\n\n\\f Come\n\\t kam\n\\p v\n")
    assert [sentence.comments["text_f"] for sentence in sentences] == ["Go", "Come"]
