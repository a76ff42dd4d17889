"""FEATS cells, in UD's spelling and order."""

import re
from functools import lru_cache

_FEATURE = re.compile(r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=((?:[A-Z0-9][A-Za-z0-9]*(?:,|$))+)")


@lru_cache(maxsize=1 << 14)
def split(cell: str) -> tuple[str, tuple[str, ...]]:
    """The cell's features as UD writes them, and its entries that are not features.

    Spaces go, and a feature that is given twice has the values of both.
    """
    found: dict[str, set[str]] = {}
    others = []
    for entry in cell.split("|"):
        if feature := _FEATURE.fullmatch("".join(entry.split())):
            found.setdefault(feature[1], set()).update(filter(None, feature[2].split(",")))
        elif entry.strip() not in ("", "_"):
            others.append(entry.strip())
    written = (f"{name}={','.join(sorted(found[name], key=str.lower))}" for name in found)
    return "|".join(sorted(written, key=str.lower)) or "_", tuple(others)


def in_order(cell: str) -> str:
    """Only the features. UD sorts them without regard to case, and spaCy with."""
    return split(cell)[0]


def merge(first: str, second: str) -> str:
    """The features of both cells. Where both have one, `first` wins."""
    entries = f"{in_order(second)}|{in_order(first)}".split("|")
    return in_order("|".join({entry.partition("=")[0]: entry for entry in entries}.values()))
