"""IDs for the sentences that have none, unlike any other in the corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..errors import XlingError
from . import files
from .chunks import Chunk
from .input_file import InputFile
from .words import Sentence

_NUMBERED = re.compile(r"sent_id[ \t]*=[ \t]*([0-9]{1,18})[ \t]*\n")


class SentenceIds(Iterator[int]):
    """Counts on from the highest number that the corpus's CoNLL-U files use as an ID."""

    def __init__(self, paths: Sequence[Path], encoding: str | None) -> None:
        self._paths, self._encoding = paths, encoding
        self._given: Counter[str] = Counter()  # By other formats, such as a record's reference.
        self._highest_given = 0

    @cached_property
    def _last(self) -> int:
        """Found only once an ID is needed, so that valid CoNLL-U is read once."""
        on_disk = [path for path in self._paths if path != files.STDIN and path.is_file()]
        return max((_highest_id(path, self._encoding) for path in on_disk), default=0)

    def __next__(self) -> int:
        return self._take(1)

    def _take(self, count: int) -> int:
        """The first of so many free numbers."""
        self._last = max(self._last, self._highest_given) + count
        return self._last - count + 1

    def reserved_for(self, chunk: Chunk) -> Chunk:
        """Set numbers aside for CoNLL-U that lacks IDs, so that any worker can fill them in."""
        count = chunk.conllu.count(b"\n1\t") + chunk.conllu.startswith(b"1\t")
        if chunk.conllu.count(b"# sent_id = ") == count:
            return chunk
        if self._paths == [files.STDIN]:  # It cannot be read ahead.
            self._last = max([self._last, *map(int, _NUMBERED.findall(chunk.conllu.decode()))])
        return replace(chunk, first_id=self._take(count))

    def made_unique(self, sentences: Iterable[Sentence], file: InputFile) -> Iterator[Sentence]:
        """An ID that a format gives loses its spaces, and gains a suffix if it is taken."""
        if len(self._paths) == 1:  # Then there is no CoNLL-U file to look through.
            self._paths = []
        for sentence in sentences:
            if name := re.sub(r"[\s/]+", "_", sentence.comments.pop("sent_id", "").strip()):
                sentence.comments["sent_id"] = self._claimed(name)
                if sentence.comments["sent_id"] != name and sentence.words:
                    file.note(
                        sentence.words[0].line, "the sentence's ID is taken, so it gets a suffix"
                    )
            yield sentence

    def _claimed(self, name: str) -> str:
        if re.fullmatch("[1-9][0-9]{0,17}", name):
            self._highest_given = max(self._highest_given, int(name))
            if int(name) <= self._last:
                self._given.setdefault(name, 1)
        unique = name
        while unique in self._given:
            self._given[name] += 1
            unique = f"{name}-{self._given[name]}"
        self._given[unique] = 1
        return unique


def _highest_id(path: Path, encoding: str | None) -> int:
    highest = 0
    with suppress(XlingError), files.open_bytes(path) as stream:  # It may not be text.
        for _, text in files.decode(stream, str(path), encoding):
            if "\n1\t" not in f"\n{text}" or text.startswith("# global.columns"):
                break
            highest = max([highest, *map(int, _NUMBERED.findall(text))])
    return highest
