"""From a word's morphs to its tag, lemma, gloss and segmentation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...text.ud import TAG
from ..glosses import is_lexical
from ..punctuation import is_punctuation
from ..starter import usual_meaning
from ..words import Word

JOINERS = ("-", "=", "~")
_NOTHING = re.compile(r"[-=~]?(<not sure>|\*+|\?+|_)[-=~]?", re.I)


@dataclass(slots=True)
class Morph:
    """Affixes and clitics have a hyphen or = on the side that joins."""

    form: str = ""
    gloss: str = ""
    tag: str = ""
    lemma: str = ""
    is_affix: bool = False  # Where the file says so in another way.

    @property
    def is_bound(self) -> bool:
        shown = self.form or self.tag
        return self.is_affix or shown.startswith(JOINERS) or shown.endswith(JOINERS)


def known(value: str) -> str:
    """Nothing, for the ways to write that a tag or gloss is not known yet."""
    return "" if _NOTHING.fullmatch(value) else value


def word_of(line: int, whole: Morph, morphs: Sequence[Morph] = ()) -> Word:
    """`whole` has what the file says of the word itself. Its stem gives what that lacks."""
    free = [morph for morph in morphs if not morph.is_bound or len(morphs) == 1]
    stem = max(free, key=lambda m: (bool(known(m.tag)), is_lexical(m.gloss)), default=Morph())
    tag = known(whole.tag) or known(_tag_of_stem(stem))
    if is_punctuation(whole.form) and not any(map(str.isalpha, tag)):
        is_gap = whole.form in ("***", "???")
        return Word(line, whole.form, "" if is_gap else "PUNCT")
    misc = {
        "Gloss": _joined(morphs, [morph.gloss for morph in morphs]) or known(whole.gloss),
        "MSeg": _joined(morphs, [morph.form for morph in morphs]),
    }
    return Word(line, whole.form, tag, known(whole.lemma) or known(stem.lemma), misc=misc)


def _tag_of_stem(morph: Morph) -> str:
    """Of t-r-en, glossed INC-3SG-do and tagged TAM-AGR-V, it is V. A tag pro-form stays whole."""
    cells = (morph.form, morph.gloss, morph.tag)
    forms, glosses, tags = (re.split("[-=]", cell.strip("-=")) for cell in cells)
    if len(tags) == 1 or len(tags) not in (len(forms), len(glosses)):
        return morph.tag.strip("-=")
    if len(glosses) != len(tags):
        glosses = [""] * len(tags)
    if len(forms) != len(tags):
        forms = glosses

    def likelihood(at: int) -> tuple[bool, bool, int]:
        return is_lexical(glosses[at]), usual_meaning(tags[at]) in TAG, len(forms[at])

    return tags[max(range(len(tags)), key=likelihood)]


def _joined(morphs: Sequence[Morph], values: list[str]) -> str:
    """As dog-PL=TOP, with the morphs' own joiners, and ? for a gap."""
    values = [known(value).strip("-=~ ") for value in values]
    if not any(values):
        return ""
    parts = [values[0] or "?"]
    for before, morph, value in zip(morphs, morphs[1:], values[1:]):
        edges = before.form[-1:] + morph.form[:1]
        parts += ("=" if "=" in edges else "~" if "~" in edges else "-", value or "?")
    return "_".join("".join(parts).split())
