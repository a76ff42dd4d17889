"""A run of CoNLL-U sentences that can be written back byte for byte.

The bytes stay as they are. A column is decoded when it is asked for, once for each distinct
value, and changed columns are spliced in on writing.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from conllu.parser import parse_comment_line

from ..compiled import kernel
from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array, distinct, starts_of
from ..text.column import Column
from ..text.text import Text
from ..text.trees import find_fault
from ..text.ud import TAG, UPOS
from .fields import Field, misc_value, misc_with
from .tagset import TagMap, UnknownTags

CONFIDENCES = ("HeadConfidence", "ArcConfidence")


@dataclass
class Block:
    origin: str
    data: bytes  # UTF-8. A blank line follows each sentence.
    numbers: Sequence[int]  # Where each line comes from in the origin.
    lines: Array  # Each word's line.
    edges: Array  # (words, 11): cell c lies between the bytes at edges c and c + 1.
    starts: Array
    tags: Array = field(init=False)
    changed: dict[int, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: int) -> Column:
        if column in self.changed:
            return self.changed[column]
        return read_cells(self.data, self.edges[:, column] + 1, self.edges[:, column + 1].copy())

    def place(self, word: int) -> str:
        return f"{self.origin}, line {self.line_number(word)}"

    def error(self, word: int, problem: str) -> XlingError:
        return XlingError(f"{self.place(word)}: {problem}")

    def map_tags(self, tag_map: TagMap, tidy: bool) -> UnknownTags:
        """Set `tags`. UPOS changes where it was blank or mapped, and always with `tidy`."""
        upos, unknown = self[Field.UPOS], UnknownTags()
        if any(tag not in TAG or tag_map.get(tag) != tag for tag in upos.values):
            given = upos.combine(self[Field.XPOS], "{}\t{}".format)
            resolved = [tag_map.resolve(*tags.split("\t"), tidy=tidy) for tags in given.values]
            upos, written, xpos, note = (Column.of(part)[given.ids] for part in zip(*resolved))
            self.changed |= {Field.UPOS: written, Field.XPOS: xpos}
            self.set_misc("OriginalTag", note)
            forms = self[Field.FORM]
            for index, tag in enumerate(upos.values):
                if tag not in TAG and tag != "_":
                    words = np.flatnonzero(upos.ids == index)
                    unknown.add(tag, self.place(words[0]), len(words), forms[words].values)
        self.tags = upos.map(lambda tag: TAG.get(tag, UNKNOWN))
        return unknown

    @cached_property
    def text(self) -> Text:
        """All but the trees. A word with no tag has UNKNOWN."""
        return Text(
            starts=self.starts,
            forms=self[Field.FORM],
            tags=self.tags,
            is_guessed=self.misc("Guessed").map("UPOS".__eq__, bool),
            feats=self[Field.FEATS],
            lemmas=self[Field.LEMMA],
            xpos=self[Field.XPOS],
            glosses=self.misc("Gloss"),
        )

    def misc(self, name: str) -> Column:
        """Each word's value for this entry of MISC, or `_`."""
        if Field.MISC not in self.changed and f"{name}=".encode() not in self.data:
            return Column.blank(len(self))
        return self[Field.MISC].rename(lambda cell: misc_value(cell, name))

    def set_tags(self, text: Text) -> None:
        """Give the words that have no tag those of `text`, and mark them as guessed."""
        is_filled = (self.tags == UNKNOWN) & (text.tags != UNKNOWN)
        if not is_filled.any():
            return
        self.tags = np.where(is_filled, text.tags, self.tags)
        guesses = Column(["", *UPOS], np.where(is_filled, self.tags + 1, 0))
        self.changed[Field.UPOS] = self[Field.UPOS].combine(guesses, lambda old, new: new or old)
        self.set_misc("Guessed", Column(["", "UPOS"], is_filled.astype(int)))
        vars(self).pop("text", None)

    def trees(self, *, complete: bool = False, one_root: bool = False) -> Text:
        """The text with its arcs, checked. A blank HEAD is UNKNOWN."""
        heads = self[Field.HEAD].map(_head)
        word, problem = find_fault(heads, self.starts, complete, one_root)
        if problem:
            name = self.comment(int(self.starts.searchsorted(word, "right")) - 1, "sent_id")
            form, head = (self[column].tolist()[word] for column in (Field.FORM, Field.HEAD))
            where = f"in sentence {name}, " if name else ""
            raise self.error(word, f"{where}the word {form!r} with HEAD {head} {problem}")
        return replace(
            self.text, heads=heads, deprels=self[Field.DEPREL].rename(lambda d: d or "_")
        )

    def set_trees(self, text: Text) -> None:
        numerals = [str(head) for head in range(text.heads.max(initial=0) + 1)]
        self.changed |= {Field.HEAD: Column(numerals, text.heads), Field.DEPREL: text.deprels}

    def set_confidence(self, of_heads: Array, of_arcs: Array | None = None) -> None:
        """Write each word's chances, from 0 to 1. A word whose chance is NaN gets no entry."""
        hundredths = [*(f"{number / 100:.2f}" for number in range(101)), ""]
        for name, chances in zip(CONFIDENCES, (of_heads, of_arcs)):
            if chances is not None:
                ids = np.nan_to_num(np.rint(100 * chances), nan=101).astype(int)
                self.set_misc(name, Column(hundredths, ids))

    def set_misc(self, name: str, values: Column) -> None:
        """Add or replace an entry, where the value is not empty."""
        self.changed[Field.MISC] = self[Field.MISC].combine(
            values, lambda cell, value: misc_with(cell, name, value) if value else cell
        )

    @cached_property
    def _sentence_lines(self) -> list[list[str]]:
        return self._by_sentence(self.data)

    def _by_sentence(self, data: bytes) -> list[list[str]]:
        lines = data.decode().split("\n")
        ends = (lines.index("", line) + 1 for line in self.lines[self.starts[1:] - 1].tolist())
        return [lines[first:last] for first, last in pairwise([0, *ends])]

    def sentence_lines(self, sentence: int) -> list[str]:
        """As they were read."""
        return self._sentence_lines[sentence]

    def line_number(self, word: int) -> int:
        """Where the word is in the origin."""
        return self.numbers[self.lines[word]]

    def comment(self, sentence: int, name: str) -> str | None:
        comments = (line for line in self.sentence_lines(sentence) if line.startswith("#"))
        return dict(pair for line in comments for pair in parse_comment_line(line)).get(name)

    def sentences(self, without: Container[str] = ()) -> Iterator[str]:
        """Each sentence as CoNLL-U, unless its fingerprint is one to go `without`."""
        for key, lines in zip(self.text.fingerprints(), self._by_sentence(self.to_conllu())):
            if key not in without:
                yield "\n".join([*lines, ""])

    def to_conllu(self) -> bytes:
        # Runs of the old bytes alternate with new cells, which are appended to the same pool.
        pool, order = [self.data], sorted(self.changed)
        first, last = np.empty((2, len(self), len(order), 2), int)
        for slot, column in enumerate(order):
            cells, ids = [value.encode() for value in self[column].values], self[column].ids
            bounds = sum(map(len, pool)) + starts_of([len(cell) for cell in cells])
            pool.append(b"".join(cells))
            last[:, slot, 0] = self.edges[:, column] + 1
            first[:, slot, 0], last[:, slot, 1] = bounds[ids], bounds[ids + 1]
            first[:, slot, 1] = self.edges[:, column + 1]
        runs = np.r_[0, first.ravel()], np.r_[last.ravel(), len(self.data)]
        return _gather(np.frombuffer(b"".join(pool), np.uint8), *runs).tobytes()


