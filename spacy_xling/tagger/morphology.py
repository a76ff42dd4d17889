"""Learning tags, features, XPOS and lemmas, with one backbone for them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..corpus.features import in_order
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG, UPOS
from .backbone import Backbone, Runs
from .classifier import Classifier, Labelling
from .edits import Edit
from .embedding import LEAST
from .fitting import Task, fit, words_for
from .rewriter import Rewriter, Rewriting

WIDTH, MOST_PIECES, STACK = 64, 32_000, (1, "scan", 1)
MOST_EPOCHS, MOST_WORDS = 100, 3_000_000
HELD_OUT, TESTED_AT = 20, 0.8  # One sentence in 20 is learned only after a test at this point.
FOLD_EPOCHS, MOST_FOLD_WORDS = 8, 400_000
# The first labels, which whitespace gets.
SPACE_BUNDLE, SPACE_XPOS = "POS=SPACE", "_SP"


@dataclass
class Morphology:
    backbone: Backbone
    bundles: Sequence[str]  # A tag and its features, as in POS=NOUN|Case=Nom.
    bundle_classifier: Classifier
    xpos: Sequence[str] = ()
    xpos_classifier: Classifier | None = None
    lemmatizer: Rewriter | None = None
    accuracy: float | None = None  # Of the tags, on text that it had not learned.


def learn(text: Text, dev: Text | None = None) -> Morphology:
    """Words that are `is_guessed` serve only as context for the tags of others."""
    backbone = _backbone(text)
    bundles, tagging = _bundle_task(text)
    xpos, own_tagging = _xpos_task(text)
    lemmatizing = _lemma_task(text)
    learned = Morphology(backbone, bundles, tagging.classifier, xpos)
    sentences = np.arange(text.sentence_count)
    is_held_out = (sentences % HELD_OUT == HELD_OUT - 1) & (dev is None)

    def usable(done: float) -> Array:
        if done >= TESTED_AT and is_held_out.any():
            learned.accuracy = _accuracy(
                backbone, bundles, tagging, text.take(sentences[is_held_out])
            )
            is_held_out[:] = False
        return sentences[~is_held_out]

    tasks: list[Task] = [task for task in (tagging, own_tagging, lemmatizing) if task]
    fit(backbone, _runs(text), tasks, words_for(len(text), MOST_EPOCHS, MOST_WORDS), "Tags", usable)
    if dev is not None:
        learned.accuracy = _accuracy(backbone, bundles, tagging, dev)
    learned.bundle_classifier = tagging.classifier
    learned.xpos_classifier = own_tagging.classifier if own_tagging else None
    learned.lemmatizer = lemmatizing.rewriter if lemmatizing else None
    return learned


def cross_tag(text: Text) -> Text:
    """The text with the kind of errors that a tagger makes on new text.

    A brief tagger learns from each half, and tags the other.
    """
    halves = np.arange(text.sentence_count) % 2
    parts = [text.take(np.flatnonzero(halves == half)) for half in range(2)]
    if any(part.is_guessed.all() for part in parts):
        return text
    found = []
    for part, other in zip(parts, parts[::-1]):
        backbone, (bundles, task) = _backbone(other), _bundle_task(other)
        fit(backbone, _runs(other), [task], min(FOLD_EPOCHS * len(other), MOST_FOLD_WORDS))
        found.append(_bundles(backbone, bundles, task, part))
    order = np.argsort(np.argsort(halves.repeat(text.lengths), kind="stable"))
    predicted = Column.join(found)[order]
    return replace(text, tags=predicted.map(_tag_of), feats=predicted.rename(_feats_of))


def _backbone(text: Text) -> Backbone:
    return Backbone.untrained(text.forms, width=WIDTH, most_pieces=MOST_PIECES, stack=STACK)


def _runs(text: Text) -> Runs:
    return Runs(text.forms, text.starts)


def _bundles(backbone: Backbone, bundles: list[str], task: Labelling, text: Text) -> Column:
    return Column(bundles, task.classifier(backbone(_runs(text))))


def _accuracy(backbone: Backbone, bundles: list[str], task: Labelling, text: Text) -> float | None:
    is_right = _bundles(backbone, bundles, task, text).map(_tag_of) == text.tags
    return None if text.is_guessed.all() else float(is_right[~text.is_guessed].mean())


def _tag_of(bundle: str) -> int:
    return TAG.get(bundle.partition("|")[0].removeprefix("POS="), TAG["X"])


def _feats_of(bundle: str) -> str:
    return bundle.partition("|")[2] or "_"


def _bundle(tag: str, feats: str) -> str:
    features = (f for f in in_order(feats).split("|") if f != "_" and not f.startswith("POS="))
    return "|".join([f"POS={tag}", *features])


def _bundle_task(text: Text) -> tuple[list[str], Labelling]:
    given = Column(list(UPOS), text.tags).combine(text.feats, _bundle).rename(str)
    counts = Counter(given[np.flatnonzero(~text.is_guessed)].tolist())
    common = {bundle: set(bundle.split("|")) for bundle, n in counts.most_common() if n >= LEAST}

    def nearest(bundle: str) -> str:
        """The recurring bundle of the same tag that differs least, or else the bare tag."""
        if bundle in common:
            return bundle
        tag, parts = bundle.partition("|")[0], set(bundle.split("|"))
        alike = (other for other in common if tag in common[other])
        return min(alike, key=lambda other: len(parts ^ common[other]), default=tag)

    return _labelling(given.rename(nearest), ~text.is_guessed, SPACE_BUNDLE)


def _xpos_task(text: Text) -> tuple[list[str], Labelling | None]:
    # In a sentence that has XPOS, a blank is a label like any other.
    is_given = np.logical_or.reduceat(text.xpos.map("_".__ne__, bool), text.starts[:-1])
    is_given = is_given.repeat(text.lengths) & ~text.is_guessed
    xpos = text.xpos.rename(lambda tag: "" if tag == "_" else tag)
    is_given &= np.bincount(xpos.ids, is_given)[xpos.ids] >= LEAST
    return _labelling(xpos, is_given, SPACE_XPOS) if is_given.any() else ([], None)


def _labelling(given: Column, is_known: Array, first: str) -> tuple[list[str], Labelling]:
    labels = [first, *sorted(set(given[np.flatnonzero(is_known)].tolist()) - {first})]
    numbers = {label: number for number, label in enumerate(labels)}
    truths = np.where(is_known, given.map(lambda label: numbers.get(label, UNKNOWN)), UNKNOWN)
    return labels, Labelling(labels, truths, WIDTH)


def _lemma_task(text: Text) -> Rewriting | None:
    is_given = text.lemmas.map("_".__ne__, bool)
    if not is_given.any():
        return None
    between = cache(Edit.between)
    pairs = zip(text.forms.tolist(), text.lemmas.tolist())
    truths = [None if lemma == "_" else between(form, lemma) for form, lemma in pairs]
    return Rewriting(text.forms, truths, text.lemmas[np.flatnonzero(is_given)], WIDTH)
