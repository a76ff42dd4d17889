"""Base noun phrases from UD relations, whichever side the modifiers stand on."""

from collections.abc import Iterator

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

from ..text.ud import universal

NOMINALS = {"NOUN", "PROPN", "PRON"}
MODIFIERS = {"det", "amod", "nummod", "clf", "compound", "flat", "fixed", "goeswith"}


def find(tokens: Doc | Span) -> Iterator[tuple[int, int, int]]:
    doc, taken = tokens.doc, 0
    if not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    label = doc.vocab.strings.add("NP")
    for head in tokens:
        if head.pos_ not in NOMINALS or (_modifies(head) and head.head.pos_ in NOMINALS):
            continue
        inside = {word.i for child in head.children if _modifies(child) for word in child.subtree}
        start, end = head.i, head.i + 1
        while start - 1 in inside and start > max(taken, tokens[0].i):
            start -= 1
        while end in inside and end <= tokens[-1].i:
            end += 1
        while doc[end - 1].is_space and end - 1 > head.i:
            end -= 1
        if start >= taken:
            yield start, end, label
            taken = end


def _modifies(token: Token) -> bool:
    is_possessive = token.dep_.startswith("nmod") and token.pos_ in ("PRON", "DET")
    return universal(token.dep_) in MODIFIERS or (is_possessive and not any(token.children))
