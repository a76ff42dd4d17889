from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpus import docbin
from .options import Inputs, Output, Reading, reads_corpus, write


@reads_corpus
def convert(
    reading: Reading,
    inputs: Inputs,
    output: Output = None,
    exclude: Annotated[
        Path | None, Option(help="Leave out the sentences that are also in this test file.")
    ] = None,
) -> None:
    """Write any tagged corpus as CoNLL-U, or as a DocBin if the output ends in .spacy."""
    reading.protect(output, *inputs, exclude)
    blocks = iter(reading.corpus(inputs))
    if exclude:
        unwanted = {
            key for block in reading.side_corpus(exclude) for key in block.text.fingerprints()
        }
        blocks = (block.without(unwanted) for block in blocks)
    if output and output.suffix == ".spacy":
        write(output, [docbin.write(blocks)])
    else:
        write(output, (block.to_conllu() for block in blocks))
