"""Data, stored results and tables, for all the benchmarks."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from spacy_xling import storage
from spacy_xling.corpus.reader import Corpus
from spacy_xling.corpus.scores import Comparison
from spacy_xling.sources import assets
from spacy_xling.text.text import Text

DOWNLOADS, METRICS, TRAINING = Path("assets/downloads"), Path("metrics"), Path("training")
CONFIGS = Path(__file__).parents[1] / "configs"
Score = Sequence[float]  # UAS and LAS.


def paths(listed: Iterable[assets.Asset]) -> list[Path]:
    return [asset.fetch(DOWNLOADS / asset.role / asset.treebank) for asset in listed]


def read(listed: Iterable[assets.Asset]) -> Text:
    return Corpus(paths(listed)).trees()


def files(role: str, lang: str, test: bool | None = None) -> list[assets.Asset]:
    """A language's files: all of them, its test file, or the others."""
    return [a for a in assets.listed(role) if a.lang == lang and test in (None, a.is_test)]


def languages(role: str) -> list[str]:
    return sorted({asset.lang for asset in assets.listed(role)})


@cache
def sources() -> dict[str, Text]:
    listed = assets.listed("source")
    names = sorted({asset.treebank for asset in listed})
    return {name: read(a for a in listed if a.treebank == name) for name in names}


@cache
def targets() -> dict[str, Text]:
    return {lang: read(files("target", lang, test=True)) for lang in languages("target")}


@cache
def spare(lang: str) -> Text:
    """A target's release 2.15 trees outside its test file, without their features."""
    trees = read(a for a in files("target", lang, test=False) if "/r2.15/" in a.path)
    return trees.without(set(targets()[lang].fingerprints())).without_feats()


def blank(gold: Text) -> Text:
    """Forms and tags alone."""
    return gold.cleared("heads", "deprels", "feats", "lemmas", "xpos", "glosses")


def score(gold: Text, parsed: Text) -> Score:
    comparison = Comparison.of(gold, parsed)
    return comparison.uas, comparison.las


def mean(scores: Iterable[Any]) -> Any:
    return np.mean(list(scores), axis=0).tolist()


def stored(folder: str, jobs: Mapping[str, Callable[[], Any]]) -> dict[str, Any]:
    """Each job's result. Finished ones are kept on disk, so an interrupted run goes on."""
    places = {name: METRICS / folder / f"{name}.json" for name in jobs}
    missing = [name for name in jobs if not places[name].exists()]
    with ProcessPoolExecutor(2) as executor:
        list(executor.map(_store, map(places.get, missing), map(jobs.get, missing)))
    return {name: json.loads(place.read_bytes()) for name, place in places.items()}


def _store(place: Any, job: Any) -> None:
    storage.write_bytes(place, json.dumps(job()).encode())
    print("Finished", place, flush=True)


def cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "/".join(map(cell, value))
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def table(title: str, rows: Mapping[str, Mapping[str, Any]]) -> str:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *(cell(row.get(column)) for column in columns)] for name, row in rows.items()]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def publish(
    name: str, tables: Mapping[str, Mapping[str, Mapping[str, Any]]], end: str = ""
) -> None:
    """Write metrics/NAME.json and metrics/NAME.md, and print the second."""
    markdown = "\n".join(table(title, rows) for title, rows in tables.items()) + end
    storage.write_bytes(METRICS / f"{name}.json", json.dumps(tables, indent=1).encode())
    storage.write_bytes(METRICS / f"{name}.md", markdown.encode())
    print(markdown)
