import logging
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from ..annotation import suggesting
from ..building import folders
from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..learning import tuning
from ..text.arrays import UNKNOWN
from ..text.text import Text
from .options import Inputs, Model, Output, reads_corpus

log = logging.getLogger(__name__)


@reads_corpus
def suggest(
    reading: Reading,
    inputs: Inputs,
    count: Annotated[int, Option("-n", min=1, help="How many sentences.")] = 20,
    model: Model = None,
    trees: Annotated[
        list[Path] | None, Option(help="Corrected trees. Repeat it for more files.")
    ] = None,
    output: Output = None,
) -> None:
    """Write the parsed sentences that are most worth correcting, best first.

    Skips the sentences that are done: those in --trees, those that --model learned from, and
    those with trees in a partly parsed INPUT.
    """
    protect(output, reading.tag_map, *inputs, *trees or ())
    done = set(folders.facts_of(model).get("trees", ()) if model else ())
    if trees:
        done.update(
            tuning.annotated(reading.side_corpus(*trees).trees(complete=False)).fingerprints()
        )
    blocks, size = [], 0
    for block in reading.corpus(inputs).blocks():
        blocks.append(block)
        size += len(block)
        if size >= tuning.OPENING:
            log.info("Choosing among the first %d words", size)
            break
    given = Text.join([block.trees() for block in blocks])
    is_whole = np.logical_and.reduceat(given.heads != UNKNOWN, given.starts[:-1])
    if not is_whole.all():
        done.update(given.take(np.flatnonzero(is_whole)).fingerprints())

    text, parser = given.without_trees(), folders.load_parser(model)
    if not model:
        parser = tuning.settle(parser, text)
    parsed, confidence = parser.parse(text, confidence=True)
    assert confidence is not None
    chosen = list(islice(suggesting.rank(parsed, confidence, done), count))
    if len(chosen) < count:
        log.info("Only %d sentences are left to correct", len(chosen))

    sentences: list[str] = []
    for block in blocks:
        first, last = len(sentences), len(sentences) + block.text.sentence_count
        block.set_trees(parsed.take(range(first, last)))
        block.set_confidence(confidence[parsed.starts[first] : parsed.starts[last]])
        sentences += block.sentences()
    write(output, (sentences[index] for index in chosen))
