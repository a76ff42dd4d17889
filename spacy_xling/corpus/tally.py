"""What the reader tells the user once a corpus is read. Workers send theirs back to be summed."""

import logging
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ..text.column import normalise
from ..text.ud import TAG
from .block import Block
from .fields import Field
from .notes import Notes
from .sentences import OVERLONG, WORD_LIST
from .starter import UnknownTags

log = logging.getLogger(__name__)

REMEMBERED_IDS = 1_000_000  # Later ones are still compared with these.
FEWEST_VERBS = 20  # With fewer, a corpus may lack auxiliaries by chance.
CANDIDATES = 10


@dataclass
class Tally:
    origins: dict[str, None] = field(default_factory=dict)  # A set, in order.
    sentences: int = 0
    words: int = 0
    notes: Notes = field(default_factory=Notes)
    unknown: UnknownTags = field(default_factory=UnknownTags)
    given_ids: list[tuple[bytes, int]] = field(default_factory=list)  # Of one block.
    has_auxiliaries: bool = False
    verbs: Counter[str] = field(default_factory=Counter)  # The commonest, where no word is AUX.
    _seen_ids: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, block: Block) -> "Tally":
        tally = cls({block.origin: None}, block.sentence_count, len(block), block.notes)
        tally.given_ids = block.given_ids
        tally.has_auxiliaries = bool((block.tags == TAG["AUX"]).any())
        if not tally.has_auxiliaries:
            verbs = block[Field.FORM][np.flatnonzero(block.tags == TAG["VERB"])]
            tally.verbs = Counter(verbs.rename(normalise).tolist())
        return tally

    def merge(self, other: "Tally") -> None:
        self.origins |= other.origins
        self.sentences += other.sentences
        self.words += other.words
        self.notes.merge(other.notes)
        self.unknown.merge(other.unknown)
        self.has_auxiliaries |= other.has_auxiliaries
        self.verbs.update(dict(other.verbs.most_common(10 * CANDIDATES)))
        for name, line in other.given_ids:
            if hash(name) in self._seen_ids:
                message = (
                    "the sent_id is kept, but an earlier sentence has it too, which UD forbids"
                )
                self.notes.add(f"{next(iter(other.origins))}, line {line}", message)
            elif len(self._seen_ids) < REMEMBERED_IDS:
                self._seen_ids.add(hash(name))

    def tell(self, is_whole: bool, advises: bool) -> None:
        self.notes.tell()
        if self.origins:
            first, *others = self.origins
            log.info(
                "Read %s and %s from %s%s",
                _counted(self.sentences, "sentence"),
                _counted(self.words, "word"),
                "" if is_whole else "the start of ",
                _counted(len(self.origins), "file") if others else first,
            )
        if advises:
            self._advise()

    def _advise(self) -> None:
        is_word_list = self.words == self.sentences >= WORD_LIST
        if is_word_list or self.words >= OVERLONG * max(self.sentences, 1):
            length = _counted(self.words // self.sentences, "word")
            log.warning("The sentences have %s on average. Check where they end.", length)
        if not self.has_auxiliaries and self.verbs.total() >= FEWEST_VERBS:
            verbs = [verb for verb, _ in self.verbs.most_common(CANDIDATES)]
            log.warning(
                "No word is tagged AUX, which costs up to 7 points of LAS in a language that has "
                "auxiliaries or a copula. The commonest verbs are: %s. Give each that is one a "
                "line in --tag-map, as in: form=%s AUX",
                ", ".join(verbs),
                verbs[0],
            )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
