"""The trees that the user has corrected: reading them, and saying what is amiss in them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from ..corpus import marks
from ..corpus.block import Block
from ..corpus.fields import Field
from ..corpus.reader import Corpus
from ..errors import XlingError
from ..parser.grammar import Grammar
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text
from . import relations

log = logging.getLogger(__name__)

MOST_NAMED = 100  # Of one kind of problem. The rest are counted.


class Written(NamedTuple):
    """A sentence of the user's files."""

    conllu: str  # As the user left it, but for the letter case and spaces of its labels.
    sent_id: str | None
    origin: str
    lines: Sequence[int]  # Each word's.

    def place(self, word: int = 0) -> str:
        return f"{self.origin}, line {self.lines[word]}"


@dataclass(frozen=True)
class Corrections:
    """Sentences that count as right, as far as they have heads and labels."""

    text: Text = field(default_factory=lambda: Text.join([]))
    sentences: Sequence[Written] = ()
    waiting: frozenset[str] = frozenset()  # The fingerprints of batches that nobody has touched.

    @classmethod
    def read(cls, corpus: Corpus) -> "Corrections":
        blocks = list(corpus)
        if not blocks:
            log.info("There are no corrected trees yet")
            return cls()
        _fold_labels(blocks)
        text = Text.join([block.trees(one_root=True) for block in blocks])
        if not is_annotated(text).any():
            problem = "has no heads or labels. Give --trees corrected trees."
            raise XlingError(f"{blocks[0].origin} {problem}")
        is_waiting = _untouched(blocks)
        waiting = frozenset(compress(text.fingerprints(), is_waiting))
        corrections = cls(text, [s for b in blocks for s in _written(b)], waiting).only(~is_waiting)
        return corrections.only(~corrections._superseded())

    def only(self, is_kept: Array) -> "Corrections":
        sentences = list(compress(self.sentences, is_kept))
        return replace(self, text=self.text.take(np.flatnonzero(is_kept)), sentences=sentences)

    @property
    def annotated(self) -> "Corrections":
        """The sentences that have any head or label, and so teach something."""
        return self.only(is_annotated(self.text))

    def place(self, word: int) -> str:
        """The file and line of a word of `text`."""
        sentence = int(self.text.starts.searchsorted(word, "right")) - 1
        return self.sentences[sentence].place(word - self.text.starts[sentence])

    def name_faults(self, grammar: Grammar) -> None:
        """The arcs that UD's guidelines forbid. They stay as they are."""
        trees = self.text
        if not len(trees):
            return
        faults, is_root = grammar.faults(trees), trees.heads == 0
        labels = np.array(trees.deprels.tolist())
        is_known = (trees.heads != UNKNOWN) & (labels != "_")
        for word in np.flatnonzero(is_known & (is_root != (labels == "root"))).tolist():
            faults[word] = "HEAD 0 and the label root go together"
        name_each(f"{self.place(w)}: in UD, {faults[w]}. The tree is kept." for w in sorted(faults))

    def _superseded(self) -> Array:
        """Name the trees that conflict. Of two with the same words and ID, the later counts."""
        is_superseded = np.zeros(len(self.sentences), bool)
        keys, conflicts = self.text.fingerprints(), []
        latest: dict[str, int] = {}
        for new in np.flatnonzero(is_annotated(self.text)).tolist():
            old, latest[keys[new]] = latest.get(keys[new]), new
            if old is None:
                continue
            first, second = self.sentences[old], self.sentences[new]
            is_superseded[old] = first.sent_id is not None and first.sent_id == second.sent_id
            if _disagree(self.text.take([old]), self.text.take([new])):
                outcome = "The second is used" if is_superseded[old] else "Both are learned from"
                conflicts.append(
                    f"{first.place()} and {second.place()} conflict: they give the same words "
                    f"different trees. {outcome}."
                )
        name_each(conflicts)
        return is_superseded


def is_annotated(trees: Text) -> Array:
    """For each sentence, whether it has any head or label."""
    is_known = (trees.heads != UNKNOWN) | trees.deprels.map("_".__ne__, bool)
    return np.logical_or.reduceat(is_known, trees.starts[:-1])


