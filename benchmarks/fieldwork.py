"""Guessed tags, features from glosses, and the readers of linguists' files."""

import re
import resource
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from spacy_xling.corpus.fields import Field
from spacy_xling.corpus.glosses import with_gloss_features
from spacy_xling.corpus.reader import Corpus
from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.sources import assets
from spacy_xling.tagger.guessing import Guesser
from spacy_xling.text.arrays import UNKNOWN
from spacy_xling.text.text import Text

from . import common

BLANKED = 0.2  # Of the tags.
COPIES = 10


def las(gold: Text, text: Text) -> float:
    """As `parse` would score on this text."""
    return common.score(gold, tuning.settle(text, Knowledge()).parse(text).trees)[1]


def guessing(lang: str) -> dict[str, float]:
    gold = common.read(common.files("target", lang, test=True))
    text = common.blank(gold)
    is_blank = np.random.default_rng(0).random(len(text)) < BLANKED
    partial_text = replace(text, tags=np.where(is_blank, UNKNOWN, text.tags))
    guessed = Guesser.fit(partial_text)(partial_text)
    return {
        "Guessed right": 100 * float((guessed.tags == gold.tags)[is_blank].mean()),
        "LAS, all tags": las(gold, text),
        "LAS, a fifth guessed": las(gold, guessed),
    }


def glossing(asset: assets.Asset) -> dict[str, float]:
    gold = common.read([asset])
    text = common.blank(gold)
    if gold.glosses.values == ["_"]:
        return {}
    return {
        "Tags alone": las(gold, text),
        "With glosses": las(gold, with_gloss_features(replace(text, glosses=gold.glosses))),
        "With its FEATS": las(gold, gold.without_trees()),
    }


def counts(path: Path) -> dict[str, int]:
    blocks = [chunk.read() for chunk in Corpus([path]).chunks()]
    tags = [zip(block[Field.UPOS].tolist(), block[Field.XPOS].tolist()) for block in blocks]
    return {
        "Sentences": sum(len(block.starts) - 1 for block in blocks),
        "Words": sum(map(len, blocks)),
        "No tag": sum(pair == ("_", "_") for pairs in tags for pair in pairs),
    }


def _repeated(data: bytes, name: bytes, change: Callable[[bytes, int], bytes]) -> bytes:
    """With changed copies of the run of elements that have this name."""
    start = re.search(b"<" + name + b"[ >]", data).start()  # type: ignore[union-attr]
    end = data.rindex(b"</" + name + b">") + len(name) + 3
    copies = (change(data[start:end], copy) for copy in range(COPIES))
    return data[:start] + b"".join(copies) + data[end:]


def enlarge(path: Path, larger: Path) -> None:
    data = path.read_bytes()
    if path.suffix == ".xlsx":
        with (
            zipfile.ZipFile(path) as old,
            zipfile.ZipFile(larger, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                part = old.read(name)
                if b"<sheetData>" in part:
                    part = _repeated(re.sub(rb' r="\w+"', b"", part), b"row", lambda run, _: run)
                new.writestr(name, part)
        return
    if path.suffix == ".eaf":  # Each copy is a new set of speakers.
        data = re.sub(rb"<TIER [^>]*/>", b"", data)
        links = rb'((?:TIER_ID|PARENT_REF|ANNOTATION_ID|ANNOTATION_REF|_ANNOTATION)="[^"]*)'
        data = _repeated(data, b"TIER", lambda run, copy: re.sub(links, rb"\1.%d" % copy, run))
    elif path.suffix == ".flextext":
        data = _repeated(data, b"interlinear-text", lambda run, _: run)
    else:
        data = b"\n".join([data] * COPIES)
    larger.write_bytes(data)


def cost(path: Path) -> tuple[float, float]:
    """Processor seconds to read the file, and the MB that it adds to the peak of memory."""
    before = resource.getrusage(resource.RUSAGE_SELF)
    sum(1 for _ in Corpus([path]).chunks())
    after = resource.getrusage(resource.RUSAGE_SELF)
    return after.ru_utime - before.ru_utime, (after.ru_maxrss - before.ru_maxrss) / 1000


def apart(job: Callable[..., Any], *arguments: Path) -> Any:
    """In a process of its own, so that no other job has raised its peak."""
    with ProcessPoolExecutor(1) as executor:
        return executor.submit(job, *arguments).result()


def scaling(path: Path) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        apart(enlarge, path, larger := Path(folder, path.name))
        seconds, peaks = zip(apart(cost, path), apart(cost, larger))
    return {
        "MB": path.stat().st_size / 1e6,
        "Seconds, once and ten times": [f"{value:.2f}" for value in seconds],
        "Added MB of memory": peaks,
    }


def main() -> None:
    jobs = {lang: partial(guessing, lang) for lang in common.languages("target")}
    guessed = common.stored("guessing", jobs)
    columns = next(iter(guessed.values()))
    guessed["Mean"] = {name: common.mean(row[name] for row in guessed.values()) for name in columns}
    tests = [asset for role in ("glossed", "target") for asset in assets.listed(role)]
    jobs = {asset.lang: partial(glossing, asset) for asset in tests if asset.is_test}
    glossed = {lang: row for lang, row in common.stored("glosses", jobs).items() if row}
    paths = common.paths(assets.listed("field"))
    # The largest file of each format.
    names = ("zilo", "kakabe", "kpv", "puupankki.bre.tagged", "analysis", "REF", "pt.cupt")
    largest = [path for path in paths if path.name.startswith(names)]
    tables = {
        "Guessed tags": guessed,
        "Glosses, LAS": glossed,
        "Ten times the size": {path.name: scaling(path) for path in largest},
        "Files": {path.name: counts(path) for path in paths},
    }
    common.publish("fieldwork", tables)


if __name__ == "__main__":
    main()
