"""From raw text to every column: pipelines from `build` beside UDPipe 1, and their speed.

UDPipe's models and scores are kept, so a second run measures only our side. Name `accuracy` or
`speed` to run one half. Speed needs a quiet machine.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from threadpoolctl import threadpool_limits
from ufal import udpipe

from spacy_xling import storage
from spacy_xling.building import loading
from spacy_xling.corpus import scores, surface
from spacy_xling.corpus.chunks import block_of
from spacy_xling.corpus.formats import docbin
from spacy_xling.corpus.reader import Corpus
from spacy_xling.sources import assets

from . import peers
from .common import TRAINING, files, mean, paths, publish, stored
from .speed import GREEDY, XLING, drain, python, seconds

TARGETS = ("ga", "mt", "cy", "wo")
# These have many multiword tokens. The parser learned from their trees, so they get no LAS.
SOURCES = ("he", "fr", "pt", "cop")
COLUMNS = ("tokens", "sentences", "words", "upos", "xpos", "ufeats", "lemmas")
UDPIPE_TOKENIZER, UDPIPE_TAGGER = "epochs=35", "iterations=20"
FOLDER = TRAINING / "raw-text"
Rows = dict[str, dict[str, Any]]


def xling(*arguments: Any) -> str:
    return python(*XLING, *arguments).decode()


def data(lang: str, listed: Sequence[assets.Asset] = (), name: str = "") -> tuple[Path, Path]:
    """The text that both systems learn from, and the test file."""
    role = "target" if lang in TARGETS else "source"
    others = [a for a in files(role, lang, test=False) if lang in TARGETS or "dev" in a.name]
    [test], corpus = paths(files(role, lang, test=True)), FOLDER / f"{name or lang}.conllu"
    if not corpus.exists():
        xling("convert", *paths(listed or others), "--exclude", test, "--output", corpus)
    return corpus, test


def ours(lang: str, corpus: Path, test: Path) -> dict[str, Any]:
    folder, report = corpus.with_suffix(""), corpus.with_suffix(".json")
    took = seconds(lambda: xling("build", corpus, "--lang", lang, "--output", folder), 1)

    def evaluate(*options: str) -> Any:
        xling("evaluate", test, "--model", folder, "--output", report, *options)
        return json.loads(report.read_bytes())["ud"]

    wheel = Path(xling("package", folder, FOLDER / "wheels").strip())
    facts = {
        "Tagged words": loading.facts_of(folder)["words"],
        "Build, s": round(took),
        "Wheel, MB": wheel.stat().st_size / 1e6,
    }
    return {"facts": facts, "raw": evaluate("--raw"), "tagged": evaluate()}


def theirs(lang: str, corpus: Path, test: Path) -> dict[str, float]:
    conllu = corpus.read_text("utf-8")
    model = peers.train_udpipe(f"raw-{lang}", conllu, "none", UDPIPE_TOKENIZER, UDPIPE_TAGGER)
    gold = list(Corpus([test]))
    pipeline = udpipe.Pipeline(model, "tokenize", "", "none", "conllu")
    found = pipeline.process(" ".join(map(surface.running_text, gold)))
    return scores.compare(gold, [block_of(found.encode())]).summary()["ud"]


def accuracy() -> None:
    results, columns = {}, {}
    for lang in (*TARGETS, *SOURCES):
        peer = stored("raw-text", {lang: partial(theirs, lang, *data(lang))})[lang]
        results[lang] = ours(lang, *data(lang))
        columns[lang] = {key: [results[lang]["raw"][key], peer[key]] for key in COLUMNS}
    columns["Mean"] = {key: mean(row[key] for row in columns.values()) for key in COLUMNS}
    parsed = {lang: results[lang] for lang in TARGETS}
    parsed["wo, from MasakhaPOS"] = ours("wo", *data("wo", files("tagged", "wo"), "masakhapos"))
    trees: Rows = {
        name: {
            **result["facts"],
            "UAS/LAS from raw text": [result["raw"]["uas"], result["raw"]["las"]],
            "From gold words, tags and features": [result["tagged"][k] for k in ("uas", "las")],
        }
        for name, result in parsed.items()
    }
    publish("raw-text", {"UD's F1 from raw text: ours/UDPipe's": columns, "Trees": trees})


def brief_spacy(train: Path) -> Language:
    """spaCy's efficiency preset for every column. Its speed does not depend on long training."""
    path = TRAINING / "peers" / "spacy-el"
    if not path.exists():
        pipeline = ["tagger", "morphologizer", "trainable_lemmatizer", "parser"]
        config = init_config(lang="el", pipeline=pipeline)
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        docs = [doc for block in Corpus([train]) for doc in docbin.docs_of(block, nlp.vocab)]
        examples = [Example(Doc(nlp.vocab, [t.text for t in doc]), doc) for doc in docs]
        peers.train_spacy(nlp, [examples], float("inf"), 30_000)
        with storage.replacing(path) as scratch:
            nlp.to_disk(scratch)
    return spacy.load(path)


def speed() -> None:
    """All three learn from the Greek training file, and read the others in ten-sentence texts."""
    threadpool_limits(1)
    listed = files("table1", "el")
    [train] = paths(asset for asset in listed if "train" in asset.name)
    blocks = list(Corpus(paths(asset for asset in listed if "train" not in asset.name)))
    lines = [surface.join(found) for b in blocks for found in surface.tokens(b, split=False)]
    texts = [" ".join(lines[start : start + 10]) for start in range(0, len(lines), 10)]
    xling("build", train, "--lang", "el", "--output", FOLDER / "el")
    brief = "iterations=1", "epochs=2", "iterations=3"
    model = peers.train_udpipe("el", train.read_text("utf-8"), *brief)
    runs: dict[str, Callable[[Any], Iterable[Any]]] = {
        "spacy_xling": spacy.load(FOLDER / "el").pipe,
        "spaCy": brief_spacy(train).pipe,
        "UDPipe, greedy": partial(
            map, udpipe.Pipeline(model, "tokenize", "", GREEDY, "conllu").process
        ),
    }
    words, rows = sum(map(len, blocks)), {}
    for name, run in runs.items():
        drain(run(["Ένα κείμενο στο οποίο φορτώνονται όλα."]))
        rates = []
        for _ in range(2):
            start = time.process_time()
            drain(run(texts))
            rates.append(int(words / (time.process_time() - start)))
        rows[name] = dict(zip(("Unseen text", "The same again"), rates))
    publish("raw-speed", {"Raw text to every column, words/s": rows})


if __name__ == "__main__":
    for half in sys.argv[1:] or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[half]()
