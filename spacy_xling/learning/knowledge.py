"""What a user has besides tags."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..text.text import Text
from ..vectors.table import Credit
from .informant import Informant


@dataclass(frozen=True)
class Knowledge:
    trees: Text = field(default_factory=lambda: Text.join([]))  # Corrected. They may be partial.
    rules: Sequence[str] = ()
    credits: Sequence[Credit] = ()  # Of the trees.
    encoder: bool = False
    encoder_path: Path | None = None
    teacher: Path | None = None

    @cached_property
    def informant(self) -> Informant | None:
        """The encoder with its teacher and tagger, if any of the three options asks for it."""
        if not (self.encoder or self.encoder_path or self.teacher):
            return None
        return Informant.load(self.teacher, self.encoder_path)
