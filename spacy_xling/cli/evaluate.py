import json
import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..annotation import evaluating
from ..corpus.output import protect, write
from ..corpus.reading import Reading
from ..errors import XlingError
from .options import Model, reads_corpus

log = logging.getLogger(__name__)

NAMES = {"upos": "UPOS", "xpos": "XPOS", "ufeats": "UFeats", "uas": "UAS", "las": "LAS"}


@reads_corpus
def evaluate(
    reading: Reading,
    gold: Annotated[Path, Argument(metavar="GOLD", help="A treebank.")],
    model: Model = None,
    predicted: Annotated[Path | None, Option(help="Trees for the same text.")] = None,
    raw: Annotated[bool, Option("--raw", help="Give the model GOLD's text alone.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write JSON here.")] = None,
    optional: Annotated[bool, Option("--optional", help="Succeed if GOLD has no trees.")] = False,
) -> None:
    """Print UAS and LAS without punctuation, UD's official figures, and scores by relation.

    Sentences whose trees the model was taught are left out.
    """
    if bool(model) == bool(predicted):
        raise XlingError("Give either --model or --predicted.")
    protect(output, reading.tag_map, gold, predicted)
    try:
        if predicted:
            summary = evaluating.of_file(reading, gold, predicted)
        else:
            summary = evaluating.of_model(reading, gold, str(model), raw)
    except evaluating.NothingToScore as reason:
        if not optional:
            raise
        log.info("There are no scores. %s", reason)
        summary = {}
    if output:
        write(output, [json.dumps(summary, indent=2), "\n"])
    if summary:
        _print(summary)


def _print(summary: dict[str, Any]) -> None:
    print(f"Without punctuation, {summary['words']} words")
    print(f"  UAS        {summary['uas']:6.2f}\n  LAS        {summary['las']:6.2f}")
    print("UD's official F1, with punctuation")
    for key, value in summary["ud"].items():
        print(f"  {NAMES.get(key, key.capitalize()):<10} {value:6.2f}")
    print("By relation     Words  Precision  Recall")
    for name, row in summary["relations"].items():
        print(f"  {name:<11} {row['words']:7} {row['precision']:10.2f} {row['recall']:7.2f}")
