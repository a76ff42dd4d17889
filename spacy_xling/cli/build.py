import logging
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpus import assets, files
from ..errors import XlingError
from ..pipeline import building, card, tuning
from ..pipeline.building import Material
from ..vectors.table import Table
from .options import Inputs, Reading, reads_corpus

log = logging.getLogger(__name__)


@reads_corpus
def build(
    reading: Reading,
    inputs: Inputs,
    lang: Annotated[str, Option("--lang", "-l", help="The language's code.")],
    output: Annotated[Path, Option("--output", "-o", help="The pipeline's folder.")],
    trees: Annotated[
        list[Path] | None, Option(help="Corrected trees to learn from. Repeat it for more files.")
    ] = None,
    tagger: Annotated[bool, Option(help="Learn to split sentences and to tag.")] = True,
    adapt: Annotated[bool, Option(help="Train the parser on its own trees for INPUT.")] = True,
    dev: Annotated[Path | None, Option(help="Tagged text to test the tagger on.")] = None,
    vectors: Annotated[Path | None, Option(help="A table that `vectors` wrote.")] = None,
    parser: Annotated[
        str | None, Option(help="Start from this pipeline's parser, not the bundled one.")
    ] = None,
    name: Annotated[str | None, Option(help="Call it xx_xling_NAME, not xx_xling_LANG.")] = None,
    credit: Annotated[str | None, Option(help="The corpus's name and makers.")] = None,
    licence: Annotated[str | None, Option(help="The corpus's licence.")] = None,
    origin: Annotated[
        Path | None, Option(help="The download that INPUT was converted from, to credit it.")
    ] = None,
) -> None:
    """Make a spaCy pipeline for one language from tagged text. Trees in INPUT are ignored."""
    reading.protect(output, *inputs, *trees or (), dev, vectors, Path(parser) if parser else None)
    building.check_replaceable(output)
    nlp, corpus = building.blank(lang, name), reading.corpus(inputs)
    corrections = reading.side_corpus(*trees) if trees else None
    corrected = (
        tuning.annotated(corrections.trees(complete=False, one_root=True)) if corrections else None
    )
    if corrected is not None and not len(corrected):
        raise XlingError(
            f"{trees and trees[0]} has no heads or labels. Give --trees corrected trees."
        )
    table = Table.load(vectors) if vectors else None
    held_out = Material.read(reading.corpus([dev]).blocks()) if dev else None

    blocks = corpus.blocks()
    material = Material.read(blocks)
    sizes = [len(material.text)]
    rest = (sizes.append(len(block)) or block.text for block in blocks)  # type: ignore[func-returns-value]
    model = building.load_parser(parser)
    if table:
        model = model.with_table(table, vectors)
    elif model.table is None or model.space.method == "context":
        model = model.fit(chain([material.text], rest))
    text = tuning.opening([material.text])
    if adapt:
        model = tuning.adapt(model, text)
    if corrected is not None:
        log.info("Learning from %d corrected trees", corrected.sentence_count)
        model = tuning.teach(model, corrected, text)

    building.add_front(nlp, material, held_out, tagger)
    building.add_parser(nlp, model)
    used = files.expand([origin]) if origin else corpus.paths
    nlp.meta["xling"].update(
        words=sum(sizes),
        trees=corrected.fingerprints() if corrected else [],
        corpus=card.credits(used, credit, licence)
        + assets.credits_of(corrections.paths if corrections else []),
    )
    building.save(nlp, output)
    log.info("Wrote %s", output)
