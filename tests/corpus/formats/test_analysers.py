"""Apertium and CG-3."""

import pytest
from fieldwork import conllu, read, tagged

from spacy_xling.corpus.abbreviations import feats_cell, table
from spacy_xling.corpus.analyses import analysed
from spacy_xling.errors import XlingError
from spacy_xling.text.ud import UPOS


@pytest.mark.parametrize(
    ("tags", "upos", "xpos", "feats"),
    [
        ("n f pl dat", "NOUN", "n", "Case=Dat|Gender=Fem|Number=Plur"),
        ("det ind", "DET", "det", "Definite=Ind"),
        ("prn ind", "PRON", "prn", "PronType=Ind"),
        ("n acr", "NOUN", "n", "Abbr=Yes"),
        ("gen", "PART", "gen", "Case=Gen"),
        ("Sem/Plc N Prop Ine", "PROPN", "N", "Case=Ine"),
        ("V TV Der/NomAct N Ess", "NOUN", "N", "Case=Ess"),
        ("V Ind Prt @+FAUXV", "AUX", "V", "Mood=Ind|Tense=Past|VerbForm=Fin"),
        ("NOUN Case=Erg", "NOUN", "", "Case=Erg"),
        ("subst ent", "subst", "", "_"),
        ("? @X", "", "", ""),
    ],
)
def test_standard_tags_need_no_map(tags, upos, xpos, feats):
    word = analysed(1, "x", "x", tags.split())
    assert (word.tag, word.xpos, word.feats) == (upos, xpos, feats)


@pytest.mark.parametrize("name", ["analysers", "leipzig"])
def test_the_tables_hold_only_uds_names(name):
    for meaning in map(dict, table(name).values()):
        assert meaning.pop("upos", "X") in UPOS and meaning.pop("alone", "X") in UPOS
        assert feats_cell(meaning).count("=") == len(meaning)


def test_apertium_sentences_end_at_sent_alone(caplog):
    stream = (
        '[<p a="^x$">\n]"^Go/go<vblex><imp>/go<n><sg>$\n\n^Xy/*Xy$^?/?<sent>$^!/!<sent>$"'
        " ^\\$/\\$<mon>$^\\//\\/<sym>$ ^took out/take<vblex><past># out$[][\n]"
    )
    first, second = read(stream)
    assert tagged([first]) == ['"/PUNCT Go/VERB Xy/ ?/PUNCT !/PUNCT "/PUNCT']
    assert [(w.form, w.lemma) for w in second.words] == [
        ("$", "$"),
        ("/", "/"),
        ("took out", "take out"),
    ]
    assert '# text = "Go Xy?!"' in conllu(first)
    assert "the first is taken (1 in all)" in caplog.text


def test_apertium_joined_units_are_multiword_tokens():
    stream = "^del/de<pr>+el<det>$ ^a el/a<pr>+el<det>$ ^C++/C++<np>$ ^ab/a<n><cmp>+b<n>$"
    (sentence,) = read(stream)
    assert tagged([sentence]) == ["de/ADP el/DET a/ADP el/DET C++/PROPN ab/NOUN"]
    assert "\n1-2\tdel\t" in conllu(sentence) and "3-4" not in conllu(sentence)


def test_apertium_may_have_no_surface_forms_and_no_sent():
    assert tagged(read("^dog<n><pl>$ ^*xy$\n^go<vblex>$\n")) == ["dog/NOUN xy/", "go/VERB"]


def test_an_apertium_unit_that_is_cut_short_is_refused():
    with pytest.raises(XlingError, match=r"line 2: .*no \$"):
        read("^a/a<n>$ ^b/b<n>$ ^c/c<n>$\n^d/d<n\n")


CG = """# text = Del "x".
# text[en] = Of the x.
"<Del>"
\t"el" det def <W:0.0> SELECT:12 @det #2->4
\t\t"de" pr @case #1→4
\t"del" n
\t\t"other" n
;\t"removed" vblex
:
"<">"
\t"\"" quot #3->3
"<x>"
\t"x" n @root #4->0
"<">"
\t"\"" quot
"<.>"

"<New York>"
\t"New York" N Prop @SUBJ>
"<del>"
\t"el" det
\t\t"de" pr
"""


@pytest.mark.parametrize("indent", ["\t", "    "])
def test_cg3(indent, caplog):
    first, second = read(CG.replace("\t", indent))
    assert tagged([first]) == ['de/ADP el/DET "/PUNCT x/NOUN "/PUNCT ./']
    assert tagged([second]) == ["New York/PROPN de/ADP el/DET"]
    words = [*first.words[0].parts, *first.words[1:4]]
    assert [w.head + w.deprel for w in words] == ["4case", "4det", "", "0root", ""]
    assert '# text = Del "x".\n# text_en = Of the x.\n1-2\tDel' in conllu(first)
    assert "the first is taken (1 in all)" in caplog.text


@pytest.mark.parametrize("gap", ["", "\n"])
def test_cg3_with_no_blank_lines_between_sentences_alone_ends_them_at_marks(gap):
    stream = f'"<go>"\n\t"go" V\n{gap}"<.>"\n\t"." CLB\n{gap}'
    assert tagged(read(2 * stream)) == 2 * ["go/VERB ./PUNCT"]