def with_trees_of(corrected: Text, text: Text, *, same_tags: bool) -> Text:
    """The text, where each sentence with no arcs is replaced by its corrected twin, if it has one.

    A twin has the same words. With `same_tags`, it must have the same tags as well.
    """
    if not len(corrected):
        return text
    twins = {key: index for index, key in enumerate(corrected.fingerprints())}
    order, bounds = np.arange(text.sentence_count), list(corrected.bounds)
    for sentence, (key, has_arcs) in enumerate(zip(text.fingerprints(), is_annotated(text))):
        if key in twins and not has_arcs:
            tags = text.tags[text.starts[sentence] : text.starts[sentence + 1]]
            if not same_tags or (tags == corrected.tags[slice(*bounds[twins[key]])]).all():
                order[sentence] = text.sentence_count + twins[key]
    return Text.join([text, corrected]).take(order)


def name_each(problems: Iterable[str]) -> None:
    problems = list(problems)
    for problem in problems[:MOST_NAMED]:
        log.warning("%s", problem)
    if len(problems) > MOST_NAMED:
        log.warning("There are %d more like these.", len(problems) - MOST_NAMED)


def _fold_labels(blocks: Sequence[Block]) -> None:
    """Mend letter case and spaces, and refuse every label that is no relation even so."""
    mended, problems = 0, []
    for block in blocks:
        typed = block[Field.DEPREL]
        labels = typed.rename(lambda label: relations.folded(label) or "_")
        mended += typed.map(lambda label: label != relations.folded(label)).sum()
        for index, label in enumerate(labels.values):
            if label != "_" and (objection := relations.objection(label)):
                words = np.flatnonzero(labels.ids == index).tolist()
                problems += [(block.origin, block.line_number(word), objection) for word in words]
        block[Field.DEPREL] = labels
    if problems:
        named = (str(XlingError.at(*problem)) for problem in sorted(problems)[:MOST_NAMED])
        raise XlingError("\n".join(named))
    if mended:
        log.info("Read %d label(s) in lower case and without spaces", mended)


def _written(block: Block) -> Iterator[Written]:
    for sentence, (conllu, bounds) in enumerate(zip(block.sentences(), block.text.bounds)):
        lines = [block.line_number(word) for word in range(*bounds)]
        yield Written(conllu, block.comment(sentence, "sent_id"), block.origin, lines)


def _untouched(blocks: Sequence[Block]) -> Array:
    """For each sentence, whether it is of a batch from `suggest` in which nothing was changed."""
    found = []
    for origin, parts in groupby(blocks, lambda block: block.origin):
        as_read = [part.sentence_lines(s) for part in parts for s in range(part.sentence_count)]
        found.append(_untouched_in(origin, ["\n".join(lines) for lines in as_read]))
    return np.concatenate(found)


def _untouched_in(origin: str, sentences: Sequence[str]) -> Array:
    batches = [marks.batch_of(sentence) for sentence in sentences]
    changed = {batch for batch, s in zip(batches, sentences) if not marks.is_as_suggested(s)}
    is_marked = np.array([marks.is_corrected(sentence) for sentence in sentences])
    is_approved = marks.is_corrected(sentences[0].partition("\n")[0]) and is_marked.sum() == 1
    # A sentence with no stamp may be one that the user wrote anew.
    if is_approved or None in changed:
        return np.zeros(len(sentences), bool)
    is_untouched = np.array([batch not in changed for batch in batches]) & ~is_marked
    if is_untouched.any():
        log.warning(
            "%s: %d sentence(s) are not learned from, as nothing was changed in their batch. "
            "If they are right, add `%s` to each, or once as the file's first line.",
            *(origin, is_untouched.sum(), marks.CORRECTED),
        )
    return is_untouched


def _disagree(one: Text, other: Text) -> bool:
    has_heads = (one.heads != UNKNOWN) & (other.heads != UNKNOWN)
    labels = zip(one.deprels.tolist(), other.deprels.tolist())
    return bool((one.heads != other.heads)[has_heads].any()) or any(
        first != second and "_" not in (first, second) for first, second in labels
    )
