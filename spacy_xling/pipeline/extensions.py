"""The attributes that the parser adds to tokens."""

from spacy.tokens import Token

HEAD_CONFIDENCE, ARC_CONFIDENCE = "head_confidence", "arc_confidence"


def register() -> None:
    for name in (HEAD_CONFIDENCE, ARC_CONFIDENCE):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
