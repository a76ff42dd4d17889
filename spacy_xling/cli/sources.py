from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..errors import XlingError
from ..sources import ngrams
from ..sources import wals as atlas
from ..tagger.guessing import with_guesses
from .options import Output, reads_corpus


@reads_corpus
def sources(
    reading: Reading,
    inputs: Annotated[list[Path] | None, Argument(metavar="INPUT", help="Tagged text.")] = None,
    wals: Annotated[
        str | None, Option(metavar="CODE", help="Rank by WALS word order, for this ISO 639 code.")
    ] = None,
    output: Output = None,
) -> None:
    """Rank the bundled parser's source treebanks by likeness to INPUT, nearest first."""
    protect(output, reading.tag_map, *inputs or ())
    profiles = ngrams.load()
    if wals:
        lines = ["source\tcosine\tshared features\n"] + [
            f"{source}\t{cosine:.3f}\t{shared}\n" if shared else f"{source}\t-\t0\n"
            for source, cosine, shared in atlas.rank(wals, profiles, atlas.load())
        ]
    elif inputs:
        texts = with_guesses(reading.corpus(inputs, untagged=True).texts())
        ranking = ngrams.rank(ngrams.Profile.of(texts), profiles)
        lines = ["source\tdivergence\n", *(f"{source}\t{bits:.3f}\n" for source, bits in ranking)]
    else:
        raise XlingError("Give tagged text as INPUT, or a language code as --wals.")
    write(output, lines)
