"""Accuracy by the number of corrected trees, beside the peers."""

from functools import partial

import numpy as np

from spacy_xling.learning import tuning
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.parser import Parser

from . import peers
from .common import Score, blank, mean, publish, score, spare, stored, targets

LANGUAGES = ("ga", "cy", "mr", "mt", "hu", "sme", "myv", "ta", "te", "eu", "wo")
SIZES, PEER_SIZES = (0, 5, 20, 100, 400), (20, 100, 400)


def ours(lang: str, size: int) -> Score:
    """As `build --trees` does it, from the tags of all the spare text."""
    text, gold = blank(spare(lang)), targets()[lang]
    knowledge = Knowledge(trees=spare(lang).spread(size))
    parser = tuning.student(Parser.bundled().fit([text]), text, knowledge)
    return score(gold, parser.parse(blank(gold)).trees)


def tuned_spacy(lang: str, size: int) -> Score:
    nlp, trees = peers.tunable_spacy(peers.source_spacy()), spare(lang).spread(size)
    words = np.clip(15 * len(trees), 5_000, 60_000)
    peers.train_spacy(nlp, [peers.examples_of(trees, nlp.vocab)], np.inf, words, rate=1e-3)
    return score(targets()[lang], peers.parse_spacy(nlp, blank(targets()[lang])))


def fresh_udpipe(lang: str, size: int) -> Score:
    """UDPipe cannot go on from a trained model."""
    model = peers.train_udpipe(f"{lang}-{size}", peers.to_conllu(spare(lang).spread(size)), "")
    return score(targets()[lang], peers.parse_udpipe(model, blank(targets()[lang])))


def main() -> None:
    curves = {"spacy_xling": {n: mean(ours(lang, n) for lang in LANGUAGES) for n in SIZES}}
    for name, system in {"spaCy, fine-tuned": tuned_spacy, "UDPipe": fresh_udpipe}.items():
        jobs = {f"{n}-{lang}": partial(system, lang, n) for n in PEER_SIZES for lang in LANGUAGES}
        found = stored(f"curves/{system.__name__}", jobs)
        curves[name] = {n: mean(found[f"{n}-{lang}"] for lang in LANGUAGES) for n in PEER_SIZES}
    rows = {name: {str(n): value for n, value in row.items()} for name, row in curves.items()}
    publish("learning-curve", {"Mean UAS/LAS by number of trees": rows})


if __name__ == "__main__":
    main()
