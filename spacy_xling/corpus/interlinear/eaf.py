"""An ELAN file as a forest: each tier under its parent, and each annotation under its own."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from .. import xml_tree
from ..input_file import InputFile
from ..xml_tree import Element

_TICK = 1e-4  # Milliseconds between time slots that have an order but no time.


@dataclass(slots=True, eq=False)
class Annotation:
    line: int
    value: str
    start: float = 0
    end: float = 0
    is_timed: bool = False  # Or else the times only give the order.
    parent: "Annotation | None" = None
    children: dict[str, list["Annotation"]] = field(default_factory=dict)  # By tier, in order.


@dataclass(eq=False)
class Tier:
    name: str
    kind: str  # Its linguistic type.
    speaker: str
    language: str
    line: int
    divides: bool = False  # Whether an annotation of its parent may have several of its own.
    parent: "Tier | None" = None
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def lineage(self) -> list["Tier"]:
        """From its root down to itself."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self.annotations if annotation.value]

    def under(self, annotation: Annotation, owner: "Tier") -> list[Annotation]:
        """Its annotations that descend from one of the tier `owner`."""
        if self is owner or not self.parent:
            return [annotation] if self is owner else []
        above = self.parent.under(annotation, owner)
        return [child for one in above for child in one.children.get(self.name, ())]

    def hang_from(self, parent: "Tier") -> None:
        """Give each annotation the parent that holds it in time, or else the last before it."""
        self.parent = parent
        holders = sorted(parent.annotations, key=lambda holder: holder.start)
        starts = [holder.start for holder in holders]
        for annotation in self.annotations if holders else ():
            middle = (annotation.start + annotation.end) / 2
            annotation.parent = holders[max(bisect_right(starts, middle) - 1, 0)]
            annotation.parent.children.setdefault(self.name, []).append(annotation)


def read_tiers(file: InputFile) -> list[Tier]:
    """Parents come before their children."""
    found: dict[str, list[Element]] = {"TIER": [], "TIME_SLOT": [], "LINGUISTIC_TYPE": []}
    for element in xml_tree.elements(file.stream(), file.origin, found, ["ANNOTATION_VALUE"]):
        found[element.name].append(element)
    kinds = {
        kind.get("LINGUISTIC_TYPE_ID"): kind.get("CONSTRAINTS") for kind in found["LINGUISTIC_TYPE"]
    }
    clock = _Clock(found["TIME_SLOT"])
    tiers: dict[str, Tier] = {}
    by_id: dict[str, Annotation] = {}
    for element in _parents_first(found["TIER"], file):
        names = ("TIER_ID", "LINGUISTIC_TYPE_REF", "PARTICIPANT", "LANG_REF")
        name, kind, speaker, language = map(element.get, names)
        tier = tiers[name] = Tier(name, kind, speaker, language, element.line)
        tier.parent = tiers.get(element.get("PARENT_REF"))
        aligned = element.below("ANNOTATION", "ALIGNABLE_ANNOTATION")
        if tier.parent:
            clock.interpolate(aligned)
        for one in aligned:
            annotation = by_id[one.get("ANNOTATION_ID")] = _annotation(one)
            annotation.start, annotation.end, annotation.is_timed = clock.span(one)
            tier.annotations.append(annotation)
        tier.annotations.sort(key=lambda annotation: (annotation.start, annotation.end))
        if tier.parent and aligned:
            tier.hang_from(tier.parent)
        for one in _chained(element.below("ANNOTATION", "REF_ANNOTATION")):
            if not (parent := by_id.get(one.get("ANNOTATION_REF"))):
                file.note(one.line, "an annotation is skipped, as its parent is missing")
                continue
            annotation = by_id[one.get("ANNOTATION_ID")] = _annotation(one)
            annotation.start, annotation.end, annotation.parent = parent.start, parent.end, parent
            siblings = parent.children.setdefault(name, [])
            siblings.append(annotation)
            tier.divides |= len(siblings) > 1
            tier.annotations.append(annotation)
        is_split = bool(aligned) or "Subdivision" in kinds.get(kind, "")
        tier.divides |= is_split and tier.parent is not None
    return list(tiers.values())


def _annotation(element: Element) -> Annotation:
    return Annotation(element.line, "".join(value.text for value in element.children))


def _parents_first(elements: list[Element], file: InputFile) -> Iterator[Element]:
    waiting: dict[str, list[Element]] = {}
    for element in elements:
        waiting.setdefault(element.get("PARENT_REF"), []).append(element)
    level = waiting.pop("", [])
    for _ in range(xml_tree.DEEPEST):
        yield from level
        level = [child for parent in level for child in waiting.pop(parent.get("TIER_ID"), [])]
    for element in (*level, *(lost[0] for lost in waiting.values())):
        problem = f"the tier {element.get('TIER_ID')} does not lead up to a top tier"
        raise file.error(element.line, f"{problem}. Give it another parent in ELAN.")


def _chained(elements: list[Element]) -> Iterator[Element]:
    """Each after the one that it names as PREVIOUS_ANNOTATION."""
    unseen = {element.get("ANNOTATION_ID"): element for element in elements}
    for element in elements:
        chain, name = [], element.get("ANNOTATION_ID")
        while name in unseen:
            chain.append(unseen.pop(name))
            name = chain[-1].get("PREVIOUS_ANNOTATION")
        yield from reversed(chain)


class _Clock:
    """A time for every slot, though the file need not give one."""

    def __init__(self, slots: list[Element]) -> None:
        self.times: dict[str, float] = {}
        self.given: set[str] = set()
        time = 0.0
        for slot in slots:
            name, value = slot.get("TIME_SLOT_ID"), slot.get("TIME_VALUE")
            time = self.times[name] = float(value) if value.isdecimal() else time + _TICK
            if value.isdecimal():
                self.given.add(name)

    def span(self, element: Element) -> tuple[float, float, bool]:
        first, last = element.get("TIME_SLOT_REF1"), element.get("TIME_SLOT_REF2")
        return self.times.get(first, 0), self.times.get(last, 0), {first, last} <= self.given

    def interpolate(self, elements: list[Element]) -> None:
        """Spread a time subdivision's unaligned slots evenly along their chain."""
        following = {e.get("TIME_SLOT_REF1"): e.get("TIME_SLOT_REF2") for e in elements}
        ends = set(following.values())
        for first in [slot for slot in following if slot in self.given or slot not in ends]:
            chain = [first, following.pop(first)]
            while chain[-1] not in self.given and chain[-1] in following:
                chain.append(following.pop(chain[-1]))
            start, end = self.times.get(first, 0), self.times.get(chain[-1], 0)
            for step, slot in enumerate(chain[1:-1], 1):
                self.times[slot] = start + (end - start) * step / (len(chain) - 1)
