"""What --encoder brings to each target, and what it costs."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from spacy_xling.corpus.reading import Reading
from spacy_xling.errors import XlingError
from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.parser import Parser
from spacy_xling.text.arrays import UNKNOWN
from spacy_xling.text.text import Text

from . import learning_curve
from .common import Score, blank, mean, publish, score, spare, stored, targets

COVERED = ("am", "br", "cy", "eu", "ga", "hu", "kk", "kmr", "mr", "ta", "te")
BUILT = ("ga", "cy", "hu", "eu", "ta", "te", "mr")


def measure(lang: str) -> dict[str, Any]:
    gold, informed = targets()[lang], Knowledge.read(Reading(), encoder=True)

    def parsed(text: Text, knowledge: Knowledge) -> Score:
        return score(gold, tuning.settle(text, knowledge).parse(text).trees)

    row: dict[str, Any] = {"Default": parsed(blank(gold), Knowledge())}
    row["--encoder"], row["Used"] = parsed(blank(gold), informed), informed.informant.was_used
    row["With features"] = parsed(gold.without_trees(), Knowledge.read(Reading(), encoder=True))
    for size in (20, 100) if lang in learning_curve.LANGUAGES else ():
        row[f"{size} trees"] = parsed(
            blank(gold), replace(informed, trees=spare(lang).spread(size))
        )
    row |= untagged(gold, informed)
    if lang in BUILT:
        text = blank(spare(lang))
        student = tuning.student(
            Parser.bundled().fit([text]), text, Knowledge.read(Reading(), encoder=True)
        )
        row["A pipeline"] = score(gold, student.parse(blank(gold)).trees)
    return row


def untagged(gold: Text, informed: Knowledge) -> dict[str, Any]:
    try:
        text = informed.informant.tag(replace(blank(gold), tags=np.full(len(gold), UNKNOWN)))
    except XlingError:
        return {}
    trees = tuning.settle(text, informed).parse(text).trees
    return {"No tags": score(gold, trees), "UPOS": 100 * np.mean(trees.tags == gold.tags)}


def main() -> None:
    rows = stored("encoder", {lang: partial(measure, lang) for lang in targets()})
    columns = dict.fromkeys(name for row in rows.values() for name in row if name != "Used")
    means = {
        title: {
            name: mean(rows[lang][name] for lang in group if name in rows[lang]) for name in columns
        }
        for title, group in {"Mean": list(rows), "Mean of the covered": COVERED}.items()
    }
    publish("encoder", {"UAS/LAS": rows | means})


if __name__ == "__main__":
    main()
