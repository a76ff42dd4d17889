import shutil

import pytest
import spacy
from helpers import demo_docs
from spacy.tokens import Doc
from spacy.training import Example

from spacy_xling.errors import XlingError


def test_spacy_can_train_the_tagger():
    nlp = spacy.blank("xx")
    design = {"width": 32, "rows": 1021, "encoder": [1], "by_sentence": True}
    model = {"@architectures": "spacy_xling.Tagger.v1", **design}
    nlp.add_pipe("morphologizer", config={"model": model})
    gold = demo_docs(nlp.vocab)[:20]
    examples = [Example(Doc(nlp.vocab, [token.text for token in doc]), doc) for doc in gold]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["pos_acc"] > 0.95


def test_partly_zeroed_weights_of_format_1_are_refused(format_1, tmp_path):
    path = shutil.copytree(format_1 / "pipeline", tmp_path / "copy") / "morphologizer/model"
    data = path.read_bytes()
    path.write_bytes(data[:100_000] + bytes(64) + data[100_064:])
    with pytest.raises(XlingError, match="damaged"):
        spacy.load(tmp_path / "copy")
