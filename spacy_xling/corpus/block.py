"""A run of CoNLL-U sentences that can be written back byte for byte.

The bytes stay as they are. A field is decoded when it is asked for, once for each distinct
value, and changed fields are spliced in on writing.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from conllu.parser import parse_comment_line

from ..errors import XlingError
from ..text.arrays import UNKNOWN, Array
from ..text.column import Column
from ..text.text import Text
from ..text.trees import find_fault
from ..text.ud import UPOS
from . import features, splicing
from .fields import Field, misc_value, misc_with
from .glosses import with_gloss_features
from .notes import Notes
from .scanning import Rows
from .splicing import Spans

HEAD_CONFIDENCE, ARC_CONFIDENCE = "HeadConfidence", "ArcConfidence"


@dataclass
class Block:
    origin: str
    data: bytes  # UTF-8. A blank line follows each sentence.
    numbers: Sequence[int]  # Where each line comes from in the origin.
    words: Rows
    ranges: Rows  # The multiword tokens.
    starts: Array  # Each sentence's first word, and then the number of words.
    first_rows: Array  # The byte at which each sentence's comments end.
    converted: bool = False  # From another format, so that no bytes are the user's own.
    tags: Array = field(init=False)
    notes: Notes = field(default_factory=Notes)
    given_ids: list[tuple[bytes, int]] = field(default_factory=list)  # Each with its line.
    _decoded: dict[Field, Column] = field(default_factory=dict)
    _changed: dict[Field, Column] = field(default_factory=dict)
    _added_comments: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, name: Field) -> Column:
        if name not in self._decoded:
            self._decoded[name] = splicing.read(self.data, self.words.cells(name))
        return self._decoded[name]

    def __setitem__(self, name: Field, cells: Column) -> None:
        self._decoded[name] = self._changed[name] = cells

    # What it holds.

    @cached_property
    def text(self) -> Text:
        """All but the trees. A word with no tag has UNKNOWN."""
        text = Text(
            starts=self.starts,
            forms=self[Field.FORM],
            tags=self.tags,
            is_guessed=self.misc("Guessed").map("UPOS".__eq__, bool),
            feats=self[Field.FEATS].rename(features.in_order),
            lemmas=self[Field.LEMMA],
            xpos=self[Field.XPOS],
            glosses=self.misc("Gloss"),
        )
        return with_gloss_features(text, everywhere=self.converted)

    def trees(self, *, complete: bool = False, one_root: bool = False) -> Text:
        """The text with its arcs, checked. A blank HEAD is UNKNOWN."""
        heads = self[Field.HEAD].map(_head)
        word, problem = find_fault(heads, self.starts, complete, one_root)
        if problem:
            name = self.comment(int(self.starts.searchsorted(word, "right")) - 1, "sent_id")
            form, head = (self[part].tolist()[word] for part in (Field.FORM, Field.HEAD))
            where = f"in sentence {name}, " if name else ""
            raise self.error(word, f"{where}the word {form!r} with HEAD {head} {problem}")
        return replace(self.text, heads=heads, deprels=self[Field.DEPREL])

    def misc(self, name: str) -> Column:
        """Each word's value for this entry of MISC, or `_`."""
        if not self._may_have(name):
            return Column.blank(len(self))
        return self[Field.MISC].rename(lambda cell: misc_value(cell, name))

    def _may_have(self, name: str) -> bool:
        return any(f"{name}=" in cell for cell in self[Field.MISC].values)

    def multiword_tokens(self) -> Iterator[tuple[range, str, str]]:
        """Each one's words, FORM and MISC."""
        firsts = self.words.lines.searchsorted(self.ranges.lines).clip(max=len(self) - 1)
        ends = self.starts[self.starts.searchsorted(firsts, "right")]
        names = (Field.ID, Field.FORM, Field.MISC)
        cells = (splicing.read(self.data, self.ranges.cells(name)).tolist() for name in names)
        for first, end, span, form, misc in zip(firsts.tolist(), ends.tolist(), *cells):
            low, high = map(int, span.split("-"))
            yield range(first, min(first + max(high - low, 0) + 1, end)), form, misc

    @cached_property
    def _sentences_as_read(self) -> list[str]:
        return _sentences_in(self.data)

    def sentence_lines(self, sentence: int) -> list[str]:
        """As they were read, with the blank line at the end."""
        return self._sentences_as_read[sentence].split("\n")[:-1]

    def comment(self, sentence: int, name: str) -> str | None:
        """As it was read."""
        comments = (line for line in self.sentence_lines(sentence) if line.startswith("#"))
        return dict(pair for line in comments for pair in parse_comment_line(line)).get(name)

    # Messages.

    def line_number(self, word: int) -> int:
        """Where the word is in the origin."""
        return self.numbers[self.words.lines[word]]

    def place(self, word: int) -> str:
        return f"{self.origin}, line {self.line_number(word)}"

    def error(self, word: int, problem: str) -> XlingError:
        return XlingError(f"{self.place(word)}: {problem}")

    def note(self, concerned: Array, message: str) -> None:
        """Count the words that a message concerns, if there are any."""
        if count := int(concerned.sum()):
            self.notes.add(self.place(int(concerned.argmax())), message, count)

    # Changes.

    def set_tags(self, text: Text) -> None:
        """Take from `text` the tags that are missing or only guessed here, and mark them."""
        is_open = (self.tags == UNKNOWN) | self.text.is_guessed
        is_new = is_open & (text.tags != self.tags) & (text.tags != UNKNOWN)
        if not is_new.any():
            return
        self.tags = np.where(is_new, text.tags, self.tags)
        guesses = Column(["", *UPOS], np.where(is_new, self.tags + 1, 0))
        self[Field.UPOS] = self[Field.UPOS].combine(guesses, lambda old, new: new or old)
        self.set_misc("Guessed", Column(["", "UPOS"], is_new.astype(int)))
        del self.text

    def set_trees(self, text: Text) -> None:
        """Confidence in an arc that changes is dropped. DEPS may be the user's work, and stays."""
        has_deps = self[Field.DEPS].map("_".__ne__, bool)
        if has_deps.any() or self._may_have("Confidence"):
            has_new_head = self[Field.HEAD].map(_head) != text.heads
            old_labels, labels = (np.array(c.tolist()) for c in (self[Field.DEPREL], text.deprels))
            has_new_arc = has_new_head | (old_labels != labels)
            self._drop_misc(HEAD_CONFIDENCE, has_new_head)
            self._drop_misc(ARC_CONFIDENCE, has_new_arc)
            self.note(has_deps & has_new_arc, "DEPS is kept, but no longer agrees with the new arc")
        numerals = [str(head) for head in range(text.heads.max(initial=0) + 1)]
        heads = np.where(text.heads == UNKNOWN, len(numerals), text.heads)
        self[Field.HEAD], self[Field.DEPREL] = Column([*numerals, "_"], heads), text.deprels

    def set_confidence(self, of_heads: Array, of_arcs: Array | None = None) -> None:
        """Write each word's chances, from 0 to 1. A word whose chance is NaN gets no entry."""
        hundredths = [*(f"{number / 100:.2f}" for number in range(101)), ""]
        for name, chances in ((HEAD_CONFIDENCE, of_heads), (ARC_CONFIDENCE, of_arcs)):
            if chances is not None:
                ids = np.nan_to_num(np.rint(100 * chances), nan=101).astype(int)
                self.set_misc(name, Column(hundredths, ids))

    def set_misc(self, name: str, values: Column) -> None:
        """Add or replace an entry, where the value is not empty."""
        if any(values.values):
            self[Field.MISC] = self[Field.MISC].combine(
                values, lambda cell, value: misc_with(cell, name, value) if value else cell
            )

    def _drop_misc(self, name: str, concerned: Array) -> None:
        self[Field.MISC] = self[Field.MISC].combine(
            Column(["", "drop"], concerned.astype(int)),
            lambda cell, drops: misc_with(cell, name, "") if drops else cell,
        )

    def add_comment(self, sentence: int, name: str, value: str) -> None:
        """It is written below the sentence's own comments."""
        earlier = self._added_comments.get(sentence, "")
        self._added_comments[sentence] = f"{earlier}# {name} = {value}\n"

    # Writing.

    def sentences(self, without: Container[str] = ()) -> Iterator[str]:
        """Each sentence as CoNLL-U, unless its fingerprint is one to go `without`."""
        keyed = zip(self.text.fingerprints(), _sentences_in(self.to_conllu()))
        return (sentence for key, sentence in keyed if key not in without)

    def to_conllu(self) -> bytes:
        changed = dict(self._changed)
        if self.converted and self._may_have("Gloss"):
            changed[Field.FEATS] = self.text.feats
        changes = [(self.words.cells(name), changed[name]) for name in sorted(changed)]
        if self._added_comments:
            changes.insert(0, self._comment_insertions())
        return splicing.splice(self.data, changes)

    def _comment_insertions(self) -> tuple[Spans, Column]:
        """An empty span above each word, with something to put there for some first words."""
        sentences = list(self._added_comments)
        places = self.words.cells(Field.ID).first
        places[self.starts[:-1]] = self.first_rows
        ids = np.zeros(len(self), int)
        ids[self.starts[sentences]] = np.arange(len(sentences)) + 1
        return Spans(places, places), Column(["", *self._added_comments.values()], ids)


def _sentences_in(conllu: bytes) -> list[str]:
    return [sentence + "\n\n" for sentence in conllu.decode().split("\n\n")[:-1]]


def _head(cell: str) -> int:
    if cell == "_":
        return UNKNOWN
    return int(cell) if cell.isdecimal() and len(cell) < 10 else 10**10
