"""Relations as users type them, in corrected trees and in rules."""

from collections.abc import Iterable
from difflib import get_close_matches

from ..text.ud import RELATIONS

# Names from UD version 1, from spaCy's English pipelines and from school grammar.
OTHER_NAMES = {
    **{"dobj": "obj", "neg": "advmod", "name": "flat", "mwe": "fixed", "remnant": "orphan"},
    **{"nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass"},
    **{"foreign": "flat:foreign", "poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt"},
    **{"prep": "case", "pobj": "obl", "dative": "iobj", "agent": "obl:agent", "num": "nummod"},
    **{"subj": "nsubj", "sbj": "nsubj", "subject": "nsubj", "object": "obj"},
}


def folded(label: str) -> str:
    """In lower case, with no spaces."""
    return "".join(label.lower().split())


def objection(label: str) -> str | None:
    """Why a folded label is no relation, with the nearest that is one. Any subtype will do."""
    relation, colon, subtype = label.partition(":")
    if label == "root" or (relation in RELATIONS and bool(colon) == bool(subtype)):
        return None
    meant = OTHER_NAMES.get(relation) or nearest(relation, (*RELATIONS, "root"))
    if subtype and ":" not in meant and meant != "root":
        meant += f":{subtype}"
    return f"{label!r} is no UD relation. The nearest is {meant}."


def nearest(typed: str, names: Iterable[str]) -> str:
    """The name that is most like what was typed, whatever its letter case."""
    by_lower = {name.lower(): name for name in names}
    return by_lower[get_close_matches(typed.lower(), by_lower, n=1, cutoff=0)[0]]
