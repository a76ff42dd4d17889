"""A source is named as UD names its files: en_ewt is a treebank of the language en."""

import re
from functools import cache

from . import assets


def language_of(source: str) -> str:
    return re.split("[-_.]", source)[0]


@cache
def family_of(source: str) -> str:
    """As the asset list has it. Any other language is a family of its own."""
    families = {asset.lang: asset.family for asset in assets.listed("source")}
    return families.get(language_of(source), language_of(source))
