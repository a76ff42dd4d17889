import itertools

import pytest
from helpers import rows

from spacy_xling.corpus.reading import Reading
from spacy_xling.corpus.tagset import TagMap
from spacy_xling.errors import XlingError

MAP = """\
# A comment.
n*	NOUN
n.pr*	PROPN
n.pron	PRON	# not a name
*.erg	NOUN	Case=Erg|Number=Sing
v	VERB	Tense=Past
form=Ye	AUX
form=*ly	ADV
odd	?
\\*	SYM
"""


def tags_of(read, line, tag_map=MAP):
    return [row[3] for row in rows(read(line, tag_map=tag_map))]


def starter(read, content, **options):
    with pytest.raises(XlingError, match="starter map") as caught:
        read(content, **options)
    return str(caught.value).partition("\n\n")[2]


def test_a_form_then_an_exact_tag_then_the_longest_wildcard(read):
    line = "ye/v go/v a/n.pron b/n.prop c/N.PL d/NUM oddly/n e/*"
    assert tags_of(read, line) == ["AUX", "VERB", "PRON", "PROPN", "NOUN", "NUM", "ADV", "SYM"]


def test_features_are_added_and_given_ones_win(read):
    found = rows(read("word,tag,feats\na,x.erg,Number=Plur\nYE,v,\n", tag_map=MAP))
    assert [row[3:6] for row in found] == [
        ["NOUN", "x.erg", "Case=Erg|Number=Plur"],
        ["AUX", "v", "Tense=Past"],
    ]


def test_an_open_tag_is_no_tag(read, file, caplog):
    assert rows(read("a/odd b/v", tag_map=MAP))[0][3:5] == ["_", "odd"]
    assert "counts as having none (1 in all)" in caplog.text
    with pytest.raises(XlingError, match="line 1: the word has no tag"):
        Reading(file(MAP, "tags.map")).corpus([file("a/odd b/v")]).text()


def test_corrected_trees_keep_their_universal_tags(read, file):
    trees = file(read("ye/VERB go/VERB"), "trees.conllu")
    reading = Reading(file(MAP, "tags.map"))
    assert [rows(block.to_conllu().decode())[0][3] for block in reading.corpus([trees])] == ["AUX"]
    assert [block.to_conllu() for block in reading.side_corpus(trees)] == [trees.read_bytes()]


def test_a_map_overrules_an_analysers_standard_tag(read):
    assert tags_of(read, "^is/be<vblex>$ ^./.<sent>$", "vblex AUX") == ["AUX", "PUNCT"]


@pytest.mark.parametrize(
    "content",
    [
        "Intransitive verb\tVERB\tVoice=Act|Mood=Ind,Sub\t# as in go\n",
        'sep=,\nMy map\ntag,upos,feats,note\nIntransitive verb,verb,"Voice=Act|Mood=Ind,Sub",ok\n',
        '"Intransitive verb" VERB Voice=Act Mood=Ind,Sub\n',
        "\ufeffIntransitive verb;VERB;Voice = Act | Mood = Ind,Sub;checked\r\n;;\r\n",
    ],
)
def test_a_map_however_saved(file, content):
    assert TagMap.load(file(content)).tags == {
        "Intransitive verb": ("VERB", "Mood=Ind,Sub|Voice=Act")
    }


@pytest.mark.parametrize(
    ("line", "problem"),
    [("n NUON", "expected a tag"), ("n NOUN case=erg", "expected features"), ("v AUX", "already")],
)
def test_a_faulty_line_is_located(file, line, problem):
    with pytest.raises(XlingError, match=f"line 2: .*{problem}"):
        TagMap.load(file(f"v VERB\n{line}\n"))


def test_tags_that_differ_by_case_stay_apart(file):
    tags = TagMap.load(file('tag;upos\nAb;NOUN\nAB;VERB\n";";.\n', "tags.csv"))
    found = [tags.of_tag(tag) for tag in ("Ab", "AB", "ab", ";")]
    assert [target and target.upos for target in found] == ["NOUN", "VERB", None, "PUNCT"]


def test_the_starter_map_is_filled_in_and_works_as_it_is(read):
    meanings = {
        **{
            "vt": "VERB",
            "post": "ADP",
            "Sustantivo": "NOUN",
            "NNS": "NOUN",
            "VBZ": "VERB",
            "zz": "_",
        },
        **{"pron.nom": "PRON", "n.prop": "PROPN", "NEG-VT": "VERB", "***": "_", "#": "_"},
    }
    lines = [f"w\t{tag}\n" * (20 - rank) for rank, tag in enumerate(meanings)]
    content = "".join(lines[::-1]) + '"\t"\n'
    text = starter(read, content)
    assert text.startswith("vt\tVERB\t# 20 times, as in w; first at ")
    assert "\nzz\t?\t" in text
    found = {row[4]: row[3] for row in rows(read(content, tag_map=text))}
    assert found == meanings | {'"': "PUNCT"}


def test_long_tails_share_wildcards_that_give_the_same_tags(read):
    stems = {"VT": "VERB", "VI": "VERB", "S": "NOUN", "SREL": "_"}
    parts = itertools.product(
        ["", "INC-", "COM-"], ["", "E1S-", "E3S-"], stems, ["", "-PL", "-ENF"]
    )
    meanings = {"".join(tag): stems[tag[2]] for tag in parts}
    meanings |= {f"{tag}-VT": "VERB" for tag in ("ART", "NEG")} | {"ART-PL": "DET"}
    content = "".join(f"w\t{tag}\n" for tag in meanings)
    text = starter(read, content)
    assert "\n*-VT-*\tVERB\t" in text and len(text.splitlines()) < len(meanings) / 2
    assert {row[4]: row[3] for row in rows(read(content, tag_map=text))} == meanings


def test_positional_tags(read):
    line = "a/Ncsmn b/Sp c/Pp3sm d/V-s e/Cs"
    assert tags_of(read, line, starter(read, line)) == ["NOUN", "ADP", "PRON", "VERB", "SCONJ"]


def test_unknown_tags_are_listed_from_the_whole_corpus(read):
    text = starter(read, "cat\tnn\ndog\tnn\n\n" * 7_000 + "runs\tVB\n")
    assert [line[:22] for line in text.split("\n")] == [
        "nn\tNOUN\t# 14000 times,",
        "VB\tVERB\t# 1 times, as ",
    ]


def test_a_tagset_with_no_auxiliaries_is_told_with_candidates(read, caplog):
    content = "Tá/VERB sé/PRON\n" * 15 + "rith/VERB sé/PRON\n" * 10
    read(content, tag_map="form=tá AUX")
    assert "No word is tagged AUX" not in caplog.text
    read(content)
    assert "The commonest verbs are: tá, rith." in caplog.text
