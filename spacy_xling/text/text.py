"""Tagged sentences as arrays: what the vectors and the parser work on."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from .arrays import UNKNOWN, Array, select, spans, starts_of
from .column import Column, normalise
from .spellings import Spellings

Run = TypeVar("Run", bound=Sized)


def _optional(blank: Callable[[int], Any]) -> Any:
    """A field with an entry for each word, which `blank` makes where it is not given."""
    return field(default=None, metadata={"blank": blank})


@dataclass(frozen=True, kw_only=True)
class Text:
    """Sentences laid end to end: sentence i is the words from `starts[i]` to `starts[i + 1]`.

    Every other field has an entry for each word. Tags index UPOS. Heads count from 1 within the
    sentence, as in CoNLL-U, and 0 is the root. A missing string is "_".
    """

    starts: Array
    forms: Column
    tags: Array
    is_guessed: Array = _optional(lambda count: np.zeros(count, bool))  # Nobody gave the tag.
    feats: Column = _optional(Column.blank)
    lemmas: Column = _optional(Column.blank)
    xpos: Column = _optional(Column.blank)
    glosses: Column = _optional(Column.blank)
    encoded: Array = _optional(lambda count: np.zeros((count, 0), "f2"))  # From an encoder.
    heads: Array = _optional(lambda count: np.full(count, UNKNOWN))
    deprels: Column = _optional(Column.blank)

    def __post_init__(self) -> None:
        for name, blank in _BLANKS.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, blank(len(self)))

    @classmethod
    def join(cls, texts: Sequence["Text"]) -> "Text":
        if not texts:
            return cls(starts=starts_of([]), forms=Column.of([]), tags=np.zeros(0, int))
        joined: dict[str, Any] = {}
        for name in _PER_WORD:
            parts = [getattr(text, name) for text in texts]
            is_strings = isinstance(parts[0], Column)
            joined[name] = Column.join(parts) if is_strings else np.concatenate(parts)
        return cls(starts=starts_of(np.concatenate([text.lengths for text in texts])), **joined)

    def __len__(self) -> int:
        return len(self.tags)

    @property
    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    @property
    def bounds(self) -> Iterator[tuple[int, int]]:
        return pairwise(self.starts.tolist())

    @property
    def head_positions(self) -> Array:
        """Each head as a position in the whole text. A root is its own head."""
        offsets = self.starts[:-1].repeat(self.lengths)
        return np.where(self.heads > 0, offsets + self.heads - 1, np.arange(len(self)))

    @cached_property
    def words(self) -> Column:
        return self.forms.rename(normalise)

    @cached_property
    def spellings(self) -> Spellings:
        """A row for each of `forms.values`."""
        return Spellings.of(self.forms.values)

    def keep(self, positions: Array, starts: Array) -> "Text":
        """These words, in this order. Heads are not renumbered."""
        return Text(starts=starts, **{name: getattr(self, name)[positions] for name in _PER_WORD})

    def take(self, sentences: Sequence[int] | Array) -> "Text":
        return self.keep(*select(self.starts, np.asarray(sentences, int)))

    def spread(self, count: int) -> "Text":
        """Up to `count` sentences, evenly spaced."""
        count = min(count, self.sentence_count)
        return self.take(np.arange(count) * self.sentence_count // max(count, 1))

    def pieces(self, size: int) -> Iterator["Text"]:
        """Consecutive runs of whole sentences, of about `size` words each."""
        return (self.take(np.arange(*span)) for span in spans(self.starts, size))

    def fingerprints(self) -> list[str]:
        """A short name for each sentence, the same wherever its words are."""
        words = self.words.tolist()
        sentences = ("\t".join(words[start:end]).encode() for start, end in self.bounds)
        return [blake2b(sentence, digest_size=8).hexdigest() for sentence in sentences]

    def without(self, fingerprints: Container[str]) -> "Text":
        return self.take(np.flatnonzero([key not in fingerprints for key in self.fingerprints()]))

    def cleared(self, *names: str) -> "Text":
        """With these fields blank."""
        return replace(self, **{name: _BLANKS[name](len(self)) for name in names})

    def without_trees(self) -> "Text":
        return self.cleared("heads", "deprels")

    def without_feats(self) -> "Text":
        return self.cleared("feats")


_PER_WORD = [entry.name for entry in fields(Text) if entry.name != "starts"]
_BLANKS = {entry.name: entry.metadata["blank"] for entry in fields(Text) if entry.metadata}


def up_to(size: int, runs: Iterable[Run]) -> list[Run]:
    """The first Texts, Blocks or Docs that together reach `size` words. Reads no further."""
    found, count = [], 0
    for run in runs:
        found.append(run)
        count += len(run)
        if count >= size:
            break
    return found


def opening(texts: Iterable[Text], size: int) -> Text:
    """The first sentences, up to about `size` words."""
    whole = Text.join(up_to(size, texts))
    return next(whole.pieces(size), whole)