def _head(cell: str) -> int:
    if cell in ("_", ""):
        return UNKNOWN
    return int(cell) if cell.isdecimal() and len(cell) < 10 else 10**10


def read_cells(data: bytes, first: Array, last: Array) -> Column:
    hashes, ids = distinct(_hash(np.frombuffer(data, np.uint8), first, last))
    examples = np.empty(len(hashes), int)
    examples[ids] = np.arange(len(ids))
    spans = zip(first[examples].tolist(), last[examples].tolist())
    return Column([data[start:end].decode() for start, end in spans], ids)


@kernel
def _hash(data: Array, first: Array, last: Array) -> Array:
    """64 bits for each span, which tell a block's few thousand strings apart."""
    hashes = np.empty(len(first), np.int64)
    for span in range(len(first)):
        value = last[span] - first[span]
        for at in range(first[span], last[span]):
            value = (value * 0x2545F4914F6CDD1D) ^ (value >> 29) ^ data[at]
        hashes[span] = value
    return hashes


@kernel
def _gather(pool: Array, first: Array, last: Array) -> Array:
    joined, filled = np.empty((last - first).sum(), np.uint8), 0
    for run in range(len(first)):
        source, target = pool[first[run] : last[run]], joined[filled:]
        for at in range(len(source)):
            target[at] = source[at]
        filled += len(source)
    return joined
