from typing import Annotated

from typer import Option

from ..annotation import suggesting
from ..annotation.sample import Sample
from ..corpus.output import refuse_existing, write
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning.knowledge import Knowledge
from ..learning.tuning import OPENING
from .options import Inputs, Model, Output, reads_corpus
from .teaching import Teaching, takes_teaching


@reads_corpus
@takes_teaching
def suggest(
    reading: Reading,
    teaching: Teaching,
    inputs: Inputs,
    count: Annotated[int, Option("-n", min=1, help="How many sentences.")] = 20,
    model: Model = None,
    output: Output = None,
) -> None:
    """Write the parsed sentences that are most worth correcting, best first, to a new file.

    Skips the sentences that are done: those in --trees, those that --model learned from, and
    those with trees in a partly parsed INPUT.
    """
    refuse_existing(output)
    if output and output.suffix.lower() == ".spacy":
        raise XlingError("A batch is CoNLL-U, to correct in an editor. End its name in .conllu.")
    if output and output.parent in (teaching["trees"] or ()):
        output.parent.mkdir(parents=True, exist_ok=True)  # The first round is like any other.
    sample = Sample.read(reading, inputs, Knowledge.read(reading, **teaching), model, OPENING)
    batch = suggesting.batch(sample, count)
    refuse_existing(output)  # It may have been made meanwhile.
    write(output, batch)
