"""One self-contained page about a parsed corpus."""

import unicodedata
from html import escape
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader
from spacy.displacy.render import DependencyRenderer

from ..corpus.scores import Comparison
from ..parser.parser import Parse
from ..sources import ngrams
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text
from ..text.ud import UPOS, universal

DOUBTFUL = 0.5  # Confidence.
LONGEST_DRAWN = 60  # Words.
ARC = '<g class="displacy-arrow'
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


def _figure(number: int, tree: Text, gold: Text, confidence: Array, wrong: Array) -> dict[str, Any]:
    forms, gold_deprels = tree.forms.tolist(), gold.deprels.tolist()
    classes = [unicodedata.bidirectional(letter) for letter in "".join(forms)]
    is_rtl = classes.count("R") + classes.count("AL") > classes.count("L")
    names = ["the root", *forms]
    return {
        "number": number,
        "text": " ".join(forms),
        "dir": "rtl" if is_rtl else "ltr",
        "svg": _draw(number, tree, confidence, wrong, is_rtl),
        "errors": [
            (forms[w], gold_deprels[w], names[gold.heads[w]]) for w in np.flatnonzero(wrong)
        ],
    }


def _draw(number: int, tree: Text, confidence: Array, wrong: Array, is_rtl: bool) -> str:
    forms, deprels, heads = tree.forms.tolist(), tree.deprels.tolist(), tree.heads - 1
    # displaCy's own right-to-left mode turns the labels upside down in Chromium.
    place = np.arange(len(tree))[:: -1 if is_rtl else 1].tolist()
    words = [{"text": forms[word], "tag": UPOS[tree.tags[word]], "lemma": None} for word in place]
    dependents, arcs = np.flatnonzero(heads >= 0), []
    for word in dependents:
        start, end = sorted((place[word], place[heads[word]]))
        side = "left" if place[word] == start else "right"
        # displaCy escapes the words, and nothing else.
        arcs.append({"start": start, "end": end, "dir": side, "label": escape(deprels[word])})
    spacing = min(max(120, 10 * max(map(len, forms))), 180)
    options = {"compact": True, "distance": spacing, "word_spacing": 25, "arrow_spacing": 6}
    renderer = DependencyRenderer(options)
    svg, *drawn = renderer.render_svg(number, words, arcs).split(ARC + '">')
    for word, arc in zip(dependents, drawn, strict=True):
        marks = " doubtful" * bool(confidence[word] < DOUBTFUL) + " wrong" * bool(wrong[word])
        svg += f'{ARC}{marks}"><title>Confidence {confidence[word]:.2f}</title>{arc}'
    unused = spacing * renderer.highest_level // 3  # It leaves room for curved arcs.
    return f'<div style="margin-top: {10 - unused}px">{svg}</div>'
