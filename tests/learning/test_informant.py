"""The encoder's path, on a tiny model with random weights. One test uses the real model."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import DEMO_TEXT, DEMO_TREES, ROOT, assert_gradients, random_text, rows, text_of

from spacy_xling.corpus.reader import Corpus
from spacy_xling.learning import informant
from spacy_xling.nn.batch import Batch
from spacy_xling.tagger.universal import UniversalTagger
from spacy_xling.text.ud import UPOS
from spacy_xling.vectors import encoder, projection
from spacy_xling.vectors.traits import traits


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Makes a model that spells words by their letters, and has room for 40 pieces."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    letters = sorted(set(DEMO_TEXT.read_text("utf-8")) - {" ", "\n"})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]

    def make(seed):
        folder = tmp_path_factory.mktemp("encoder")
        vocab = {piece: number for number, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab, do_lower_case=False).save_pretrained(folder)
        sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
        config = transformers.BertConfig(
            vocab_size=len(vocab), num_hidden_layers=2, max_position_embeddings=42, **sizes
        )
        torch.manual_seed(seed)
        transformers.BertModel(config).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="module")
def teacher(tiny, xling, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teachers") / "tiny"
    settings = f"encoder.model={tiny(0)} encoder.layer=1 network.encoded=16 training.runs=2"
    options = [part for setting in settings.split() for part in ("--set", setting)]
    command = "train", DEMO_TREES, "--config", ROOT / "configs/encoder.cfg", "-o", folder, *options
    xling(*command)
    [stored] = folder.with_name("tiny-encoded").iterdir()
    encoded_at = stored.stat().st_mtime_ns
    xling(*command)
    assert stored.stat().st_mtime_ns == encoded_at
    return folder


@pytest.mark.encoder
def test_no_word_is_dropped_and_each_is_the_mean_of_its_pieces(tiny):
    import torch

    loaded = encoder.Encoder.load(tiny(0), 1)
    text = text_of("an/DET madra/NOUN", "\u200b/X 語/X " + "a" * 99 + "/X" + " mór/ADJ" * 200)
    found = loaded(text)
    assert found.shape == (205, 32) and np.isfinite(found).all() and found.any(axis=1).all()
    with torch.inference_mode():
        inputs = loaded.tokenizer("an madra", return_tensors="pt").to(loaded.model.device)
        [states] = loaded.model(**inputs).last_hidden_state.float().cpu().numpy()
    assert np.allclose(found[:2], [states[1:3].mean(axis=0), states[3:8].mean(axis=0)], atol=0.05)


@pytest.mark.encoder
def test_the_gate_chooses_the_teacher(teacher, xling, monkeypatch):
    default = xling("parse", DEMO_TEXT)
    monkeypatch.setattr(informant, "LEAST_GAIN", 1)
    assert xling("parse", DEMO_TEXT, "--teacher", teacher) == default
    monkeypatch.setattr(informant, "LEAST_GAIN", -1)
    monkeypatch.setattr(informant, "REMEMBERED", 50)
    informed = xling("parse", DEMO_TEXT, "--teacher", teacher, "--confidence", "--jobs", 2)
    assert len(rows(informed)) == len(rows(default))
    assert [row[6] for row in rows(informed)] != [row[6] for row in rows(default)]


@pytest.mark.encoder
def test_a_pipeline_built_with_an_encoder_needs_no_torch(teacher, xling, monkeypatch, tmp_path):
    monkeypatch.setattr(informant, "LEAST_GAIN", -1)
    xling("build", DEMO_TEXT, "--lang", "ga", "--teacher", teacher, "--output", tmp_path / "ga")
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None); import spacy; "
        f"assert spacy.load({str(tmp_path / 'ga')!r})('Tá sé fuar.').has_annotation('DEP')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.encoder
def test_a_language_that_the_encoder_does_not_know_gets_no_tags(teacher, xling, file, monkeypatch):
    plain = file("Chonaic mé an madra mór. Tá sé fuar.\n")
    monkeypatch.setattr(informant, "LEAST_CERTAINTY", 1.1)
    assert "Tagged text is needed" in xling(
        "parse", plain, "--raw", "--teacher", teacher, fails=True
    )
    monkeypatch.setattr(informant, "LEAST_CERTAINTY", 0)
    found = rows(xling("parse", plain, "--raw", "--teacher", teacher))
    assert len(found) == 10 and all(row[3] in UPOS and "Guessed=UPOS" in row[9] for row in found)


@pytest.mark.encoder
def test_other_weights_and_unsafe_files_are_refused(teacher, tiny, xling, tmp_path):
    def refusal(folder):
        return xling("parse", DEMO_TEXT, "--teacher", teacher, "--encoder-path", folder, fails=True)

    assert "does not hold the weights" in refusal(tiny(1))
    copy = shutil.copytree(tiny(0), tmp_path / "copy")
    assert rows(xling("parse", DEMO_TEXT, "--teacher", teacher, "--encoder-path", copy))
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    assert "safetensors" in refusal(copy)
    assert "holds no teacher" in xling("parse", DEMO_TEXT, "--teacher", copy, fails=True)


@pytest.mark.encoder
def test_with_no_network_and_no_copy_the_option_for_a_copy_is_named(xling, monkeypatch, tmp_path):
    pytest.importorskip("transformers")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "--encoder-path" in xling("parse", DEMO_TEXT, "--encoder", fails=True)


@pytest.mark.encoder
def test_the_real_encoder_tags_and_parses_plain_irish(xling, file):
    pytest.importorskip("transformers")
    gold = Corpus([DEMO_TEXT]).text()
    forms = gold.forms.tolist()
    plain = file("".join(" ".join(forms[start:end]) + "\n" for start, end in gold.bounds))
    found = rows(xling("parse", plain, "--raw", "--lines", "--encoder"))
    right = set(zip(forms, (UPOS[tag] for tag in gold.tags)))
    assert np.mean([(row[1], row[3]) in right for row in found]) > 0.7
    assert [row[6] for row in found[:4]] == list("0141")


def test_without_the_extra_its_install_line_is_printed(xling, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    assert 'pip install ".[encoder]"' in xling("parse", DEMO_TEXT, "--encoder", fails=True)


def test_the_projection_ignores_each_corpus_own_mean():
    random = np.random.default_rng(0)
    mixing = random.normal(size=(6, 6))
    corpora = [random.normal(size=(2000, 6)) @ mixing + random.normal(0, 9, 6) for _ in range(3)]
    matrix = projection.fit(corpora, 4)
    projected = np.vstack([projection.project(c, projection.middle(c), matrix) for c in corpora])
    covariance = np.cov(projected.T)
    assert np.allclose(covariance, np.diag(sorted(np.diag(covariance))[::-1]), atol=0.01)


def test_the_taggers_gradients_match_finite_differences():
    text, random = random_text(0, 4), np.random.default_rng(0)
    batch = Batch(
        random.normal(size=(len(text), 5)), np.arange(len(text)), traits(text), text.starts
    )
    model = UniversalTagger.untrained(5).network

    def learn():
        chances, backprop = model.begin_update(batch)
        backprop(chances - np.eye(len(UPOS))[0])

    assert_gradients(model, learn, lambda: -np.log(model.predict(batch)[:, 0]).sum())


def test_the_tagger_reads_the_encoder_and_knows_when_it_cannot():
    def encoded(seed, signal):
        text = random_text(seed, 300)
        rows = np.random.default_rng(seed).normal(signal * np.eye(len(UPOS))[text.tags], 0.2)
        return replace(text, encoded=rows.astype("f2"))

    tagger = UniversalTagger.train([encoded(0, 2), encoded(1, 0)], 150_000)
    tagger, known, unknown = UniversalTagger.unpack(tagger.pack()), encoded(2, 2), encoded(3, 0)
    assert (tagger.tags(known) == known.tags).mean() > 0.9
    certainties = [informant.certainty(tagger.chances(text)) for text in (known, unknown)]
    assert certainties[0] > informant.LEAST_CERTAINTY > certainties[1]
