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
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_xling.learning import transfer
from spacy_xling.learning.configs import Recipe
from spacy_xling.text.text import Text
from spacy_xling.vectors import context

from . import peers
from .common import CONFIGS, TRAINING, blank, files, paths, publish, read

FOLDER = TRAINING / "speed"
XLING = ["-m", "spacy", "xling"]
PASSES = 5
GREEDY = "beam_search=1"
UDPIPE_SCRIPT = """
import sys
from ufal import udpipe
model = udpipe.Model.load(sys.argv[1])
pipeline = udpipe.Pipeline(model, "conllu", "none", sys.argv[2], "conllu")
with open(sys.argv[3], encoding="utf-8") as text, open(sys.argv[4], "w", encoding="utf-8") as out:
    lines = []
    for line in text:
        lines.append(line)
        if line == "\\n" and len(lines) > 20_000:
            out.write(pipeline.process("".join(lines)))
            lines = []
    out.write(pipeline.process("".join(lines)))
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


def rate(prepare: Callable[[Text], Any], run: Callable[[Any], Any], parts: list[Text]) -> int:
    """Words a second: the median of one pass over each part, after the first part as warm-up."""
    rates = []
    for part in parts:
        prepared = prepare(part)
        rates.append(len(part) / seconds(partial(run, prepared), 1))
    return int(np.median(rates[1:]))


def components(text: Text) -> Rows:
    """Our parser is adapted to the first part, and no system meets any other part twice."""
    parts = list(text.pieces(len(text) // (PASSES + 1) + 1))
    ours, theirs, on_openblas = spacy.blank("xx"), peers.source_spacy(), peers.source_spacy()
    parser = ours.add_pipe("xling_parser")
    parser.fit_vectors(peers.docs_of(parts[0], ours.vocab))
    parser.adapt(peers.docs_of(parts[0], ours.vocab))
    for node in on_openblas.get_pipe("parser").model.walk():
        node.ops = NumpyOps(use_blis=False)
    pipelines = {"spacy_xling": ours, "spaCy": theirs, "spaCy on OpenBLAS": on_openblas}
    rows = {name: _component(nlp, parts, text) for name, nlp in pipelines.items()}
    model = peers.source_udpipe()

    def parse(options: str, sentences: Any) -> None:
        drain(model.parse(sentence, options) for sentence in sentences)

    def sentences(part: Text) -> Any:
        return peers.udpipe_sentences(peers.to_conllu(part))

    for name, options in {"UDPipe, greedy": GREEDY, "UDPipe": ""}.items():
        rows[name] = {"Sentence Docs": rate(sentences, partial(parse, options), parts)}
    return rows


def _component(nlp: Any, parts: list[Text], text: Text) -> dict[str, int]:
    sentences = partial(peers.docs_of, vocab=nlp.vocab)

    def long_docs(part: Text) -> list[Doc]:
        return [Doc.from_docs(docs) for docs in spacy.util.minibatch(sentences(part), 200)]

    def run(docs: list[Doc]) -> None:
        drain(nlp.pipe(docs))

    row = {"Sentence Docs": rate(sentences, run, parts), "Long Docs": rate(long_docs, run, parts)}
    short = sentences(text.take(np.flatnonzero(text.lengths == 20)))
    return row | {"One sentence, µs": int(1e6 * seconds(lambda: nlp(short.pop()), len(short)))}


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
        "`parse`, 1M words": (3, *parse, million),
        "`parse --model`, 1M words": (3, *parse, million, "-m", model),
        "UDPipe, greedy, 1M words": (3, *peer, GREEDY, million, output),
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
    recipe = Recipe.load(CONFIGS / "base.cfg", {"training.words": 1_000_000})
    context.fit([trees])
    fitting = len(trees) / seconds(lambda: context.fit([trees.without_trees()]))
    ours = recipe.schedule.words / seconds(lambda: transfer.train(recipe, {"el": trees}), 1)
    nlp = peers.untrained_spacy(["POS"])
    examples = [peers.examples_of(trees, nlp.vocab)]
    theirs = 100_000 / seconds(lambda: peers.train_spacy(nlp, examples, np.inf, 100_000), 1)
    rates = {"Fitting vectors": fitting, "Training": ours, "Training spaCy's parser": theirs}
    return {name: {"Words/s": int(rate)} for name, rate in rates.items()}


def main() -> None:
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    FOLDER.mkdir(parents=True, exist_ok=True)
    listed = files("table1", "el")
    trees, conllu = read(listed), "".join(path.read_text("utf-8") for path in paths(listed))
    tables = {
        "The parser alone, words/s": components(blank(trees)),
        "Whole processes": commands(trees, conllu),
        "Learning": learning(trees),
        "Importing the plugin": plugin_cost(),
    }
    kernels = {pool.get("architecture") for pool in threadpool_info()}
    publish("speed", tables, f"\nOn {platform.machine()}, with the BLAS kernels {kernels}.\n")


if __name__ == "__main__":
    main()
