import pickle
import subprocess
import sys

import pytest
import spacy
from helpers import DEMO_TEXT, DEMO_TREES, ROOT, demo_docs, tagged_doc
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_xling.errors import XlingError

DOG = "Chonaic/VERB mé/PRON an/DET madra/NOUN mór/ADJ ./PUNCT"


def analyses(nlp, **options):
    docs = nlp.pipe(demo_docs(nlp.vocab), **options)
    return [[(t.head.i, t.dep_, t._.head_confidence) for t in doc] for doc in docs]


@pytest.fixture
def fitted():
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_parser", config={"confidence": True}).fit_vectors(
        iter(demo_docs(nlp.vocab))
    )
    return nlp


def test_it_parses_with_and_without_a_table(nlp, fitted):
    for pipeline in (nlp, fitted):
        doc = pipeline(tagged_doc(pipeline.vocab, DOG))
        assert [token.head.i for token in doc] == [0, 0, 3, 0, 3, 0]
        assert (doc[0].dep_, doc[2].dep_) == ("ROOT", "det")


def test_a_table_from_one_sentence_is_not_trusted(nlp, tmp_path):
    from_tags_alone = analyses(nlp)
    nlp.get_pipe("xling_parser").fit_vectors([tagged_doc(nlp.vocab, DOG)])
    nlp.to_disk(tmp_path)
    assert analyses(spacy.load(tmp_path)) == from_tags_alone
    nlp.get_pipe("xling_parser").fit_vectors(demo_docs(nlp.vocab))
    assert analyses(nlp) != from_tags_alone


def test_loading_a_table_is_the_same_as_fitting_it(fitted, xling, tmp_path):
    expected = analyses(fitted)
    xling("vectors", DEMO_TEXT, "--output", tmp_path / "ga.vectors")
    parser = fitted.replace_pipe("xling_parser", "xling_parser", config={"confidence": True})
    assert analyses(fitted) != expected
    parser.load_vectors(tmp_path / "ga.vectors")
    assert analyses(fitted) == expected
    xling("vectors", DEMO_TEXT, "--method", "skipgram", "--output", tmp_path / "other.vectors")
    with pytest.raises(XlingError, match="skipgram"):
        parser.load_vectors(tmp_path / "other.vectors")


def test_it_survives_storing_copying_and_initializing(fitted, tmp_path):
    unadapted = analyses(fitted)
    fitted.get_pipe("xling_parser").adapt(demo_docs(fitted.vocab))
    expected = analyses(fitted)
    assert expected != unadapted
    fitted.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(fitted.config).from_bytes(fitted.to_bytes())
    sourced = spacy.blank("en")
    sourced.add_pipe("xling_parser", source=spacy.load(tmp_path))
    fitted.initialize()
    for copy in (
        spacy.load(tmp_path),
        from_bytes,
        pickle.loads(pickle.dumps(fitted)),
        sourced,
        fitted,
    ):
        assert analyses(copy) == expected
    plain = spacy.load(tmp_path, config={"components.xling_parser.confidence": False})
    assert analyses(plain)[0][0][2] is None


def test_batching_changes_nothing(fitted):
    assert analyses(fitted, batch_size=1) == analyses(fitted, batch_size=7) == analyses(fitted)


def test_spawned_processes_need_no_import_and_keep_confidence(built, tmp_path):
    script = f"""
import multiprocessing, spacy, sys
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    spacy.blank("en")
    assert "numba" not in sys.modules
    nlp = spacy.load({str(built)!r}, config={{"components.xling_parser.confidence": True}})
    texts = ["Chonaic mé an madra mór.", "", "Tá sé fuar."] * 2
    one, two = (
        [(t.head.i, t.dep_, t._.head_confidence) for doc in docs for t in doc]
        for docs in (nlp.pipe(texts), nlp.pipe(texts, n_process=2, batch_size=2))
    )
    assert one == two and one[0][2] > 0
"""
    (tmp_path / "script.py").write_text(script, "utf-8")
    subprocess.run([sys.executable, tmp_path / "script.py"], check=True, timeout=200)


def test_confidence_survives_a_docbin(fitted):
    doc = fitted(tagged_doc(fitted.vocab, DOG))
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [copy] = DocBin().from_bytes(data).get_docs(fitted.vocab)
    assert 0 < copy[2]._.head_confidence == doc[2]._.head_confidence <= 1
    assert 0 < copy[2]._.arc_confidence == doc[2]._.arc_confidence <= 1


def test_given_boundaries_are_kept_and_missing_ones_found(nlp):
    starts = [index in (0, 2) for index in range(12)]
    for given, expected in ((None, [6, 6]), (starts, [2, 10]), ([True] + [False] * 11, [12])):
        doc = nlp(tagged_doc(nlp.vocab, f"{DOG} {DOG}", sent_starts=given))
        assert [len(sentence) for sentence in doc.sents] == expected
        assert sum(token.dep_ == "ROOT" for token in doc) == len(expected)


