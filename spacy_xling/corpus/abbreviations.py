"""The tables in data/ that say what linguists' abbreviations mean in UD."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from .features import in_order

Features = dict[str, str]


@cache
def table(name: str) -> dict[str, Features]:
    """Each spelling's features. A part of speech is among them, as `upos`."""
    lines = (files("spacy_xling") / "data" / f"{name}.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name: features_in(feats) for names, feats in rows for name in names.split()}


def features_in(feats: str) -> Features:
    return dict(pair.partition("=")[::2] for pair in feats.split("|") if "=" in pair)


def feats_cell(features: Mapping[str, str]) -> str:
    """What is not a UD feature is left out."""
    return in_order("|".join(map("=".join, features.items())))
