"""Files of plain text to chunks of CoNLL-U, through a pipeline or by general rules."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import spacy
from spacy.language import Language

from ..corpus import files
from ..corpus.chunks import Chunk, compose
from ..corpus.formats import docbin
from ..errors import XlingError

Passage = tuple[str, int]  # Whole paragraphs, and the number of their first line.
PASSAGE = 200_000  # Characters. A longer paragraph is cut at a line's end.


def read(
    nlp: Language | None, paths: Iterable[Path], encoding: str | None, lines: bool = False
) -> Iterator[Chunk]:
    """With `lines`, each line is one sentence."""
    nlp, ids = nlp or spacy.blank("xx"), count(1)
    for path in paths:
        origin = files.name_of(path)
        passages = _passages(
            files.read_lines(path, encoding), origin, nlp.max_length - PASSAGE, lines
        )
        yield from chunks(nlp, passages, origin, ids)


def chunks(
    nlp: Language, passages: Iterable[Passage], origin: str, ids: Iterator[int]
) -> Iterator[Chunk]:
    docs = nlp.pipe(passages, as_tuples=True, batch_size=1)
    sentences = (words for doc, number in docs for words in docbin.sentences_of(doc, number))
    return compose(sentences, origin, ids)


def _passages(
    lines: Iterable[tuple[int, str]], origin: str, longest: int, apart: bool
) -> Iterator[Passage]:
    passage: list[str] = []
    size, first = 0, 1
    for number, line in lines:
        if len(line) >= longest:
            problem = f"the line is over {longest:,} characters. Break it between sentences."
            raise XlingError.at(origin, number, problem)
        passage.append(line.strip() + "\n" * apart)
        size += len(line) + 1
        if size >= (PASSAGE if passage[-1] else PASSAGE // 10):
            yield "\n".join(passage), first
            passage, size, first = [], 0, number + 1
    yield "\n".join(passage), first
