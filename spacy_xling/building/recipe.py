"""The recipe of `build`: from tagged text to a pipeline."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus import files
from ..corpus.output import protect
from ..corpus.reader import Corpus
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning import tuning
from ..learning.knowledge import Knowledge
from ..parser.parser import Parser
from ..sources import assets
from ..text.text import Text, up_to
from ..vectors.table import Table
from . import assembly, credits, front, loading, saving, taught

log = logging.getLogger(__name__)

File = str | PathLike[str]


def build(
    inputs: File | Iterable[File],
    *,
    lang: str,
    output: File | None = None,
    trees: File | Iterable[File] | None = None,
    tagger: bool = True,
    adapt: bool = True,
    dev: File | None = None,
    vectors: File | None = None,
    parser: File | None = None,
    name: str | None = None,
    credit: str | None = None,
    licence: str | None = None,
    origin: File | None = None,
    tag_map: File | None = None,
    **layout: Any,
) -> Language:
    """Make a spaCy pipeline for one language, and save it in `output` if that is given.

    The keywords are the options of `python -m spacy xling build`.
    """
    reading = Reading(_path(tag_map), **layout)
    inputs, trees, folder = _paths(inputs), _paths(trees), _path(output)
    if folder:
        protect(folder, *inputs, *trees, *map(_path, (tag_map, dev, vectors, parser)))
        saving.check_replaceable(folder)
    nlp, corpus = assembly.blank(lang, name), reading.corpus(inputs)
    model = loading.load_parser(_path(parser))
    corrections = reading.side_corpus(*trees)
    corrected = _corrected(corrections) if trees else Text.join([])
    held_out = up_to(front.OPENING, reading.corpus([Path(dev)]).blocks()) if dev else []
    blocks = corpus.blocks()
    first = up_to(front.OPENING, blocks)
    text = Text.join([block.text for block in first])

    predicted = front.add_front(nlp, first, dev=held_out, with_tagger=tagger)
    unseen = corrected.without(set(text.fingerprints())) if trees else corrected
    texts = chain([text, unseen], (block.text for block in blocks))
    model = _with_vectors(model, texts, _path(vectors))
    model = tuning.student(
        model, text, Knowledge(trees=corrected), adapt=adapt, predicted=predicted
    )

    used = files.expand([Path(origin)]) if origin else corpus.paths
    base = loading.meta_of(Path(parser)) if parser else {}
    owed = credits.of_files(used, credit, licence) + assets.credits_of(corrections.paths)
    assembly.add_parser(nlp, model, owed + base.get("xling", {}).get("corpus", []))
    nlp.meta["xling"].update(
        words=len(text),
        trees=corrected.fingerprints(),
        taught=sorted({*taught.marks(corrected), *base.get("xling", {}).get("taught", [])}),
        vectors=model.space.method,
    )
    if folder:
        saving.save(nlp, folder)
        log.info("Wrote %s", folder)
    return nlp


def _corrected(corrections: Corpus) -> Text:
    corrected = tuning.annotated(corrections.trees(complete=False, one_root=True))
    if not len(corrected):
        raise XlingError(
            f"{corrections.paths[0]} has no heads or labels. Give --trees corrected trees."
        )
    return corrected


def _with_vectors(parser: Parser, texts: Iterator[Text], vectors: Path | None) -> Parser:
    if vectors:
        return parser.with_table(Table.load(vectors), vectors)
    if parser.table is None or parser.space.method == "context":
        return parser.fit(texts)
    return parser


def _path(given: File | None) -> Path | None:
    return None if given is None else Path(given)


def _paths(given: File | Iterable[File] | None) -> Sequence[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given or ()))
