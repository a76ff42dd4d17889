import random

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES, tagged_doc, validate
from spacy.cli import evaluate, info
from spacy.matcher import DependencyMatcher
from spacy.training import Example


@pytest.fixture(scope="module")
def irish(built):
    return spacy.load(built)


def test_raw_text_to_trees(irish):
    doc = irish("Chonaic mé an madra mór. D’fhág sé an teach")
    assert [token.text for token in list(doc.sents)[1]] == ["D’", "fhág", "sé", "an", "teach"]
    assert [chunk.text for chunk in doc.noun_chunks] == ["mé", "an madra mór", "sé", "an teach"]
    assert "<svg" in spacy.displacy.render(doc, jupyter=False)
    matcher = DependencyMatcher(irish.vocab)
    noun = {"RIGHT_ID": "noun", "RIGHT_ATTRS": {"ORTH": "madra"}}
    adjective = {"LEFT_ID": "noun", "REL_OP": ">", "RIGHT_ID": "a", "RIGHT_ATTRS": {"DEP": "amod"}}
    matcher.add("modified", [[noun, adjective]])
    assert [tokens for _, tokens in matcher(doc)] == [[3, 4]]


def test_a_blank_line_ends_a_sentence(irish):
    doc = irish("An madra mór\r\n \r\nChonaic mé\nan cat. Tá")
    assert [s.text.split() for s in doc.sents] == [
        ["An", "madra", "mór"],
        ["Chonaic", "mé", "an", "cat."],
        ["Tá"],
    ]


def test_any_text_is_kept_and_parsed(irish):
    draw = random.Random(0)
    for _ in range(200):
        text = "".join(
            draw.choices(["d'", "an", " ", "\n", ".", "’", "-", "\u2028", "é", '"'], k=9)
        )
        doc = irish(text)
        assert doc.text == text
        assert all(sum(token.dep_ == "ROOT" for token in sentence) == 1 for sentence in doc.sents)


def test_the_users_tags_are_kept(irish):
    assert [t.pos_ for t in irish(tagged_doc(irish.vocab, "an/VERB madra/ADV"))] == ["VERB", "ADV"]


def test_spacys_own_commands(built, xling, tmp_path):
    xling("convert", DEMO_TREES, "--output", tmp_path / "gold.spacy")
    scores = evaluate(str(built), tmp_path / "gold.spacy")
    assert scores["dep_las"] > 0.7 and scores["pos_acc"] > 0.9
    assert info(str(built))["name"] == "xling_ga"


def test_raw_commands(built, xling, file, tmp_path):
    path = file("Chonaic mé\nan madra  mór.\n\nTá sé fuar")
    xling("parse", path, "--raw", "--model", built, "--output", tmp_path / "out.conllu")
    validate(tmp_path / "out.conllu")
    assert "# text = Chonaic mé an madra mór.\n" in (tmp_path / "out.conllu").read_text("utf-8")
    assert "Tokens     100.00" in xling("evaluate", DEMO_TREES, "--raw", "--model", built)


def test_a_language_that_spacy_lacks_learns_clitics_and_sentences(xling, file, tmp_path):
    lines = [
        "Qara/VERB il-/DET ktieb/NOUN ta'/ADP Dr./NOUN Borg/PROPN ./PUNCT",
        "Aeth/VERB i/ADP 'r/DET ysgol/NOUN pen-y-bont/PROPN !/PUNCT",
    ]
    xling("build", file("\n".join(lines * 110)), "--lang", "mt", "--output", tmp_path / "mt")
    nlp = spacy.load(tmp_path / "mt")
    assert "senter" in nlp.pipe_names
    doc = nlp("Qara Il-qattus ta’ Dr. Borg. Aeth o’r ysgol pen-y-bont!")
    expected = ["Qara Il- qattus ta’ Dr. Borg .", "Aeth o ’r ysgol pen-y-bont !"]
    assert [" ".join(token.text for token in sentence) for sentence in doc.sents] == expected


def test_a_script_without_spaces_must_come_segmented(xling, file, tmp_path):
    xling(
        "build", file("猫/NOUN 走る/VERB 。/PUNCT\n"), "--lang", "ja", "--output", tmp_path / "ja"
    )
    assert "must come segmented" in (tmp_path / "ja/README.md").read_text("utf-8")
    assert len(spacy.load(tmp_path / "ja")("猫 走る")) == 2


def test_spacys_training_leaves_the_tagger_as_it_is(built):
    nlp = spacy.load(built)
    before = nlp.get_pipe("morphologizer").model.to_bytes()
    gold = nlp("Chonaic mé an madra")
    example = Example(nlp.make_doc(gold.text), gold)
    assert "xling_parser" in nlp.update([example], sgd=nlp.resume_training())
    assert nlp.get_pipe("morphologizer").model.to_bytes() == before


def test_the_tagger_asks_for_its_tok2vec(built):
    with pytest.raises(Exception, match="tok2vec"):
        spacy.load(built, disable=["tok2vec"])("Chonaic mé an madra")


def test_a_corpus_without_lemmas_or_xpos_gets_no_components_for_them(irish):
    assert "/NOUN" in DEMO_TEXT.read_text("utf-8")
    assert not {"tagger", "lemmatizer", "xling_splitter"} & set(irish.pipe_names)
