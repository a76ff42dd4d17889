from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpus.block import Block
from ..corpus.output import protect, write_corpus
from ..corpus.reading import Reading
from ..text.arrays import UNKNOWN
from .options import Inputs, Output, reads_corpus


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
    protect(output, reading.tag_map, *inputs, exclude)
    tested = reading.side_corpus(*filter(None, [exclude]), untagged=True)
    unwanted = {key for block in tested for key in block.text.fingerprints()}
    blocks = reading.corpus(inputs, untagged=True)
    write_corpus(output, (_converted(block, unwanted) for block in blocks))


def _converted(block: Block, unwanted: set[str]) -> bytes:
    block.note(block.tags == UNKNOWN, "the word has no tag, so its UPOS is _ for `parse` to guess")
    return "".join(block.sentences(unwanted)).encode() if unwanted else block.to_conllu()
