import logging
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from ..building import card, folders
from ..building.folders import Material
from ..corpus import files
from ..corpus.output import protect
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning import tuning
from ..sources import assets
from ..text.text import Text, opening
from ..vectors.table import Table
from .options import Inputs, reads_corpus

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
    protect(
        output,
        reading.tag_map,
        *inputs,
        *trees or (),
        dev,
        vectors,
        Path(parser) if parser else None,
    )
    folders.check_replaceable(output)
    nlp, corpus, model = (
        folders.blank(lang, name),
        reading.corpus(inputs),
        folders.load_parser(parser),
    )
    corrections = reading.side_corpus(*trees or ())
    corrected = Text.join([])
    if trees:
        corrected = tuning.annotated(corrections.trees(complete=False, one_root=True))
        if not len(corrected):
            raise XlingError(f"{trees[0]} has no heads or labels. Give --trees corrected trees.")
    held_out = Material.read(reading.corpus([dev]).blocks()) if dev else None
    blocks = corpus.blocks()
    material = Material.read(blocks)

    if vectors:
        model = model.with_table(Table.load(vectors), vectors)
    elif model.table is None or model.space.method == "context":
        unseen = corrected.without(set(material.text.fingerprints())) if trees else corrected
        model = model.fit(chain([material.text, unseen], (block.text for block in blocks)))
    if adapt:
        model = tuning.adapt(model, opening([material.text], tuning.OPENING))
    if trees:
        log.info("Learning from %d corrected trees", corrected.sentence_count)
        model = tuning.teach(model, corrected, material.text)

    folders.add_front(nlp, material, held_out, tagger)
    folders.add_parser(nlp, model)
    used = files.expand([origin]) if origin else corpus.paths
    credits = card.credits(used, credit, licence) + assets.credits_of(corrections.paths)
    nlp.meta["xling"].update(
        words=len(material.text), trees=corrected.fingerprints(), corpus=credits
    )
    folders.save(nlp, output)
    log.info("Wrote %s", output)
