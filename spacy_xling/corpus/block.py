"""A run of CoNLL-U sentences that can be written back byte for byte."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from conllu.parser import parse_comment_line

from ..errors import XlingError
from .tagset import TagMap, UnknownTags
from .text import TAG, UNKNOWN, Array, Column, Text, select
from .trees import find_fault

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMNS = 10


@dataclass
class Block:
    origin: str
    lines: list[str]  # Without their newlines. A blank one follows each sentence.
    numbers: Sequence[int]  # Where each line comes from in the origin.
    places: list[int]  # Each word's line.
    columns: list[list[str]]  # The words' cells. These, not `lines`, are written.
    starts: Array
    tags: Array

    def __len__(self) -> int:
        return len(self.places)

    def error(self, word: int, problem: str) -> XlingError:
        return XlingError.at(self.origin, self.numbers[self.places[word]], problem)

    def map_tags(self, tag_map: TagMap, tidy: bool) -> UnknownTags:
        """Set `tags`. UPOS changes where it was blank or mapped, and always with `tidy`."""
        upos, xpos = self.columns[UPOS], self.columns[XPOS]
        unknown, column = UnknownTags(), Column.of(upos)
        self.tags = column.map(lambda tag: TAG.get(tag_map.mapped(tag) or tag, UNKNOWN))
        to_change = column.map(lambda tag: tag not in TAG or tag_map.mapped(tag) not in (None, tag))
        for word in np.flatnonzero(to_change).tolist():
            own = xpos[word] if upos[word] == "_" else upos[word]
            tag = tag_map.get(own) or tag_map.mapped(xpos[word])
            if tag is None:
                if own == "_":
                    raise self.error(word, "the word has no tag. Fill in its UPOS or XPOS.")
                place = f"{self.origin}, line {self.numbers[self.places[word]]}"
                unknown.add(own, place, 1, [self.columns[FORM][word]])
                continue
            self.tags[word] = TAG[tag]
            if tidy or upos[word] == "_" or tag_map.mapped(own) or tag_map.mapped(xpos[word]):
                upos[word] = tag
                if own.upper() == tag:
                    continue
                if xpos[word] == "_":
                    xpos[word] = own
                elif xpos[word] != own:
                    self.set_misc(word, "OriginalTag", own.replace("|", ","))
        return unknown

    @cached_property
    def text(self) -> Text:
        """The words, tags and features, without trees."""
        forms, feats = Column.of(self.columns[FORM]), Column.of(self.columns[FEATS])
        return Text.tagged(forms, self.tags, feats, self.starts)

    def trees(self, *, complete: bool = False, one_root: bool = False) -> Text:
        """The text with its arcs, checked. A blank HEAD is UNKNOWN."""
        cells = Column.of(self.columns[HEAD])
        heads = cells.map(lambda cell: UNKNOWN if cell == "_" else _number(cell))
        word, problem = find_fault(heads, self.starts, complete, one_root)
        if problem:
            sentence = int(self.starts.searchsorted(word, "right")) - 1
            name = self.comment(sentence, "sent_id")
            form, head = self.columns[FORM][word], self.columns[HEAD][word]
            where = f"in sentence {name}, " if name else ""
            raise self.error(word, f"{where}the word {form!r} with HEAD {head} {problem}")
        return replace(self.text, heads=heads, deprels=Column.of(self.columns[DEPREL]))

    def set_trees(self, text: Text) -> None:
        numerals = [str(head) for head in range(text.heads.max(initial=0) + 1)]
        self.columns[HEAD] = Column(numerals, text.heads).tolist()
        self.columns[DEPREL] = text.deprels.tolist()

    def set_confidence(self, chances: Array) -> None:
        for word, chance in enumerate(chances.tolist()):
            self.set_misc(word, "HeadConfidence", f"{chance:.2f}")

    def set_misc(self, word: int, name: str, value: str) -> None:
        others = self.columns[MISC][word].split("|")
        kept = [entry for entry in others if entry != "_" and not entry.startswith(name + "=")]
        self.columns[MISC][word] = "|".join([*kept, f"{name}={value}"])

    @cached_property
    def _line_bounds(self) -> list[int]:
        return [0, *(self.lines.index("", self.places[end - 1]) + 1 for end in self.starts[1:])]

    def sentence_lines(self, sentence: int) -> list[str]:
        return self.lines[self._line_bounds[sentence] : self._line_bounds[sentence + 1]]

    def comment(self, sentence: int, name: str) -> str | None:
        comments = (line for line in self.sentence_lines(sentence) if line.startswith("#"))
        return dict(pair for line in comments for pair in parse_comment_line(line)).get(name)

    def without(self, fingerprints: Container[str]) -> "Block":
        """The block less the sentences that have these fingerprints."""
        kept = np.flatnonzero([key not in fingerprints for key in self.text.fingerprints()])
        words, starts = select(self.starts, kept)
        lines = select(np.array(self._line_bounds), kept)[0]
        return Block(
            self.origin,
            [self.lines[line] for line in lines],
            [self.numbers[line] for line in lines],
            lines.searchsorted(np.array(self.places, int)[words]).tolist(),
            [[cells[word] for word in words] for cells in self.columns],
            starts,
            self.tags[words],
        )

    def to_conllu(self) -> str:
        return "\n".join([*self._current_lines(), ""])

    def sentences(self) -> Iterator[str]:
        """Each sentence as CoNLL-U."""
        lines = self._current_lines()
        return ("\n".join([*lines[first:last], ""]) for first, last in pairwise(self._line_bounds))

    def _current_lines(self) -> list[str]:
        lines = self.lines.copy()
        for place, line in zip(self.places, map("\t".join, zip(*self.columns))):
            lines[place] = line
        return lines


def _number(cell: str) -> int:
    return int(cell) if cell.isdecimal() and len(cell) < 10 else 10**10
