"""Learning from corrected trees, confidence, and the choice of what to correct."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from spacy_xling.annotation import suggesting
from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning import tuning
from spacy_xling.parser.parser import Parser
from spacy_xling.text.arrays import Array
from spacy_xling.text.text import Text

from . import peers
from .common import Score, blank, files, mean, publish, read, score, stored, targets

LANGUAGES = ("ga", "cy", "mr", "mt", "hu", "sme", "myv", "ta", "te", "eu", "wo")
SIZES, PEER_SIZES = (0, 5, 20, 50, 100, 200, 400), (20, 50, 100, 200, 400)
RANDOM_DRAWS = 3


@cache
def spare(lang: str) -> Text:
    """The release 2.15 trees outside the test file."""
    trees = read(a for a in files("target", lang, test=False) if "/r2.15/" in a.path)
    return trees.without(set(targets()[lang].fingerprints())).without_feats()


@cache
def settled(lang: str) -> Parser:
    """What `build` makes of the spare text, before any trees."""
    return tuning.settle(Parser.bundled(), blank(spare(lang)))


def ours(lang: str, trees: Text) -> Score:
    parser, gold = settled(lang), targets()[lang]
    if len(trees):
        parser = tuning.teach(parser, trees, blank(spare(lang)))
    return score(gold, parser.parse(blank(gold)).trees)


def with_spacy(lang: str, size: int) -> Score:
    nlp, trees = peers.untrained_spacy(["POS", "NORM", "SUFFIX"]), spare(lang).spread(size)
    words = np.clip(30 * len(trees), 15_000, 80_000)
    peers.train_spacy(nlp, [peers.examples_of(trees, nlp.vocab)], np.inf, words)
    return score(targets()[lang], peers.parse_spacy(nlp, blank(targets()[lang])))


def with_udpipe(lang: str, size: int) -> Score:
    model = peers.train_udpipe(f"{lang}-{size}", peers.to_conllu(spare(lang).spread(size)), "")
    return score(targets()[lang], peers.parse_udpipe(model, blank(targets()[lang])))


def peer_curves() -> dict[str, dict[int, Score]]:
    systems = {"spaCy": with_spacy, "UDPipe": with_udpipe}
    jobs = {
        f"{name}-{size}-{lang}": partial(system, lang, size)
        for size in PEER_SIZES
        for name, system in systems.items()
        for lang in LANGUAGES
    }
    found = stored("peer-curves", jobs)
    return {
        name: {n: mean(found[f"{name}-{n}-{lang}"] for lang in LANGUAGES) for n in PEER_SIZES}
        for name in systems
    }


def first_words(trees: Text, order: Iterable[int], words: int) -> Text:
    """Sentences in this order, for as long as they bring the total nearer to `words`."""
    chosen, lengths = [], trees.lengths
    for sentence in order:
        if lengths[sentence] > 2 * words:
            break
        chosen.append(sentence)
        words -= lengths[sentence]
    return trees.take(chosen)


def strategies(lang: str, size: int) -> dict[str, Score]:
    """Each strategy gets as many words as `size` average sentences have."""
    trees = spare(lang)
    parsed, confidence = settled(lang).parse(blank(trees), confidence=True)
    assert confidence is not None
    orders: dict[str, list[Any]] = {
        "Random": [
            np.random.default_rng(k).permutation(trees.sentence_count) for k in range(RANDOM_DRAWS)
        ],
        "Least confident": [
            np.argsort(np.add.reduceat(confidence, trees.starts[:-1]) / trees.lengths)
        ],
        "`suggest`": [suggesting.rank(parsed, confidence, set())],
    }
    words = size * len(trees) // trees.sentence_count
    return {
        name: mean(ours(lang, first_words(trees, order, words)) for order in found)
        for name, found in orders.items()
    }


def calibration(confidence: Array, is_right: Array) -> float:
    """The expected calibration error over ten bins of equal width."""
    bins = (10 * confidence).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins))


def confidence_figures() -> dict[str, Any]:
    found = []
    for gold in targets().values():
        parse = tuning.settle(Parser.bundled(), blank(gold)).parse(blank(gold), confidence=True)
        assert parse.confidence is not None
        comparison = Comparison.of(gold, parse.trees)
        found.append((parse.confidence[comparison.scored], comparison.heads[comparison.scored]))
    halves = (right[np.argsort(-sure, kind="stable")[: len(right) // 2]] for sure, right in found)
    return {
        "UAS of the surest half": 100 * mean(half.mean() for half in halves),
        "Calibration error, mean of languages": f"{mean(calibration(*pair) for pair in found):.3f}",
        "Calibration error, pooled": f"{calibration(*map(np.concatenate, zip(*found))):.3f}",
    }


def main() -> None:
    curve = {n: mean(ours(lang, spare(lang).spread(n)) for lang in LANGUAGES) for n in SIZES}
    curves = {"spacy_xling": curve} | peer_curves()
    chosen = {size: [strategies(lang, size) for lang in LANGUAGES] for size in (20, 50)}
    tables = {
        "Mean UAS/LAS by number of trees": {
            name: {str(size): value for size, value in row.items()} for name, row in curves.items()
        },
        "Choosing sentences, at equal words": {
            name: {
                f"{size} sentences": mean(row[name] for row in rows)
                for size, rows in chosen.items()
            }
            for name in chosen[20][0]
        },
        "Confidence, 23 targets": {name: {"Figure": x} for name, x in confidence_figures().items()},
    }
    publish("corrections", tables)


if __name__ == "__main__":
    main()
