"""One self-contained page about a parsed corpus."""

import re
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from ..corpus import marks
from ..corpus.scores import Comparison
from ..learning import calibrating, tuning
from ..sources import ngrams
from ..text.arrays import UNKNOWN
from ..text.text import Text
from . import merging, patterns
from .drawing import draw, is_right_to_left
from .sample import Sample

MOST_WORDS = 100_000
DOUBTFUL = 0.5  # Arc confidence.
LONGEST_DRAWN = 60  # Words.
FOLDS = 4
TRANSLATION = re.compile(r"^#\s*(?:text[_\[]\S+|translation\S*)\s*=(.+)", re.MULTILINE)
PATTERNS = {
    "Function words": patterns.function_words,
    "Endings": patterns.endings,
    "Feature values": patterns.feature_values,
}


class Progress(NamedTuple):
    sentences: int
    words: int
    corpus_words: int
    share: float
    scores: dict[str, Comparison]  # On the corrected trees. The last is cross-validated.


def page(title: str, sample: Sample, drawn: int) -> str:
    trees, figures, progress = sample.trees, Figures(sample), _progress(sample)
    scores, scored_on = figures.comparison, "the input's own trees"
    has_gold = scores.scored.any()
    if not has_gold and progress and progress.scores:
        scores, scored_on = [*progress.scores.values()][-1], "your trees, cross-validated"
    rows = {
        heading: [(pattern, figures.around(pattern.example)) for pattern in found]
        for heading, find in PATTERNS.items()
        if (found := find(trees))
    }
    is_parsed = ~sample.is_taught.repeat(trees.lengths)
    chances = sample.confidence[is_parsed], sample.arc_confidence[is_parsed]
    templates = Environment(loader=PackageLoader("spacy_xling"), autoescape=True)
    templates.filters["as_code"] = _as_code
    return templates.get_template("report.html.jinja").render(
        title=title,
        words=len(trees),
        sentences=trees.sentence_count,
        is_whole=sample.is_whole,
        expected=[part.mean() for part in chances] if is_parsed.any() else None,
        progress=progress,
        accounts=sample.accounts,
        orders=patterns.word_order(trees),
        sources=ngrams.rank(ngrams.Profile.of([trees]), ngrams.load())[:8],
        scores=scores if scores.scored.any() else None,
        scored_on=scored_on,
        has_gold=has_gold,
        patterns=rows,
        doubtful=DOUBTFUL,
        longest=LONGEST_DRAWN,
        figures=[figures.of(s) for s in np.flatnonzero(trees.lengths <= LONGEST_DRAWN)[:drawn]],
    )


class Figures:
    """The sample's sentences, as the page shows them."""

    def __init__(self, sample: Sample) -> None:
        self.sample, given = sample, sample.given
        # A tree that the parser was taught is no test of it.
        is_taught = sample.is_taught.repeat(given.lengths)
        self.gold = replace(given, heads=np.where(is_taught, UNKNOWN, given.heads))
        self.comparison = Comparison.of(self.gold, sample.trees)
        self.is_wrong = ~self.comparison.arcs & (self.gold.heads != UNKNOWN)

    @cached_property
    def conllu(self) -> list[str]:
        return [sentence for block in self.sample.blocks for sentence in block.sentences()]

    def around(self, word: int) -> dict[str, Any] | None:
        """The sentence of this word, with the word in bold."""
        trees = self.sample.trees
        sentence = int(trees.starts.searchsorted(word, "right")) - 1
        if trees.lengths[sentence] > LONGEST_DRAWN:
            return None
        return self.of(sentence) | {"focus": word - trees.starts[sentence]}

    def of(self, sentence: int) -> dict[str, Any]:
        tree, gold = self.sample.trees.take([sentence]), self.gold.take([sentence])
        words = slice(*self.gold.starts[sentence : sentence + 2])
        confidence, is_wrong = self.sample.arc_confidence[words], self.is_wrong[words]
        forms, gold_deprels = tree.forms.tolist(), gold.deprels.tolist()
        conllu, head_names = self.conllu[sentence], ["the root", *forms]
        return {
            "number": sentence + 1,
            "name": marks.comment(conllu, "sent_id") or sentence + 1,
            "text": marks.comment(conllu, "text") or " ".join(forms),
            "translations": [line.strip() for line in TRANSLATION.findall(conllu)],
            "is_corrected": self.sample.is_taught[sentence] and (confidence == 1).all(),
            "drawing": draw(tree),
            "confidence": confidence,
            "classes": [
                "arc" + " doubtful" * bool(chance < DOUBTFUL) + " wrong" * bool(wrong)
                for chance, wrong in zip(confidence, is_wrong)
            ],
            "errors": [
                (forms[word], gold_deprels[word], head_names[gold.heads[word]])
                for word in np.flatnonzero(is_wrong)
            ],
        }


def _progress(sample: Sample) -> Progress | None:
    corrected = sample.settled.knowledge.trees
    if not len(corrected):
        return None
    scores = _scores_on(corrected, sample) if len(set(corrected.fingerprints())) >= FOLDS else {}
    corrections = sample.settled.knowledge.corrections.annotated
    counted = corrected.lengths
    if sample.is_whole:  # Trees of other texts teach, but are no share of this one.
        conllu = (sentence for block in sample.blocks for sentence in block.sentences())
        counted = sample.given.lengths[merging.places_of(corrections, conllu)]
    share = min(counted.sum() / sample.corpus_words, 1.0)
    return Progress(len(counted), counted.sum(), sample.corpus_words, share, scores)


def _scores_on(corrected: Text, sample: Sample) -> dict[str, Comparison]:
    untaught, rules = sample.settled.untaught, sample.settled.parser.rules
    parsers = {"Before your trees": untaught}
    if sample.settled.knowledge.rules:
        untaught = replace(untaught, rules=rules)
        parsers = {"Before your trees and rules": parsers.popitem()[1], "With your rules": untaught}
    scores = {
        name: Comparison.of(corrected, parser.parse(corrected.without_trees()).trees)
        for name, parser in parsers.items()
    }
    gold, parsed = [], []
    learn = partial(tuning.corrected, untaught, text=sample.settled.text)
    for parser, held_out in calibrating.folds(corrected, learn, FOLDS):
        gold.append(held_out)
        parsed.append(parser.parse(held_out.without_trees()).trees)
    scores["With your trees, cross-validated"] = Comparison.of(Text.join(gold), Text.join(parsed))
    return scores


def _as_code(rule: str) -> Markup:
    """A right-to-left word is set apart, so that it cannot turn the arrow round."""
    parts = re.split(r"([ -~]+)", rule)
    isolated = (Markup("<bdi>{}</bdi>").format(p) if is_right_to_left(p) else p for p in parts)
    return Markup("<code>{}</code>").format(Markup("").join(isolated))
