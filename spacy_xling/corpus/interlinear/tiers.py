"""What projects call their markers and tiers, and what to say when the names do not tell."""

import re
from collections.abc import Mapping, Sequence

from ..input_file import InputFile

NO_TAGS = "none"  # In --columns, for text that has no tier of tags.
# For each role, the usual names, with the surest first.
NAMES = {
    role: names.split()
    for role, names in {
        "word": "tx t wd word words w mot tok token tokens text txt",
        "morph": "mb m mor morph morphs morpheme morphemes mph mo mr",
        "tag": "ps pos upos p msa partofspeech wordclass postag cat category rx tag tags",
        "gloss": "ge g gl gls gloss glosses glo gn",
        "lemma": "lemma lemmas lem lx cf",
        "translation": "ft f l fte fe ftn fn ftr ftf tr trans translation freetranslation",
        "reference": "ref reference segnum rf r",
    }.items()
}


def translation_comment(language: str) -> str:
    """As UD names it: text_en. Where the language is not known, the tier's name stands for it."""
    return "text_" + re.sub(r"\W+", "_", language).strip("_")


def describe(chosen: Mapping[str, Sequence[str]]) -> str:
    return "; ".join(f"{role}: {', '.join(names)}" for role, names in chosen.items() if names)


def ask(
    file: InputFile, line: int, problem: str, examples: Mapping[str, Sequence[str]]
) -> Exception:
    """An error that lists the candidates, each with its first values."""
    listed = (
        f"  {name}: {' | '.join(' '.join(value.split()) for value in values[:6])[:70]}"
        for name, values in examples.items()
        if values
    )
    advice = (
        "Name those of the words and of their tags with --columns WORDS,TAGS, and add any of "
        f"lemma=, gloss= and translation=. If there are no tags, write {NO_TAGS}. The file has:"
    )
    return file.error(line, "\n".join([f"{problem} {advice}", *listed]))
