"""A source is named as UD names its files: en_ewt is a treebank of the language en."""

import re

# Only the families with several of the bundled parser's sources; any other language is its own.
FAMILIES = {
    "Germanic": "af da de en is nl no pcm sv",
    "Italic": "es fr it la pt ro",
    "Balto-Slavic": "cs hr lt lv pl ru sk sl uk",
    "Indo-Iranian": "fa hi sa",
    "Armenian": "hy hyw",
    "Turkic": "tr ug",
    "Sinitic": "lzh zh",
    "Semitic": "akk ar he",
}


def language_of(source: str) -> str:
    return re.split("[-_.]", source)[0]


def family_of(source: str) -> str:
    language = language_of(source)
    return next((name for name, codes in FAMILIES.items() if language in codes.split()), language)
