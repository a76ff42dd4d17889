"""Each interface beside the peers, on Greek, which guided no design choice.

Run it on a quiet machine. All systems get one thread.
"""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import threadpool_info, threadpool_limits
from ufal import udpipe

from spacy_xling.corpus import surface
from spacy_xling.corpus.reader import Corpus
from spacy_xling.learning import transfer
from spacy_xling.nn.trunk import BLOCK
from spacy_xling.text.text import Text
from spacy_xling.vectors import context

from . import peers
from .common import CONFIGS, TRAINING, blank, files, paths, publish, read

FOLDER = TRAINING / "speed"
XLING = ["-m", "spacy", "xling"]
GREEDY = "beam_search=1"
UDPIPE_SCRIPT = """
import sys
from ufal import udpipe
model = udpipe.Model.load(sys.argv[1])
pipeline = udpipe.Pipeline(model, "conllu", "none", sys.argv[2], "conllu")
with open(sys.argv[3], encoding="utf-8") as text, open(sys.argv[4], "w", encoding="utf-8") as out:
    out.write(pipeline.process(text.read()))
"""
# Linux counts a parent's memory in its child's peak, so a small parent stands between.
PEAK_SCRIPT = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
Rows = dict[str, dict[str, Any]]


def seconds(run: Callable[[], Any], repeats: int = 5) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def python(*arguments: Any) -> bytes:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def drain(items: Iterable[Any]) -> None:
    for _ in items:
        pass


def components(text: Text) -> Rows:
    ours, theirs, on_openblas = spacy.blank("xx"), peers.source_spacy(), peers.source_spacy()
    ours.add_pipe("xling_parser").fit_vectors(peers.docs_of(text, ours.vocab))
    for node in on_openblas.get_pipe("parser").model.walk():
        node.ops = NumpyOps(use_blis=False)
    rows: Rows = {}
    for name, nlp in {
        "spacy_xling": ours,
        "spaCy": theirs,
        "spaCy on OpenBLAS": on_openblas,
    }.items():

        def rate(group: int, nlp: Any = nlp) -> int:
            fresh = [peers.docs_of(text, nlp.vocab) for _ in range(5 if nlp is ours else 1)]
            if group > 1:
                fresh = [
                    [Doc.from_docs(d[i : i + group]) for i in range(0, len(d), group)]
                    for d in fresh
                ]
            return int(len(text) / seconds(lambda: drain(nlp.pipe(fresh.pop())), len(fresh)))

        short = peers.docs_of(text.take(np.flatnonzero(text.lengths == 20)), nlp.vocab)
        nlp(short.pop())
        one = seconds(lambda nlp=nlp, short=short: nlp(short.pop()), len(short))
        rows[name] = {
            "Sentence Docs": rate(1),
            "Long Docs": rate(200),
            "One sentence, µs": int(1e6 * one),
        }
    model = peers.source_udpipe()
    for name, options in {"UDPipe, greedy": GREEDY, "UDPipe": ""}.items():
        sentences = peers.udpipe_sentences(peers.to_conllu(text))
        run = lambda: drain(model.parse(s, options) for s in sentences)  # noqa: B023, E731
        rows[name] = {"Sentence Docs": int(len(text) / seconds(run, 5 if options else 1))}
    return rows


