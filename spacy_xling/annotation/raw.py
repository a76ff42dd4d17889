"""Plain text to tagged sentences, by the components that stand before a pipeline's parser."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from spacy.language import Language

from ..building import folders
from ..corpus import files
from ..corpus.chunks import Chunk, compose
from ..corpus.formats import docbin
from ..errors import XlingError

Lines = Iterable[tuple[int, str]]
PASSAGE = 200_000  # Characters. A longer paragraph is cut at a line's end.


def load_tagger(model: str | None) -> Language:
    if model is None:
        raise XlingError("--raw needs a tagger. Give --model a pipeline that `build` made.")
    nlp = folders.load(model, exclude=[folders.COMPONENT])
    if not nlp.pipe_names:
        raise XlingError(f"{model} has no tagger, which --raw needs. Build it without --no-tagger.")
    return nlp


def read(nlp: Language, paths: Iterable[Path], encoding: str | None) -> Iterator[Chunk]:
    ids = count(1)
    for path in paths:
        yield from tag(nlp, files.read_lines(path, encoding), files.name_of(path), ids)


def tag(nlp: Language, lines: Lines, origin: str, ids: Iterator[int]) -> Iterator[Chunk]:
    docs = nlp.pipe(
        _passages(lines, origin, nlp.max_length - PASSAGE), as_tuples=True, batch_size=1
    )
    sentences = (words for doc, number in docs for words in docbin.sentences_of(doc, number))
    return compose(sentences, origin, ids)


def _passages(lines: Lines, origin: str, longest: int) -> Iterator[tuple[str, int]]:
    """Runs of whole paragraphs, with their first lines' numbers."""
    passage: list[str] = []
    size, first = 0, 1
    for number, line in lines:
        if len(line) >= longest:
            problem = f"the line is over {longest:,} characters. Break it between sentences."
            raise XlingError.at(origin, number, problem)
        passage.append(line.strip())
        size += len(line) + 1
        if size >= (PASSAGE if passage[-1] else PASSAGE // 10):
            yield "\n".join(passage), first
            passage, size, first = [], 0, number + 1
    yield "\n".join(passage), first
