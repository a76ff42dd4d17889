"""A made-up language with every column, and with multiword tokens of each kind."""

import pickle
import random
import shutil

import pytest
import spacy
from helpers import rows, tagged_doc, validate
from spacy.tokens import DocBin

from spacy_xling.errors import XlingError

SECRETS = ["Zzyxwell", "Qq.x-z", "wuvvo'", "plorbik", "yiffle", "XSECRET", "gnarp"]


def token(form, *words):
    return form, words


def word(form, lemma, tag, xpos, feats="_"):
    return token(form, (form, lemma, tag, xpos, feats))


def sentence(draw, stems):
    def noun():
        stem = draw.choice(stems)
        if draw.random() < 0.5:
            return word(stem, stem, "NOUN", "N", "Number=Sing")
        return word(stem + "es", stem, "NOUN", "NS", "Number=Plur|NumType=Sets")

    de, el = ("de", "de", "ADP", "P", "_"), ("el", "el", "DET", "D", "_")
    stem = draw.choice(stems)
    verb = stem + "aba", stem + "ar", "VERB", "V", "Tense=Past"
    pronoun = "lo", "él", "PRON", "O", "_"
    tokens = [word("El", "el", "DET", "D"), noun()]
    tokens.append(
        draw.choice(
            [word(*verb), token(verb[0] + "lo", verb, pronoun), word("fu", "ir", *verb[2:])]
        )
    )
    # After `mui`, `del` is an adjective.
    endings = (
        [token("del", de, el), noun()],
        [word("mui", "mui", "ADV", "R"), word("del", "del", "ADJ", "A")],
    )
    return [*tokens, *draw.choice(endings), word(".", ".", "PUNCT", "F")]


def conllu(tokens):
    lines, count = [], 0
    for form, words in tokens:
        if len(words) > 1:
            lines.append(f"{count + 1}-{count + len(words)}\t{form}" + "\t_" * 8)
        for cells in words:
            count += 1
            lines.append("\t".join([str(count), *cells, *"____"]))
    return "\n".join(lines) + "\n\n"


@pytest.fixture(scope="module")
def folder(xling, tmp_path_factory):
    draw, place = random.Random(0), tmp_path_factory.mktemp("front")
    stems = ["".join(draw.choices("bcgmnprt", k=2)) + draw.choice("iou") + "n" for _ in range(200)]
    sentences = [sentence(draw, stems) for _ in range(220)]
    once = [
        word("Zzyxwell", "gnarp", "PROPN", "XSECRET"),
        word("Qq.x-z", "Qq.x-z", "X", "N"),
        word("wuvvo'", "wuvvo'", "X", "N"),
        token("plorbik", ("yiffle", "yiffle", "X", "N", "_"), ("el", "el", "DET", "D", "_")),
    ]
    (place / "corpus.conllu").write_text("".join(map(conllu, [*sentences, once])), "utf-8")
    xling(
        "build", place / "corpus.conllu", "--lang", "zzz", "--no-adapt", "--output", place / "zzz"
    )
    return place / "zzz"


@pytest.fixture(scope="module")
def nlp(folder):
    return spacy.load(folder, config={"components.xling_parser.confidence": True})


def test_unseen_words_get_every_column_from_spacys_own_components(nlp):
    doc = nlp("El pipones  gatunaba mui del. El mutin fu mui del.")
    assert [t.lemma_ for t in doc[:4]] == ["el", "pipon", " ", "gatunar"]
    assert [t.tag_ for t in doc[:4]] == ["D", "NS", "_SP", "V"]
    assert [str(t.morph) for t in doc[1:4]] == ["NumType=Sets|Number=Plur", "", "Tense=Past"]
    assert doc[9].lemma_ == "ir" and len(list(doc.sents)) == 2
    assert nlp.get_pipe_meta("lemmatizer").factory == "trainable_lemmatizer"
    assert nlp("EL mutin fu")[0].lemma_ == "el"


def test_a_token_offers_its_words_and_takes_its_head_words_place(nlp):
    text = "El mutin gatunabalo  del pipon.\n\nEl mutin fu mui del. El mutin fu Del pipon."
    doc = nlp(text)
    assert doc.text == text
    several = [token._.words for token in doc if len(token._.words) > 1]
    assert several == [["gatunaba", "lo"], ["de", "el"], ["De", "el"]]
    verb = doc[2]
    assert (verb.pos_, verb.lemma_, verb.dep_) == ("VERB", "gatunar", "ROOT")
    assert [(w.pos_, w.lemma_, w.head) for w in verb._.words] == [
        ("VERB", "gatunar", verb),
        ("PRON", "él", verb),
    ]
    assert [w.dep_ for w in doc[4]._.words] == ["case", "det"] and doc[4].head == doc[5]
    assert doc[1]._.words == ["mutin"] and doc[1]._.words[0].head == verb
    assert all(token._.head_confidence > 0 for token in doc if not token.is_space)


def test_any_text_is_kept_and_each_sentence_is_one_tree(nlp):
    draw = random.Random(0)
    parts = ["del", "DEL", "gatunabalo", "mui", "İlo", ".", " ", " ", " ", "\n\n", '"']
    texts = ["".join(draw.choices(parts, k=draw.randrange(14))) for _ in range(200)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert all(sum(t.dep_ == "ROOT" for t in sentence) == 1 for sentence in doc.sents)
        assert all(t.head.sent == t.sent for t in doc)


def test_the_words_and_the_pipeline_survive_storing(nlp, folder):
    text = "El mutin fu del pipon."
    stored = DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    restored = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for found in (doc, restored(text), pickle.loads(pickle.dumps(nlp))(text)):
        assert [w.lemma_ for w in found[3]._.words] == ["de", "el"]


def test_a_tagged_doc_is_words_already(nlp):
    doc = nlp(tagged_doc(nlp.vocab, "fu/VERB del/NOUN pipon/NOUN"))
    assert doc[1]._.words == ["del"] and doc[1].pos_ == "NOUN"


def test_parse_writes_range_lines_and_features_in_uds_order(folder, xling, file, tmp_path):
    output = tmp_path / "out.conllu"
    xling("parse", file("El pipones gatunabalo."), "--raw", "--model", folder, "--output", output)
    validate(output)
    found = rows(output.read_text("utf-8"))
    assert [" ".join(row[:2]) for row in found[2:5]] == ["3-4 gatunabalo", "3 gatunaba", "4 lo"]
    assert [row[9] for row in found[2:5]] == ["SpaceAfter=No", "_", "_"]
    assert found[1][2:6] == ["pipon", "NOUN", "NS", "Number=Plur|NumType=Sets"]


def test_nothing_holds_what_the_corpus_has_once(folder):
    nlp = spacy.load(folder)
    edits = nlp.get_pipe("xling_splitter").expander.rewriter.edits
    held = repr([list(nlp.vocab.strings), nlp.tokenizer.to_bytes(), edits, nlp.meta]).lower()
    assert "de\\t" in held or "e\\tel" in held
    assert not [secret for secret in SECRETS if secret.lower() in held]


@pytest.mark.parametrize("name", ["tok2vec", "morphologizer", "lemmatizer", "xling_splitter"])
def test_a_partly_zeroed_model_is_refused_even_without_the_parser(folder, tmp_path, name):
    path = shutil.copytree(folder, tmp_path / "copy") / name / "model"
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 64] = bytes(64)
    path.write_bytes(data)
    with pytest.raises(XlingError, match="damaged"):
        spacy.load(tmp_path / "copy", exclude=["xling_parser"])
