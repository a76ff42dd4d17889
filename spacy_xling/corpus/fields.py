"""CoNLL-U's ten fields, and the entries that we read or write in the last."""

from enum import IntEnum

NO_SPACE = "SpaceAfter=No"


class Field(IntEnum):
    ID = 0
    FORM = 1
    LEMMA = 2
    UPOS = 3
    XPOS = 4
    FEATS = 5
    HEAD = 6
    DEPREL = 7
    DEPS = 8
    MISC = 9


def misc_value(misc: str, name: str) -> str:
    """The value of one entry of a MISC cell, or `_`."""
    entries = (entry.partition("=") for entry in misc.split("|"))
    return next((value for key, _, value in entries if key == name and value), "_")


def misc_with(misc: str, name: str, value: str) -> str:
    """A MISC cell with this entry at its end; or, with no value, without the entry."""
    kept = [entry for entry in misc.split("|") if entry.partition("=")[0] not in ("_", name)]
    return "|".join([*kept, f"{name}={value}"] if value else kept) or "_"
