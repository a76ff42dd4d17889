"""One self-contained page about a parsed corpus."""

import unicodedata
from html import escape
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader
from spacy.displacy.render import DependencyRenderer

from ..corpus.scores import Comparison
from ..corpus.text import UNKNOWN, UPOS, Array, Text, universal
from ..sources import ngrams
from .parser import Parse

DOUBTFUL = 0.5  # Confidence.
LONGEST_DRAWN = 60  # Words.
ORDERS = {
    "nsubj": "Subject",
    "obj": "Object",
    "obl": "Oblique",
    "aux": "Auxiliary",
    "cop": "Copula",
    "mark": "Subordinator",
    "case": "Adposition",
    "det": "Determiner",
    "nummod": "Numeral",
    "amod": "Adjective",
    "nmod": "Noun modifier",
    "acl": "Relative clause",
}


def page(title: str, parse: Parse, gold: Text, drawn: int, is_whole: bool) -> str:
    trees, confidence = parse
    assert confidence is not None
    comparison = Comparison.of(gold, trees)
    is_wrong = ~comparison.arcs & (gold.heads != UNKNOWN)
    shown = np.flatnonzero(trees.lengths <= LONGEST_DRAWN)[:drawn]
    figures = []
    for sentence in shown.tolist():
        words = slice(*trees.starts[sentence : sentence + 2])
        parts = trees.take([sentence]), gold.take([sentence]), confidence[words], is_wrong[words]
        figures.append(_figure(sentence + 1, *parts))
    templates = Environment(loader=PackageLoader("spacy_xling"), autoescape=True)
    return templates.get_template("report.html.jinja").render(
        title=title,
        words=len(trees),
        sentences=trees.sentence_count,
        is_whole=is_whole,
        confidence=confidence.mean(),
        doubtful=DOUBTFUL,
        longest=LONGEST_DRAWN,
        orders=word_order(trees),
        sources=ngrams.rank(ngrams.Profile.of([trees]), ngrams.load())[:8],
        scores=comparison if comparison.scored.any() else None,
        figures=figures,
    )


def word_order(trees: Text) -> list[tuple[str, str, int, float]]:
    """For each relation: its name, its count, and how often the dependent comes first."""
    relations = trees.deprels.rename(universal)
    is_before = trees.head_positions > np.arange(len(trees))
    found = {relation: is_before[relations.map(relation.__eq__, bool)] for relation in ORDERS}
    return [(ORDERS[r], r, len(sides), sides.mean()) for r, sides in found.items() if len(sides)]


def _figure(
    number: int, tree: Text, gold: Text, confidence: Array, is_wrong: Array
) -> dict[str, Any]:
    forms, deprels, gold_deprels = tree.forms.tolist(), tree.deprels.tolist(), gold.deprels.tolist()
    classes = [unicodedata.bidirectional(letter) for letter in "".join(forms)]
    direction = "rtl" if classes.count("R") + classes.count("AL") > classes.count("L") else "ltr"
    dependents = np.flatnonzero(tree.heads > 0).tolist()
    arcs = [
        {
            "start": min(word, head),
            "end": max(word, head),
            "dir": "left" if word < head else "right",
            "label": escape(deprels[word]),  # displaCy escapes the words, and nothing else.
        }
        for word, head in zip(dependents, (tree.heads[dependents] - 1).tolist())
    ]
    spacing = min(max(85, 10 * max(map(len, forms))), 180)
    options = {"compact": True, "distance": spacing, "word_spacing": 25, "arrow_spacing": 6}
    renderer = DependencyRenderer(options)
    renderer.direction = direction
    words = [{"text": form, "tag": UPOS[tag], "lemma": None} for form, tag in zip(forms, tree.tags)]
    first, *drawn_arcs = renderer.render_svg(number, words, arcs).split(
        '<g class="displacy-arrow">'
    )
    svg = first + "".join(
        f'<g class="displacy-arrow{" doubtful" * bool(confidence[word] < DOUBTFUL)}'
        f'{" wrong" * bool(is_wrong[word])}"><title>Confidence {confidence[word]:.2f}</title>{arc}'
        for word, arc in zip(dependents, drawn_arcs, strict=True)
    )
    names = ["the root", *forms]
    errors = [(forms[w], gold_deprels[w], names[gold.heads[w]]) for w in np.flatnonzero(is_wrong)]
    return {
        "number": number,
        "text": " ".join(forms),
        "dir": direction,
        "svg": svg,
        "errors": errors,
    }