def commands(text: Text, conllu: str) -> Rows:
    def write(name: str, content: str) -> Path:
        (FOLDER / name).write_text(content, "utf-8")
        return FOLDER / name

    sentences = [sentence + "\n\n" for sentence in conllu.split("\n\n")[:-1]]

    def corpus(words: int) -> Path:
        count = words * len(sentences) // len(text)
        return write(
            f"{words}.conllu", "".join(sentences[i % len(sentences)] for i in range(count))
        )

    model, output, small = (
        FOLDER / "el",
        FOLDER / "out.conllu",
        write("ten.conllu", "".join(sentences[:10])),
    )
    million, ten_million = corpus(10**6), corpus(10**7)
    parse, peer = (
        [*XLING, "parse", "-o", output],
        ["-c", UDPIPE_SCRIPT, TRAINING / "peers/sources.udpipe"],
    )
    build = [*XLING, "build", "-l", "el", "--no-tagger", "-o", model]
    runs = {
        "`build --no-tagger`, 50,000 words": (3, *build, corpus(50_000)),
        "`import spacy`": (5, "-c", "import spacy"),
        "`parse`, ten sentences": (5, *parse, small),
        "`parse`, 1M words": (1, *parse, million),
        "`parse --model`, 1M words": (3, *parse, million, "-m", model),
        "UDPipe, greedy, 1M words": (3, *peer, GREEDY, million, output),
        "UDPipe, 1M words": (1, *peer, "", million, output),
        "`parse --model`, 10M words": (1, *parse, ten_million, "-m", model),
        "The same with `--jobs 2`": (1, *parse, ten_million, "-m", model, "--jobs", 2),
    }
    rows: Rows = {}
    for name, (repeats, *arguments) in runs.items():
        peaks: list[bytes] = []
        took = seconds(lambda: peaks.append(python("-c", PEAK_SCRIPT, *arguments)), repeats)  # noqa: B023
        rows[name] = {"Seconds": f"{took:.2f}", "Peak MB": int(peaks[0]) // 1024}
    return rows


def plugin_cost() -> Rows:
    """What our entry points add to the start of any spaCy program or command."""
    script = (
        "import spacy, time; t = time.perf_counter(); import {}; print(time.perf_counter() - t)"
    )
    modules = {
        "`spacy.blank`": "spacy_xling.pipeline.registry",
        "`spacy --help`": "spacy_xling.cli",
    }
    return {
        name: {
            "ms": 1000
            * float(np.median([float(python("-c", script.format(module))) for _ in range(5)]))
        }
        for name, module in modules.items()
    }


def learning(trees: Text) -> Rows:
    recipe = transfer.Recipe.load(CONFIGS / "base.cfg", {"training.words": 1_000_000})
    context.fit([trees])
    fitting = len(trees) / seconds(lambda: context.fit([trees.without_trees()]))
    ours = recipe.schedule.words / seconds(lambda: transfer.train(recipe, {"el": trees}), 1)
    nlp = peers.untrained_spacy(["POS"])
    examples = [peers.examples_of(trees, nlp.vocab)]
    theirs = 100_000 / seconds(lambda: peers.train_spacy(nlp, examples, np.inf, 100_000), 1)
    rates = {"Fitting vectors": fitting, "Training": ours, "Training spaCy's parser": theirs}
    return {name: {"Words/s": int(rate)} for name, rate in rates.items()}


def raw_text(trees: Text, listed: Any) -> Rows:
    """All three learn from the training file, briefly for the peers, and read the rest."""
    [train], others = (
        paths(a for a in listed if ("train" in a.name) == wanted) for wanted in (True, False)
    )
    lines = [surface.join(found) for block in Corpus(others) for found in surface.tokens(block)]
    texts = [" ".join(lines[i : i + 10]) for i in range(0, len(lines), 10)]
    python(*XLING, "build", train, "-l", "el", "-o", FOLDER / "el-raw")
    theirs = spacy.util.load_model_from_config(
        init_config(lang="el", pipeline=["morphologizer", "parser"]), auto_fill=True
    )
    peers.train_spacy(theirs, [peers.examples_of(trees.spread(1000), theirs.vocab)], np.inf, 30_000)
    tagger = "iterations=3;use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0"
    model = peers.train_udpipe("el", train.read_text("utf-8"), "iterations=1", "epochs=2", tagger)
    pipeline = udpipe.Pipeline(model, "tokenize", "", GREEDY, "conllu")
    runs = {
        "spacy_xling": spacy.load(FOLDER / "el-raw").pipe,
        "spaCy": theirs.pipe,
        "UDPipe, greedy": partial(map, pipeline.process),
    }
    words, rows = len(Corpus(others).text()), {}
    for name, run in runs.items():
        drain(run(texts[:2]))
        first, again = (seconds(lambda run=run: drain(run(texts)), n) for n in (1, 3))
        rows[name] = {"Unseen text": int(words / first), "The same again": int(words / again)}
    return rows


def products() -> Rows:
    def rate(rows: int, inner: int, columns: int) -> float:
        a, b = np.ones((rows, inner), "f4"), np.ones((inner, columns), "f4")
        return 2e-9 * rows * inner * columns / seconds(lambda: a @ b, 9 if rows > BLOCK else 999)

    shapes = {"Window": (BLOCK, 96, 288), "Scan": (BLOCK, 96, 192), "Projection": (BLOCK, 96, 512)}
    shapes["Peak, on large squares"] = (2048, 2048, 2048)
    return {name: {"GFLOP/s": int(rate(*shape))} for name, shape in shapes.items()}


def main() -> None:
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    FOLDER.mkdir(parents=True, exist_ok=True)
    listed = files("table1", "el")
    trees, conllu = read(listed), "".join(path.read_text("utf-8") for path in paths(listed))
    tables = {
        "The parser alone, words/s": components(blank(trees)),
        "Whole processes": commands(trees, conllu),
        "Raw text to trees, words/s": raw_text(trees, listed),
        "Learning": learning(trees),
        "Importing the plugin": plugin_cost(),
        "Matrix products": products(),
    }
    kernels = {pool.get("architecture") for pool in threadpool_info()}
    publish("speed", tables, f"\nOn {platform.machine()}, with the BLAS kernels {kernels}.\n")


if __name__ == "__main__":
    main()
