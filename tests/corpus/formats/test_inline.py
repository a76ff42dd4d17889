import pytest
from helpers import rows

from spacy_xling.errors import XlingError

MORE = "\nTá/VERB sé/PRON mór/ADJ ./PUNCT\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("an/DET\xa0madra/NOUN mór/ADJ./PUNCT", ["an", "madra", "mór", "."]),
        ("haus/NOUN|sik/ADJ a/ADP+n/DET", ["haus", "sik", "a", "n"]),
        ("10\xa0000/NUM km/h/NOUN OS/X/PROPN", ["10\xa0000", "km/h", "OS/X"]),
        ("a/X <unk>/X </SYM a/X >/SYM", ["a", "<unk>", "<", "a", ">"]),
    ],
)
def test_a_tag_never_stays_in_a_form_and_a_form_is_never_cut(read, line, words):
    assert [row[1] for row in rows(read(line + MORE))][:-4] == words


@pytest.mark.parametrize(
    "line", ["an/DETmadra/NOUN", "an/DET/PRON", "an/DET,agus/CCONJ", "an_DET", "an /DET", "an/ DET"]
)
def test_what_has_no_single_repair_is_located(read, line):
    with pytest.raises(XlingError, match="line 1: expected word/TAG"):
        read(line + MORE)


@pytest.mark.parametrize("token", ["{0}|{1}|{2}", "{0}/{2}/{1}"])
def test_a_lemma_beside_the_tag(read, token):
    words = [("Chonaic", "feic", "VERB"), ("mé", "mé", "PRON"), ("cat", "cat", "NOUN")]
    found = rows(read(" ".join(token.format(*word) for word in words)))
    assert [tuple(row[1:4]) for row in found] == words


def test_tags_that_hold_the_separator(read):
    line = "ghar_N_NN me_PSP hai_V_VM_VF ._RD_PUNC New_York_N_NNP"
    assert [(row[1], row[4]) for row in rows(read(line, tag_map="* X"))] == [
        *(("ghar", "N_NN"), ("me", "PSP"), ("hai", "V_VM_VF")),
        *((".", "RD_PUNC"), ("New_York", "N_NNP")),
    ]


def test_words_without_tags(read):
    found = rows(read("mi_PRON lukim_VERB dok_ nau ._PUNCT\n" + "yu go nau\n" * 3))
    assert [row[1] + row[3] for row in found[1:6]] == ["lukimVERB", "dok_", "nau_", ".PUNCT", "yu_"]
