import logging
from pathlib import Path
from typing import Annotated, Any

import srsly
from typer import Argument, Option

from ..building import assembly, credits, saving
from ..corpus.files import read_lines
from ..corpus.output import protect
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning import interpreter, transfer
from ..learning.checkpoint import Checkpoint
from ..learning.configs import Recipe
from ..learning.interpreter import Interpreter
from ..sources.names import language_of
from ..tagger.guessing import with_guesses
from ..text.text import Text
from ..vectors import word2vec as outside
from ..vectors.table import Table
from .options import reads_corpus

log = logging.getLogger(__name__)


@reads_corpus
def train(
    reading: Reading,
    sources: Annotated[
        list[Path],
        Argument(metavar="SOURCE", help="A treebank's file or folder, or a folder of folders."),
    ],
    config: Annotated[Path, Option("--config", "-c", help="A recipe, such as configs/base.cfg.")],
    output: Annotated[Path, Option("--output", "-o", help="The pipeline's folder.")],
    target: Annotated[Path | None, Option(help="Tagged text in the language to parse.")] = None,
    lang: Annotated[str, Option("--lang", "-l", help="That language's code.")] = "xx",
    select: Annotated[
        str, Option(help="all, a source's name, or the nearest source by pos or by wals.")
    ] = "all",
    word2vec: Annotated[
        str | None, Option(help="Outside vectors, as text. {lang} stands for each language's code.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", help="Change the config, as in training.seed=2.")
    ] = None,
) -> None:
    """Train a parser on source treebanks, for `parse --model` or `build --parser`.

    A config with an [encoder] section trains a teacher for --teacher instead. If it is
    interrupted, the same command goes on from its last minute.
    """
    protect(output, reading.tag_map, *sources, target, config)
    recipe = Recipe.load(config, dict(map(_setting, settings or ())))
    if not (recipe.pretrained and (output / interpreter.FILE_NAME).is_file()):
        saving.check_replaceable(output)
    nlp = assembly.blank(lang)
    corpora = {name: reading.corpus(paths) for name, paths in _treebanks(sources).items()}
    treebanks = {name: corpus.trees() for name, corpus in corpora.items()}
    text = None
    if target:
        text = Text.join(list(with_guesses(reading.corpus([target], untagged=True).texts())))
    chosen = {name: treebanks[name] for name in transfer.choose(select, treebanks, lang, text)}
    credited = credits.of_files([p for name in chosen for p in corpora[name].paths], None, None)
    log.info("Training on %s", ", ".join(chosen))

    def read_outside(name: str, text: Text) -> Table:
        path = Path(str(word2vec).replace("{lang}", language_of(name)))
        return outside.table(read_lines(path), path, text)

    key = f"{lang}-target"
    texts = chosen | ({key: text} if text else {})
    space, tables = transfer.embed(recipe, texts, read_outside if word2vec else None)
    checkpoint = Checkpoint.beside(output, transfer.digest(recipe, chosen, tables))
    if recipe.pretrained:
        store = output.resolve().with_name(f"{output.resolve().name}-encoded")
        trained = Interpreter.train(recipe, chosen, credited, store, checkpoint)
        trained.save(output / interpreter.FILE_NAME)
    else:
        parser = transfer.train(recipe, chosen, space, tables, credited, "Training", checkpoint)
        if text:
            parser = parser.with_table(tables.get(key) or space.fit([text]))
        assembly.add_parser(nlp, parser)
        saving.save(nlp, output)
    checkpoint.remove()
    log.info("Wrote %s", output)


def _setting(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise XlingError(f"--set {setting} has no value. Write it as in --set training.seed=2.")
    try:
        return name, srsly.json_loads(value)
    except ValueError:
        return name, value  # A bare word is a string.


def _treebanks(paths: list[Path]) -> dict[str, list[Path]]:
    """By name: en_ewt-ud-dev.conllu and the folder en_ewt both belong to en_ewt."""
    named: dict[str, list[Path]] = {}
    for path in paths:
        folders = sorted(path.glob("[!.]*/"))
        for part in sorted(path.glob("[!.]*")) if folders else [path]:
            named.setdefault(part.resolve().name.split(".")[0].split("-ud-")[0], []).append(part)
    return named
