from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpus.block import Block
from ..corpus.formats import docbin
from ..corpus.output import protect, write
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
    blocks = map(_with_untagged_counted, reading.corpus(inputs, untagged=True))
    tested = reading.side_corpus(*filter(None, [exclude]), untagged=True)
    unwanted = {key for block in tested for key in block.text.fingerprints()}
    if output and output.suffix == ".spacy":
        write(output, [docbin.write(blocks, unwanted)])
    elif unwanted:
        write(output, (sentence for block in blocks for sentence in block.sentences(unwanted)))
    else:
        write(output, (block.to_conllu() for block in blocks))


def _with_untagged_counted(block: Block) -> Block:
    block.note(block.tags == UNKNOWN, "the word has no tag, so its UPOS is _ for `parse` to guess")
    return block