def test_empty_docs_and_whitespace(nlp):
    spaced = "\n/SPACE " + DOG.replace(" an", " \t/SPACE an") + " \n\n/SPACE " + DOG
    docs = [
        Doc(nlp.vocab),
        tagged_doc(nlp.vocab, spaced),
        Doc(nlp.vocab, [" ", "\n"]),
        Doc(nlp.vocab),
    ]
    _, doc, blank, _ = nlp.pipe(docs)
    plain = nlp(tagged_doc(nlp.vocab, f"{DOG} {DOG}"))
    assert [t.head.text for t in doc if not t.is_space] == [t.head.text for t in plain]
    assert [len(sentence) for sentence in doc.sents] == [9, 6]
    assert [token.dep_ for token in blank] == ["ROOT", "dep"]
    assert len(nlp("")) == 0


def test_a_doc_without_tags_is_told_how_to_get_them(nlp):
    with pytest.raises(ValueError, match=r"'Tá' has none. Set token.pos_"):
        nlp("Tá sé")


def test_docs_from_other_vocabs(nlp):
    docs = [tagged_doc(spacy.blank("xx").vocab, line) for line in (DOG, "an/DET cat/NOUN")]
    assert [doc[-2].dep_ for doc in nlp.get_pipe("xling_parser").pipe(docs)][1] == "det"


def test_keep_heads_completes_a_partial_tree():
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_parser", config={"keep_heads": True})
    heads, deps = [None, 3, 4, 3, None, None], [None, "nsubj:odd", "det", "ROOT", None, None]
    doc = nlp(tagged_doc(nlp.vocab, DOG, heads=heads, deps=deps))
    assert [(t.head.i, t.dep_) for t in doc[1:4]] == list(zip(heads, deps))[1:4]
    assert len(list(doc.sents)) == 1 and all(token.dep_ for token in doc)


def fix_root(doc):
    doc[4].dep_ = "ROOT"


def fix_head(doc):
    doc[2].head = doc[3]


def fix_first_word(doc):
    doc[5].head = doc[6]


@pytest.mark.parametrize(
    ("stop", "given", "fix"),
    [
        ("", 4, fix_root),
        ("", 4, fix_head),
        (" ./PUNCT", None, fix_head),
        (" ./PUNCT", 5, fix_first_word),
    ],
)
def test_keep_heads_keeps_sentences_apart(stop, given, fix):
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_parser", config={"keep_heads": True})
    line = f"Chonaic/VERB mé/PRON an/DET madra/NOUN{stop} Tá/VERB sé/PRON mór/ADJ{stop}"
    starts = given and [index in (0, given) for index in range(len(line.split()))]
    doc = tagged_doc(nlp.vocab, line, sent_starts=starts)
    fix(doc)
    assert [sentence[0].text for sentence in nlp(doc).sents] == ["Chonaic", "Tá"]


def test_update_learns_new_subtypes_with_one_optimizer(nlp):
    def example(label):
        deps = ["ROOT", "nsubj", "det", "obj", label, "punct"]
        gold = tagged_doc(nlp.vocab, DOG, heads=[0, 0, 3, 0, 3, 0], deps=deps)
        return Example(tagged_doc(nlp.vocab, DOG), gold)

    parser, optimizer = nlp.get_pipe("xling_parser"), nlp.create_optimizer()
    nlp.update([example("amod")], sgd=optimizer)
    assert [parser.add_label("obl:agent") for _ in range(2)] == [1, 0]
    for _ in range(30):
        nlp.update([example("amod:new")], sgd=optimizer)
    assert nlp(tagged_doc(nlp.vocab, DOG))[4].dep_ == "amod:new"


@pytest.mark.parametrize("from_scratch", [False, True])
def test_spacy_train(tmp_path, from_scratch, file):
    trees = file(DEMO_TREES.read_text("utf-8").replace("\tamod", "\tamod:new"))
    config = spacy.util.load_config(ROOT / "configs/spacy_train.cfg")
    if from_scratch:
        network = spacy.util.load_config(ROOT / "configs/base.cfg")["network"]
        config["components"]["xling_parser"]["model"] = {
            "@architectures": "spacy_xling.Parser.v1",
            **network,
        }
    config["training"].update(max_epochs=60, eval_frequency=29)
    config.to_disk(tmp_path / "config.cfg")
    train(
        tmp_path / "config.cfg",
        tmp_path,
        overrides={"paths.train": str(trees), "paths.dev": str(trees)},
    )
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.meta["performance"]["dep_las"] > 0.95
    assert nlp(tagged_doc(nlp.vocab, DOG))[4].dep_ == "amod:new"
