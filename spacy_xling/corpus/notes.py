"""Repairs and oddities, counted, so that each kind is told once."""

import logging
from dataclasses import dataclass

log = logging.getLogger(__name__)


@dataclass
class _Cases:
    first_place: str
    count: int = 0


class Notes(dict[str, _Cases]):
    def add(self, place: str, message: str, count: int = 1) -> None:
        self.setdefault(message, _Cases(place)).count += count

    def merge(self, other: "Notes") -> None:
        for message, cases in other.items():
            self.add(cases.first_place, message, cases.count)

    def tell(self) -> None:
        for message, cases in self.items():
            log.warning("%s: %s (%s in all)", cases.first_place, message, f"{cases.count:,}")
