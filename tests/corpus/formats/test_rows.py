import conllu
import pytest
from helpers import rows

from spacy_xling.errors import XlingError

UDPIPE = """\
"doc_id","sentence_id","token_id","token","lemma","upos","head_token_id","dep_rel","misc"
"d1",1,"1-2","migo",NA,NA,NA,NA,"SpaceAfter=No"
"d1",1,"1","mi","mi","PRON","2","nsubj",NA
"d1",1,"2","go",NA,"VERB","0","root",NA
"d1",1,"3",".",".","PUNCT","2","punct",NA
"d2",1,"1","NA","NA","NOUN","0","root",NA
"""


def test_headed_columns_are_kept(read):
    [sentence] = conllu.parse(
        read(
            "Word,Lemma,XPOS,UPOS,Features,Gloss,Translation\n"
            'Chonaic,feic,Vm,VERB,Tense=Past|Mood=Ind,see,"I saw,\nat last"\n'
            "mé,mé,Pp,PRON,,I,\n"
        )
    )
    assert sentence.metadata["translation"] == "I saw, at last"
    assert rows(sentence.serialize())[0] == [
        *("1", "Chonaic", "feic", "VERB", "Vm", "Mood=Ind|Tense=Past"),
        *("_", "_", "_", "Gloss=see"),
    ]


def test_columns_by_name_or_number_and_what_is_left_out(read, caplog):
    content = "Focal\tClib\tBrí\tNóta\nmadraí\tNOUN\tdog\tcheck\nmóra\tADJ\tbig\t\n"
    for columns in ("Focal,clib,gloss=Brí", "1, 2, gloss=3"):
        assert [row[9] for row in rows(read(content, columns=columns))] == [
            "Gloss=dog",
            "Gloss=big",
        ]
    assert "Left out: column 4 Nóta" in caplog.text


@pytest.mark.parametrize("columns", ["1", "1,2,3", "1,2,colour=3", "lemma=1,2", "1,2,gloss="])
def test_malformed_columns(read, columns):
    with pytest.raises(XlingError, match="--columns names the word's column"):
        read("a\tX\n", columns=columns)


def test_lemmas_and_features_need_no_heading(read):
    found = rows(read("Cats\tNOUN\tcat\tNumber=Plur\nsleep\tVERB\tsleep\t_\n"))
    assert (found[0][2], found[0][5]) == ("cat", "Number=Plur")


def test_a_data_frame(read):
    first, second = conllu.parse(read(UDPIPE))
    assert first.metadata == {"sent_id": "d1-1", "text": "migo."}
    assert [(word["id"], word["lemma"], word["head"]) for word in first[:3]] == [
        ((1, "-", 2), "_", None),
        (1, "mi", 2),
        (2, "_", 0),
    ]
    assert [(word["form"], word["lemma"]) for word in second] == [("NA", "NA")]


def test_na_may_be_a_tag_of_the_projects_own(read):
    assert rows(read("a,NA\nb,VAI\n", tag_map="NA NOUN\nVAI VERB"))[0][3:5] == ["NOUN", "NA"]


@pytest.mark.parametrize(
    "content",
    [
        "1,a,X\n2,b,X\n3,c,X\n1,d,X\n2,e,X\n",
        "1,a,X\n1,b,X\n1,c,X\n2,d,X\n2,e,X\n",
        "id,word,tag\n1.0,a,X\n2.0,b,X\n3.0,c,X\n1.0,d,X\n2.0,e,X\n",
        "sent,word,tag\n1,a,X\n,,\n1,b,X\n,c,X\n2,d,X\n,e,X\n",
        "word,tag\na,X\nb,X\nc,X\nword,tag\nd,X\ne,X\n",
        "tpi_token,tpi_upos\na,X\nb,X\nc,X\n,\nd,X\ne,X\n",
        "```\na\tX\nb X\nc\t\tX\n\nd\tX\ne\tX\n```\n",
    ],
)
def test_where_a_tables_sentences_end(forms, content):
    assert forms(content) == "a b c // d e"


def test_an_empty_node_is_no_word(forms):
    lines = [("1", "a"), ("2", "b"), ("2.1", "gone"), ("3", "c")]
    content = "".join(f"{number}\t{form}\t_\tX\t_\t_\t_\t_\t_\t_\n" for number, form in lines)
    assert forms(content, columns="2,4") == "a b c"


@pytest.mark.parametrize(
    ("delimiter", "line"),
    [
        (",", "an,DET,PRON"),
        (",", "dogs,dog,NOUN"),
        (",", '"two\nlines",X'),
        (" ", "an DET madra NOUN"),
        ("\t", "an,DET"),
        ("\t", "Exported on a Monday"),
    ],
)
def test_no_other_cell_is_glued_into_a_form(read, delimiter, line):
    with pytest.raises(XlingError, match="line 4: expected"):
        read(f"a{delimiter}X\n" * 3 + f"{line}\n" + f"b{delimiter}X\n" * 3)


def test_a_number_with_the_delimiter_and_words_without_tags(read):
    found = rows(read("Tá,\n3,5,NUM\nsé,PRON\nann\nmór,ADJ\n"))
    assert [row[1] + row[3] for row in found] == ["Tá_", "3,5NUM", "séPRON", "ann_", "mórADJ"]
