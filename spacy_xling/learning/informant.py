"""A pretrained encoder, with the teacher and the tagger that read it."""

from pathlib import Path

from ..errors import XlingError
from ..parser.parser import Parser
from ..text.text import Text


class Informant:
    @classmethod
    def load(cls, teacher: Path | None, encoder_path: Path | None) -> "Informant":
        raise XlingError("This package has no teacher for an encoder.")

    def teacher_for(self, text: Text) -> Parser | None:
        return None

    def tag(self, text: Text) -> Text:
        return text
