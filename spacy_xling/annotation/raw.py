"""Plain text to tagged sentences, by the components that stand before a pipeline's parser."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from spacy.language import Language

from ..building import loading
from ..corpus import surface
from ..corpus.block import Block
from ..corpus.chunks import Chunk
from ..errors import XlingError
from ..pipeline import plain
from ..pipeline.multiword import JOINER


def read(
    model: str | Path | None, paths: Iterable[Path], encoding: str | None, lines: bool = False
) -> Iterator[Chunk]:
    """With no model, general rules find the sentences and tokens, and the tags stay blank."""
    return plain.read(_load_front(model) if model else None, paths, encoding, lines)


def retag(model: str | Path, gold: Sequence[Block]) -> Iterator[Chunk]:
    """What the model makes of a treebank's running text."""
    passages = ((block.line_number(0), surface.running_text(block)) for block in gold)
    return plain.chunks(_load_front(model), passages, gold[0].origin, count(1))


def _load_front(model: str | Path) -> Language:
    nlp = loading.load(model, exclude=[loading.COMPONENT, JOINER])
    if not nlp.pipe_names:
        raise XlingError(f"{model} has no tagger, which --raw needs. Build it without --no-tagger.")
    return nlp
