"""Pipelines built as the workflow `all` builds them, scored from the test file's running text."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from spacy_xling.building import folders, front
from spacy_xling.corpus.reader import Corpus
from spacy_xling.sources import assets

from .common import TRAINING, files, paths, publish

LANGUAGES = ("ga", "mt", "cy", "wo")
FOLDER = TRAINING / "raw-text"


def xling(*arguments: Any) -> str:
    command = [sys.executable, "-m", "spacy", "xling", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measure(name: str, lang: str, listed: list[assets.Asset]) -> dict[str, Any]:
    [test], folder = paths(files("target", lang, test=True)), FOLDER / name
    corpus, report = FOLDER / f"{name}.conllu", FOLDER / f"{name}.json"
    xling("convert", *paths(listed), "--exclude", test, "--output", corpus)
    start = time.perf_counter()
    xling("build", corpus, "--lang", lang, "--output", folder)
    seconds = time.perf_counter() - start

    def scores(*options: str) -> Any:
        xling("evaluate", test, "--model", folder, "--output", report, *options)
        return json.loads(report.read_bytes())

    raw, tagged = scores("--raw")["ud"], scores()["ud"]
    sentences = front.label_sentences(*folders.Material.read(Corpus([test])))
    return {
        "Training words": folders.facts_of(folder)["words"],
        "Build, s": seconds,
        "Wheel, MB": Path(xling("package", folder, FOLDER).strip()).stat().st_size / 1e6,
        "Tags on gold tokens": 100 * front.accuracy(folders.load(folder), sentences),
        **{key.capitalize(): raw[key] for key in ("tokens", "words", "sentences")},
        "UAS/LAS": [raw["uas"], raw["las"]],
        "From gold tokens, tags and features": [tagged["uas"], tagged["las"]],
    }


def main() -> None:
    rows = {lang: measure(lang, lang, files("target", lang, test=False)) for lang in LANGUAGES}
    rows["wo, from MasakhaPOS"] = measure("masakhapos", "wo", files("tagged", "wo"))
    publish("raw-text", {"From raw text, F1 as UD's scorer counts": rows})


if __name__ == "__main__":
    main()
