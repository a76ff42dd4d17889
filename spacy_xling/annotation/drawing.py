"""Where the words and arcs of a tree go on the page. The report's template draws them."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import UPOS

# In pixels. Widths are those of an average letter, as we cannot know the reader's fonts.
FORM_LETTER, SMALL_LETTER, GAP = 10, 8, 16
LEVEL, LINE = 22, 17


@dataclass(frozen=True)
class Word:
    x: int
    form: str
    tag: str
    gloss: str


@dataclass(frozen=True)
class Arc:
    word: int
    deprel: str
    start: int  # The x at which it leaves the head. A root's arc comes straight down.
    end: int
    y: int  # Of its level part.


@dataclass(frozen=True)
class Drawing:
    words: list[Word]
    arcs: list[Arc]
    width: int
    height: int
    baseline: int  # Where the arcs end.
    is_rtl: bool


def draw(tree: Text) -> Drawing:
    """Lay out one sentence, in the direction of its script."""
    forms, deprels = tree.forms.tolist(), tree.deprels.tolist()
    tags = [UPOS[tag] for tag in tree.tags]
    glosses = ["" if gloss == "_" else gloss for gloss in tree.glosses.tolist()]
    widths = [
        GAP + max(FORM_LETTER * _cells(form), SMALL_LETTER * max(len(tag), _cells(gloss)))
        for form, tag, gloss in zip(forms, tags, glosses)
    ]
    heads = tree.head_positions
    xs = _centres(widths, heads, deprels)
    width, is_rtl = int(xs[-1] + max(widths[-1], 48) // 2), is_right_to_left("".join(forms))
    if is_rtl:
        xs = width - xs

    levels = _levels(heads)
    baseline = LEVEL * int(levels.max()) + LEVEL // 2
    arcs = []
    for word, head in enumerate(heads):
        start = xs[head] + 5 * np.sign(xs[word] - xs[head])  # Clear of the head's own arrow.
        arcs.append(Arc(word, deprels[word], start, xs[word], baseline - LEVEL * levels[word]))
    words = list(map(Word, xs.tolist(), forms, tags, glosses))
    height = baseline + LINE * (3 if any(glosses) else 2) + LINE // 2
    return Drawing(words, arcs, width, height, baseline, is_rtl)


def _centres(widths: list[int], heads: Array, deprels: list[str]) -> Array:
    """Words side by side, and further apart where an arc is too short for its label."""
    xs = np.cumsum(widths) - np.array(widths) // 2
    for word in np.argsort(np.abs(heads - np.arange(len(heads))), kind="stable"):
        left, right = sorted((word, heads[word]))
        if left < right:
            xs[right:] += max(0, SMALL_LETTER * len(deprels[word]) + GAP - xs[right] + xs[left])
    return xs


def _levels(heads: Array) -> Array:
    """Each arc passes over the shorter ones that it overlaps, and the root's is the highest."""
    words = np.arange(len(heads))
    levels, skyline = np.zeros((2, len(heads)), int)  # The second is of the gaps between words.
    for word in np.argsort(np.abs(heads - words), kind="stable"):
        if heads[word] != word:
            gaps = slice(*sorted((word, heads[word])))
            levels[word] = skyline[gaps] = skyline[gaps].max() + 1
    return np.where(heads == words, levels.max() + 1, levels)


def _cells(text: str) -> int:
    """Its width in letters. An accent adds nothing, and an East Asian character takes two."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)


def is_right_to_left(text: str) -> bool:
    classes = [unicodedata.bidirectional(letter) for letter in text]
    return classes.count("R") + classes.count("AL") > classes.count("L")
