"""From the readings of Apertium's and Giella's analysers to words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from .abbreviations import Features, feats_cell, features_in, table
from .words import Word

COMPETING = "a word has several analyses, and the first is taken"
_COMPOUND_TAGS = frozenset(("cmp", "Cmp", "cmp-split"))


def analysed(line: int, form: str, lemma: str, tags: Sequence[str]) -> Word:
    """The part of speech is kept in XPOS, and a reading of several tags in MISC as Analysis."""
    upos, own, feats, listed = _meaning(tuple(tags))
    return Word(line, form, upos, lemma, own, feats, misc={"Analysis": listed} if listed else {})


@lru_cache(1 << 14)
def _meaning(tags: tuple[str, ...]) -> tuple[str, str, str, str]:
    known = table("analysers")
    plain = [tag for tag in tags if tag[0] != "@"]
    if plain in ([], ["?"]):
        return "", "", "", ""
    # What is derived from a verb may be a noun: V Der/NomAct N.
    derived = max((index for index, tag in enumerate(tags) if tag.startswith("Der")), default=0)
    classes = (
        (tag, known[tag][key])
        for key in ("upos", "alone")
        for tag in (*tags[derived:], *tags)
        if key in known.get(tag, ())
    )
    own, upos = next(classes, (plain[0], ""))
    features: Features = {}
    for tag in tags:
        if pair := known.get(f"{own}+{tag}"):
            upos = pair.get("upos", upos)
        if tag != own or "upos" not in known.get(tag, ()):
            features |= (
                pair or known.get(tag) or table("leipzig").get(tag.upper()) or features_in(tag)
            )
    if upos in ("VERB", "AUX") and features.keys() & {"Mood", "Tense"}:
        features.setdefault("VerbForm", "Fin")
    feats = feats_cell(features)
    return upos or own, own if upos else "", feats, "+".join(tags) if len(tags) > 1 else ""


def tokens(form: str, parts: Sequence[Word]) -> list[Word]:
    """A written unit, from the words that are joined in it. Their forms are their lemmas so far."""
    words: list[Word] = []
    for part in parts:
        if words and _COMPOUND_TAGS.intersection(words[-1].misc.get("Analysis", "").split("+")):
            lemma = words.pop().lemma + part.lemma  # UD does not split compounds.
            part = replace(part, form=lemma, lemma=lemma)
        words.append(part)
    # A multiword token may hold no space, so each written piece but the last is a word.
    *pieces, last = form.rsplit(maxsplit=len(words) - 1) if len(words) > 1 else [form]
    apart = [replace(word, form=piece) for word, piece in zip(words, pieces)]
    joined = words[len(pieces) :]
    if len(joined) == 1:
        return [*apart, replace(joined[0], form=last)]
    return [*apart, Word(joined[0].line, last, parts=joined)]
