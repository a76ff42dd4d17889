"""The recipe of `parse`: from a corpus of any size to CoNLL-U trees."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..corpus.chunks import Chunk
from ..corpus.marks import CORRECTED
from ..corpus.output import protect, write_corpus
from ..corpus.paths import File, Files, as_path, as_paths
from ..corpus.reader import Corpus, map_blocks
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning.knowledge import Knowledge
from ..tagger.guessing import report_guesses
from . import merging, parallel, streaming
from .settling import Settled, settle
from .streaming import Annotated, Annotator

log = logging.getLogger(__name__)


def parse(
    inputs: Files,
    *,
    output: File | None = None,
    trees: Files | None = None,
    rules: File | None = None,
    encoder: bool = False,
    encoder_path: File | None = None,
    teacher: File | None = None,
    tag_map: File | None = None,
    format: str | None = None,
    columns: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> str:
    """Parse a corpus and return its CoNLL-U, which also goes to `output` if that is given.

    The keywords are the options of `python -m spacy xling parse`. Those not named here are
    `model`, `raw`, `lines`, `confidence`, `keep_heads`, `jobs` and `scheduler`.
    """
    reading = Reading(as_path(tag_map), format, columns, encoding)
    knowledge = Knowledge.read(
        reading,
        trees=trees,
        rules=rules,
        encoder=encoder,
        encoder_path=encoder_path,
        teacher=teacher,
    )
    paths, target = as_paths(inputs), as_path(output)
    protect(target, reading.tag_map, *paths, *knowledge.paths)
    pieces = list(conllu(reading, paths, knowledge, **options))
    if target:
        write_corpus(target, pieces)
    return b"".join(pieces).decode()


def conllu(
    reading: Reading,
    inputs: list[Path],
    knowledge: Knowledge,
    *,
    model: File | None = None,
    raw: bool = False,
    lines: bool = False,
    confidence: bool = False,
    keep_heads: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[bytes]:
    """The parsed corpus, a run of sentences at a time."""
    if lines and not raw:
        raise XlingError("--lines is for plain text. Give --raw as well, or leave it out.")
    corpus, model = reading.corpus(inputs, untagged=True), str(model) if model else None
    chunks = _plain_text(corpus, model, knowledge, lines) if raw else corpus.chunks()
    will_learn = bool(not model or knowledge.informant or len(knowledge.trees))
    blocks, chunks = streaming.look_ahead(chunks, corpus.tag_map, will_learn)
    settled = settle(blocks, knowledge, model, confidence=confidence)
    parser, guesser, corrections = settled.parser, settled.guesser, settled.knowledge.corrections

    annotator = Annotator(parser, guesser, settled.knowledge.trees, keep_heads, confidence)
    if (parser.encode or guesser.fallback) and (jobs > 1 or scheduler):
        log.info("The encoder uses every core from one process, so no workers are started")
        jobs, scheduler = 1, None
    mapper = parallel.mapper(jobs, scheduler)
    results = map_blocks(annotator, chunks, corpus.tag_map, mapper, untagged=True)
    pieces = _summed_up(results, settled)
    return merging.merge(pieces, corrections, parser, guesser) if corrections.sentences else pieces


def _plain_text(
    corpus: Corpus, model: str | None, knowledge: Knowledge, lines: bool
) -> Iterator[Chunk]:
    from . import raw  # It imports the pipeline's components, which tagged text has no use for.

    if not model and not knowledge.informant:
        raise XlingError(
            "--raw needs a tagger. Give --model a pipeline that `build` made, or give --encoder."
        )
    return raw.read(model, corpus.paths, corpus.encoding, lines)


def _summed_up(results: Iterable[Annotated], settled: Settled) -> Iterator[bytes]:
    """Each block's CoNLL-U, and at the end the messages about them all."""
    words, guesses, kept, rule_counts = 0, 0, 0, None
    for result in results:
        words, guesses, kept = words + result.words, guesses + result.guesses, kept + result.kept
        rule_counts = (
            result.rule_counts if rule_counts is None else rule_counts + result.rule_counts
        )
        yield result.conllu
    report_guesses(guesses)
    if kept:
        log.info("Kept the trees of %d sentence(s) that are marked `%s`", kept, CORRECTED)
    settled.review(rule_counts, words)
