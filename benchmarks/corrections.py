"""Rules, confidence, and the choice of what to correct."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from spacy_xling.annotation import suggesting
from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.parser import Parser
from spacy_xling.text.arrays import Array
from spacy_xling.text.text import Text

from . import rounds, rule_picking
from .common import Score, blank, mean, publish, score, spare, stored, targets

WITH_SPARE_TREES = ("ga", "cy", "mr", "mt", "hu", "sme", "myv", "ta", "te", "eu", "wo")
RULES, TREES = 10, 20
BATCHES, RANDOM_DRAWS = (20, 50), 3
POOL = 20_000  # Words to choose sentences from.


def teacher_for(text: Text) -> Parser:
    return tuning.untaught_teacher(Parser.bundled().fit([text]), text, Knowledge())


def with_rules(lang: str) -> dict[str, Score]:
    """Rules and trees come from a test file's odd sentences, and are scored on its even ones."""
    gold = targets()[lang]
    known, unknown = (gold.take(range(first, gold.sentence_count, 2)) for first in (0, 1))
    text, trees = blank(gold), known.spread(TREES)
    trees = replace(blank(trees), heads=trees.heads, deprels=trees.deprels)
    rules = rule_picking.pick(known, teacher_for(text), blank(known), RULES)
    conditions = {
        "Neither": Knowledge(),
        f"{RULES} rules": Knowledge(rules=rules),
        f"{TREES} trees": Knowledge(trees=trees),
        "Both": Knowledge(trees=trees, rules=rules),
    }
    return {
        name: score(unknown, tuning.settle(text, knowledge).parse(blank(unknown)).trees)
        for name, knowledge in conditions.items()
    }


def calibration_error(chances: Array, is_right: Array) -> float:
    """The expected calibration error over ten bins of equal width."""
    bins = (10 * chances).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bins, chances - is_right)).sum() / len(bins))


def confidence(lang: str, tree_count: int = 0) -> dict[str, list[float]]:
    """For heads and for arcs: the error, and how many are right in the surer half."""
    gold = targets()[lang]
    knowledge = Knowledge(trees=spare(lang).spread(tree_count)) if tree_count else Knowledge()
    parser = tuning.settle(blank(gold), knowledge, confidence=True)
    parse = parser.parse(blank(gold), confidence=True)
    comparison, found = Comparison.of(gold, parse.trees), {}
    for name, chances, is_right in (
        ("HeadConfidence", parse.confidence, comparison.heads),
        ("ArcConfidence", parse.arc_confidence, comparison.arcs),
    ):
        chances, is_right = chances[comparison.scored], is_right[comparison.scored]
        surer = np.argsort(-chances, kind="stable")[: len(chances) // 2]
        found[name] = [calibration_error(chances, is_right), float(is_right[surer].mean())]
    return found


def first_words(trees: Text, order: Iterable[int], words: int) -> Text:
    """Sentences in this order, for as long as they bring the total nearer to `words`."""
    chosen, lengths = [], trees.lengths
    for sentence in order:
        if lengths[sentence] > 2 * words:
            break
        chosen.append(sentence)
        words -= lengths[sentence]
    return trees.take(chosen)


def orders(text: Text) -> dict[str, list[Iterable[int]]]:
    """Ways to rank the sentences, each with one draw or more."""
    parser = tuning.settle(text, Knowledge(), confidence=True)
    trees, head_chances, arc_chances, _ = parser.parse(text, confidence=True)
    teacher = teacher_for(text)
    members = (replace(teacher, networks=[network]) for network in teacher.networks)
    agreement = np.mean([Comparison.of(trees, m.complete(text)).arcs for m in members], axis=0)
    count = text.sentence_count
    return {
        "`suggest`": [suggesting.rank(trees, arc_chances, set())],
        "With doubt about heads alone": [suggesting.rank(trees, head_chances, set())],
        "With the disagreement of the teacher's members": [
            suggesting.rank(trees, agreement, set())
        ],
        "With equal doubt about all": [suggesting.rank(trees, np.zeros(len(text)), set())],
        "Random": [np.random.default_rng(k).permutation(count) for k in range(RANDOM_DRAWS)],
    }


def choices(lang: str) -> dict[str, list[float]]:
    """LAS after fine-tuning on each batch: as many words as so many average sentences have."""
    pool, gold = spare(lang), targets()[lang]
    pool = pool.spread(pool.sentence_count * POOL // len(pool))
    text = blank(pool)
    untaught = Parser.bundled().fit([text])

    def after(order: Iterable[int]) -> list[float]:
        order = list(order)
        batches = (first_words(pool, order, n * len(pool) // pool.sentence_count) for n in BATCHES)
        taught = (tuning.corrected(untaught, batch, text) for batch in batches)
        return [score(gold, parser.parse(blank(gold)).trees)[1] for parser in taught]

    return {name: mean(map(after, draws)) for name, draws in orders(text).items()}


def means(folder: str, job: Any, languages: Iterable[str]) -> dict[str, Any]:
    """The mean over languages of each figure that the job returns."""
    results = list(stored(folder, {lang: partial(job, lang) for lang in languages}).values())
    return {name: mean(result[name] for result in results) for name in results[0]}


def main() -> None:
    chances = {
        "no trees": means("confidence", confidence, targets()),
        "100 trees": means("confidence-100", partial(confidence, tree_count=100), WITH_SPARE_TREES),
    }
    tables = {
        "Rules, 23 targets": {"UAS/LAS": means("rules", with_rules, targets())},
        "Confidence": {
            f"{name}, {taught}": {"Error": f"{error:.3f}", "Right in the surer half": 100 * right}
            for taught, figures in chances.items()
            for name, (error, right) in figures.items()
        },
        "Choosing sentences: LAS at equal words": {
            name: {f"{size} sentences": las for size, las in zip(BATCHES, row)}
            for name, row in means("choices", choices, WITH_SPARE_TREES).items()
        },
        "Three rounds, played with gold trees": {lang: rounds.play(lang) for lang in ("bm", "wo")},
        "Seconds, with 50,000 words": rounds.timings(),
    }
    publish("corrections", tables)


if __name__ == "__main__":
    main()
