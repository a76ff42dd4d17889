import logging
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..building import credits, loading
from ..corpus.files import read_lines
from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..tagger.guessing import with_guesses
from ..text.text import Text
from ..vectors import word2vec as outside
from ..vectors.space import CONTEXT, Space
from .options import Inputs, Model, reads_corpus

log = logging.getLogger(__name__)


class Method(StrEnum):
    context = "context"
    skipgram = "skipgram"


@reads_corpus
def vectors(
    reading: Reading,
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", help="The table's file.")],
    model: Model = None,
    method: Annotated[Method, Option(help="With no --model: how to make them.")] = Method.context,
    window: Annotated[int, Option(min=1, max=10, help="Of a new skip-gram.")] = 1,
    word2vec: Annotated[Path | None, Option(help="Take them from this text file.")] = None,
    credit: Annotated[str | None, Option(help="The corpus's name and makers.")] = None,
    licence: Annotated[str | None, Option(help="The corpus's licence.")] = None,
) -> None:
    """Write a table of syntactic vectors for INPUT's language.

    By default it suits the bundled parser. With --model it suits that pipeline's parser.
    """
    protect(output, reading.tag_map, *inputs, word2vec)
    corpus = reading.corpus(inputs, untagged=True)
    texts = with_guesses(corpus.texts())
    if word2vec:
        table = outside.table(read_lines(word2vec), word2vec, Text.join(list(texts)))
    elif method == Method.skipgram and not model:
        _, [table] = Space.of_skipgram([Text.join(list(texts))], width=50, window=window)
    else:
        table = (loading.load_parser(model).space if model else CONTEXT).fit(texts)
    used = [*corpus.paths, word2vec] if word2vec else corpus.paths
    table = replace(table, credits=credits.of_files(used, credit, licence))
    write(output, [table.to_bytes()])
    log.info("Wrote vectors for %d words to %s", len(table.words), output)
