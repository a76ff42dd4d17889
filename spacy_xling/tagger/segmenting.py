"""Learning where sentences start, and which words a token stands for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..text.arrays import Array, select
from ..text.column import Column
from .backbone import Backbone, Runs
from .classifier import Classifier, Labelling
from .edits import BREAK, KEEP, Edit
from .fitting import fit, words_for
from .rewriter import Rewriter, Rewriting

SENTER: dict[str, Any] = {"width": 32, "most_pieces": 2000, "stack": (1, 2)}
SPLITTER: dict[str, Any] = {"width": 32, "most_pieces": 12_000, "stack": (1,)}
SENTER_EPOCHS, SPLITTER_EPOCHS, MOST_WORDS = 25, 40, 900_000
IN_ORDER = 3  # One pass in three keeps the order of the sentences, and the others shuffle them.
RUN = 4  # Sentences that are learned as one text.
LEAST_STEM = 3  # Letters that an unspelled token shares with a word, to teach about other tokens.


@dataclass
class Senter:
    backbone: Backbone
    classifier: Classifier

    @classmethod
    def learn(cls, sentences: Runs) -> "Senter":
        random, count = np.random.default_rng(0), len(sentences.starts) - 1
        size = len(sentences.forms.ids)
        forms = _directed_quotes(sentences._replace(starts=np.array([0, size]))).forms
        words = words_for(size, SENTER_EPOCHS, MOST_WORDS)
        orders = [
            random.permutation(count) if epoch % IN_ORDER else np.roll(np.arange(count), epoch)
            for epoch in range(words // size + 1)
        ]
        tokens, starts = select(sentences.starts, np.concatenate(orders))
        runs = Runs(forms[tokens], np.r_[starts[:-1:RUN], len(tokens)], sentences.spaces[tokens])
        truths = np.zeros(len(tokens), int)
        truths[starts[:-1]] = 1
        backbone = Backbone.untrained(forms, sees_spaces=True, **SENTER)
        task = Labelling(["inside", "start"], truths, backbone.outputs)
        fit(backbone, runs, [task], words, "Sentences")
        return cls(backbone, task.classifier)

    @property
    def outputs(self) -> int:
        return self.classifier.outputs

    def __call__(self, runs: Runs) -> Array:
        """1 for each token that starts a sentence."""
        return self.classifier(self.backbone(_directed_quotes(runs)))

    def pack(self) -> dict[str, Any]:
        return {"backbone": self.backbone.pack(), "classifier": self.classifier.pack()}

    @classmethod
    def unpack(cls, backbone: Any, classifier: Any) -> "Senter":
        return cls(Backbone.unpack(**backbone), Classifier.unpack(**classifier))


@dataclass
class Expander:
    """Rewrites a token as its words. It works in lower case, and gives the capitals back."""

    backbone: Backbone
    rewriter: Rewriter

    @classmethod
    def learn(cls, tokens: Runs, words: Sequence[Sequence[str]]) -> "Expander | None":
        """From each token's words. None if no way of splitting recurs."""
        if all(len(found) == 1 for found in words):
            return None
        forms = tokens.forms.rename(str.lower)
        known = Column.of([word.lower() for found in words for word in found])
        counts = Counter(known.tolist())
        truths = [_edit(form, found, counts) for form, found in zip(forms.tolist(), words)]
        backbone = Backbone.untrained(tokens.forms, **SPLITTER)
        task = Rewriting(forms, truths, known, backbone.outputs)
        if not any(BREAK in edit.new_front + edit.new_back for edit in task.rewriter.edits):
            return None
        fit(backbone, tokens, [task], words_for(len(words), SPLITTER_EPOCHS, MOST_WORDS), "Words")
        return cls(backbone, task.rewriter)

    def __call__(self, tokens: Runs) -> dict[int, Sequence[str]]:
        """The words of each token that has several, by its position."""
        forms, edits = tokens.forms, self.rewriter.edits
        chosen = self.rewriter(self.backbone(tokens), forms.rename(str.lower))
        places = np.flatnonzero(chosen)
        found = zip(places.tolist(), forms.ids[places].tolist(), chosen[places].tolist())
        expanded = (
            (place, _expand(forms.values[form], edits[edit])) for place, form, edit in found
        )
        return {place: words for place, words in expanded if len(words) > 1}

    def pack(self) -> dict[str, Any]:
        return {"backbone": self.backbone.pack(), "rewriter": self.rewriter.pack()}

    @classmethod
    def unpack(cls, backbone: Any, rewriter: Any) -> "Expander":
        return cls(Backbone.unpack(**backbone), Rewriter.unpack(**rewriter))


def _directed_quotes(runs: Runs) -> Runs:
    """With “ or ” for each straight quote: by the spaces around it, or else by turns."""
    forms, starts, spaces = runs
    quotes = np.flatnonzero(forms.map('"'.__eq__, bool))
    ids, opens, last_run = forms.ids.copy(), False, 0
    for quote, run in zip(quotes.tolist(), starts.searchsorted(quotes, "right").tolist()):
        before, after = spaces[quote - 1] or quote == starts[run - 1], spaces[quote]
        opens = bool(before) if before != after else (run != last_run or not opens)
        ids[quote], last_run = len(forms.values) + (not opens), run
    return runs._replace(forms=Column([*forms.values, "“", "”"], ids))


def _edit(token: str, words: Sequence[str], counts: Counter[str]) -> Edit:
    """It keeps the rarest word, since the others are the ones that recur with new words."""
    if len(words) == 1:
        return KEEP
    words = [word.lower() for word in words]
    rarest = min(range(len(words)), key=lambda index: (counts[words[index]], -len(words[index])))
    before, stem, after = words[:rarest], words[rarest], words[rarest + 1 :]
    front, back = BREAK.join([*before, ""]), BREAK.join(["", *after])
    if "".join(words) == token:
        return Edit("".join(before), front, "".join(after), back)
    place = slice(len(front), len(front) + len(stem))
    return Edit.between(token, front + stem + back, place, LEAST_STEM)


@lru_cache(1 << 16)
def _expand(token: str, edit: Edit) -> Sequence[str]:
    words = edit.apply(token.lower()).split(BREAK)
    if "".join(words) == token.lower() and len(token.lower()) == len(token):
        return [token[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words
