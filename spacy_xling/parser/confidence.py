"""From a parser's evidence to the chance that it is right."""

from typing import NamedTuple

from ..text.arrays import Array
from .search import Evidence

SAMPLES = 24


class Calibration(NamedTuple):
    """Stored with a parser as a plain list of these numbers."""

    floor: float = 0.04
    height: float = 0.92
    power: float = 1.2

    def chances(self, evidence: Evidence, *_: object) -> tuple[Array, Array]:
        """That each head is right, and that head and relation both are."""
        head, arc = (self.floor + self.height * votes**self.power for votes in evidence[:2])
        return head, arc
