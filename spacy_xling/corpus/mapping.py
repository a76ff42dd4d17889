"""Giving a block's words their universal tags."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.ud import TAG
from . import features
from .block import Block
from .fields import Field
from .starter import UnknownTags
from .tagset import OPEN, UNIVERSAL, TagMap, Target


class _Mapped(NamedTuple):
    """What a word's tags come to."""

    tag: str  # A universal tag, or nothing.
    upos: str  # What to write for it.
    xpos: str
    feats: str = "_"  # To add.
    original: str = ""  # Its own tag, if XPOS is taken.
    unknown: str = ""  # Its own tag, if the map lacks that.
    note: str = ""


def map_tags(block: Block, tag_map: TagMap) -> UnknownTags:
    """Set `block.tags`, and write what the map adds or changes."""
    upos = block[Field.UPOS]
    block.tags = upos.map(lambda tag: TAG.get(tag, UNKNOWN))
    is_universal = block.tags != UNKNOWN
    if is_universal.all() and not tag_map.tags and not tag_map.forms:
        return UnknownTags()

    # Beside universal tags, an XPOS that nothing maps is not a stand-in for a missing one.
    needs_xpos = 2 * is_universal.sum() <= len(block)
    named_forms = Column.blank(len(block))
    if tag_map.forms:
        named_forms = block[Field.FORM].rename(lambda form: form if tag_map.of_form(form) else "_")
    kinds = upos.combine(block[Field.XPOS], "{}\t{}".format).combine(named_forms, "{}\t{}".format)
    results = [
        _mapped(
            *kind.split("\t"), tag_map=tag_map, converted=block.converted, needs_xpos=needs_xpos
        )
        for kind in kinds.values
    ]

    def column(name: str) -> Column:
        return Column([getattr(result, name) for result in results], kinds.ids).rename(str)

    block.tags = column("tag").map(lambda tag: TAG.get(tag, UNKNOWN))
    block[Field.UPOS], block[Field.XPOS] = column("upos"), column("xpos")
    block.set_misc("OriginalTag", column("original"))
    if (added := column("feats")).values != ["_"]:
        block[Field.FEATS] = block[Field.FEATS].combine(added, _with_features)
    for note, concerned in _groups(column("note")):
        block.note(concerned, note)
    return _unknown_tags(block, column("unknown"))


def _mapped(
    upos: str, xpos: str, form: str, *, tag_map: TagMap, converted: bool, needs_xpos: bool
) -> _Mapped:
    own = xpos if upos == "_" else upos
    if tag_map.spares_universal and upos in TAG:
        return _Mapped(upos, upos, xpos)
    if converted and upos in TAG and not tag_map.mapped(upos):
        # An analyser's format has made this tag from XPOS, so the user's word on XPOS overrules it.
        by_xpos = tag_map.mapped(xpos)
        own = xpos if by_xpos and by_xpos.upos != OPEN else own
    target = _target(own, xpos, form, tag_map)
    if target is None:
        is_untagged = own == "_" or (upos == "_" and not needs_xpos)
        return _Mapped("", upos, xpos, unknown="" if is_untagged else own)

    tag, note = target.upos, ""
    if tag == OPEN:
        tag, note = "", f"the tag map has {OPEN} for the word's tag, so it counts as having none"
    elif target is tag_map.tags.get("*") and own != "*":
        note = "only the tag map's * matches the word's tag"
    elif own == upos and tag == UNIVERSAL.get(own.upper()) and not converted:
        if own.upper() != tag:  # UD 1's CONJ, and the like, keep their bytes.
            return _Mapped(tag, upos, xpos, target.feats)
        note = "UPOS is written in capitals" if own != tag else ""

    is_own_kept = own.upper() == tag or own == xpos
    if is_own_kept or xpos == "_":
        kept = xpos if is_own_kept else own.replace(" ", "_")
        return _Mapped(tag, tag or "_", kept, target.feats, note=note)
    return _Mapped(tag, tag or "_", xpos, target.feats, own.replace("|", ","), note=note)


def _target(own: str, xpos: str, form: str, tag_map: TagMap) -> Target | None:
    """The first of the form, the tag and XPOS that is known. The others add their features."""
    by_form = tag_map.of_form(form) if form != "_" else None
    by_tag, by_xpos = tag_map.of_tag(own), tag_map.mapped(xpos)
    if by_tag and by_xpos and by_xpos.upos != by_tag.upos:
        by_xpos = None
    found = [target for target in (by_form, by_tag, by_xpos) if target]
    if not any(target.feats != "_" for target in found[1:]):
        return found[0] if found else None
    return Target(found[0].upos, reduce(features.merge, (target.feats for target in found)))


def _with_features(given: str, added: str) -> str:
    if added == "_":
        return given
    return "|".join([features.merge(given, added), *features.split(given)[1]])


def _groups(column: Column) -> list[tuple[str, Array]]:
    return [(value, column.ids == index) for index, value in enumerate(column.values) if value]


def _unknown_tags(block: Block, tags: Column) -> UnknownTags:
    unknown = UnknownTags()
    by_tag = np.argsort(tags.ids, kind="stable")
    for tag, words in zip(tags.values, np.split(by_tag, np.bincount(tags.ids).cumsum())):
        if tag:
            unknown.add(tag, block.place(words[0]), len(words), block[Field.FORM][words].values)
    return unknown
