"""Fit the default weights of parser/confidence.py: `python -m benchmarks.calibration TEACHER`.

TEACHER is a pipeline that `train` made from some of the sources. The weights are fitted on the
other sources, so leave out whole families.
"""

import sys

from spacy_xling.building import loading
from spacy_xling.learning import calibrating
from spacy_xling.parser.confidence import Calibration
from spacy_xling.parser.parser import Parser
from spacy_xling.sources import assets
from spacy_xling.text.text import Text

from .common import blank, sources

FITTED_WORDS, SCORED_WORDS = 7000, 2500  # Of each source.


def fit(parser: Parser, held_out: list[Text]) -> Calibration:
    observed = []
    for gold in held_out:
        gold = _about(FITTED_WORDS, gold).cleared("feats", "lemmas", "xpos", "glosses")
        fitted = parser.fit([blank(gold)])
        observed.append(calibrating.against_gold(fitted, _about(SCORED_WORDS, gold)))
    return Calibration().fitted(observed)


def _about(words: int, text: Text) -> Text:
    return text.spread(text.sentence_count * words // len(text) + 1)


def main(model: str) -> None:
    parser = loading.load_parser(model)
    learned = {credit["name"] for credit in parser.credits}
    names = {a.treebank for a in assets.listed("source") if a.credit["name"] not in learned}
    if not names:
        sys.exit(f"{model} has learned from every source. Train one without some families.")
    print(fit(parser, [sources()[name] for name in sorted(names)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
