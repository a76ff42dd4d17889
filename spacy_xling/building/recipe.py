"""The recipe of `build`: from a corpus to a pipeline."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus import files
from ..corpus.block import Block
from ..corpus.output import protect
from ..corpus.paths import File, Files, as_path, as_paths
from ..corpus.reading import Reading
from ..errors import XlingError
from ..learning import tuning
from ..learning.knowledge import Knowledge
from ..parser.parser import Parser
from ..text.text import Text, opening, up_to
from ..vectors.table import Credit, Table
from . import assembly, credits, front, loading, saving, taught
from .material import Material, blocks_of, fill_tags

log = logging.getLogger(__name__)

# The shares of a text's words for which a table has rows, where it was made for that very text,
# and for another text of its language.
SAME_TEXT, SAME_LANGUAGE = 0.95, 0.5


def build(
    inputs: Files,
    *,
    lang: str,
    output: File | None = None,
    trees: Files | None = None,
    rules: File | None = None,
    encoder: bool = False,
    encoder_path: File | None = None,
    teacher: File | None = None,
    dev: File | None = None,
    vectors: File | None = None,
    parser: File | None = None,
    origin: File | None = None,
    tag_map: File | None = None,
    format: str | None = None,
    columns: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> Language:
    """Make a spaCy pipeline for one language, and save it in `output` if that is given.

    The keywords are the options of `python -m spacy xling build`. Those not named here are
    `raw`, `lines`, `tagger`, `adapt`, `name`, `credit` and `licence`.
    """
    reading = Reading(as_path(tag_map), format, columns, encoding)
    knowledge = Knowledge.read(
        reading,
        trees=trees,
        rules=rules,
        encoder=encoder,
        encoder_path=encoder_path,
        teacher=teacher,
    )
    recipe = Recipe(
        inputs=as_paths(inputs),
        lang=lang,
        reading=reading,
        knowledge=knowledge,
        output=as_path(output),
        dev=as_path(dev),
        vectors=as_path(vectors),
        parser=as_path(parser),
        origin=as_path(origin),
        **options,
    )
    return recipe.follow()


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The options of the command `build`."""

    inputs: Sequence[Path]
    lang: str
    reading: Reading
    knowledge: Knowledge
    output: Path | None = None
    raw: bool = False
    lines: bool = False
    tagger: bool = True
    adapt: bool = True
    dev: Path | None = None
    vectors: Path | None = None
    parser: Path | None = None
    name: str | None = None
    credit: str | None = None
    licence: str | None = None
    origin: Path | None = None

    def follow(self) -> Language:
        # All that can fail quickly comes before the learning.
        self._check()
        nlp = assembly.blank(self.lang, self.name)
        parser = self._first_parser()
        corpus = self.reading.corpus(self.inputs, untagged=True)
        owed = self._credits(corpus.paths, parser)

        material = Material.read(blocks_of(corpus, raw=self.raw, lines=self.lines), self.knowledge)
        knowledge = self.knowledge.beside(material.text, material.guesser)
        parser = self._with_vectors(parser, material, knowledge.trees)
        knowledge.review(parser, opening([material.text], tuning.OPENING))
        predicted = front.add_front(
            nlp,
            material.blocks,
            dev=self._dev_blocks(material),
            with_tagger=self.tagger,
            learn_guesses=material.is_predicted,
        )
        parser = tuning.student(
            parser, material.text, knowledge, adapt=self.adapt, predicted=predicted
        )

        if knowledge.informant and knowledge.informant.was_used:
            owed += credits.of_informant(knowledge.informant, besides=parser.credits)
        assembly.add_parser(nlp, parser, owed)
        nlp.meta["xling"] |= self._facts(material, parser)
        if self.output:
            saving.save(nlp, self.output)
            log.info("Wrote %s", self.output)
        return nlp

    def _check(self) -> None:
        if self.lines and not self.raw:
            raise XlingError("--lines is for plain text. Give --raw as well, or leave it out.")
        if self.raw and not self.knowledge.informant:
            raise XlingError("Plain text has no tags. Give --encoder as well, to predict them.")
        if self.output:
            others = (self.reading.tag_map, self.dev, self.vectors, self.parser, self.origin)
            protect(self.output, *self.inputs, *self.knowledge.paths, *others)
            saving.check_replaceable(self.output)

    def _first_parser(self) -> Parser:
        parser = loading.load_parser(self.parser)
        return parser.with_table(Table.load(self.vectors), self.vectors) if self.vectors else parser

    def _with_vectors(self, parser: Parser, material: Material, trees: Text) -> Parser:
        table, method, text = parser.table, parser.space.method, material.text
        if table and self.vectors:
            shareable = table.without_rare_words(text) if method == "context" else table
            return replace(parser, table=shareable)
        if table and self._suits(table, method, text):
            return parser
        unseen = trees.without(set(text.fingerprints())) if len(trees) else trees
        return parser.fit(chain([text, unseen], material.rest))

    def _suits(self, table: Table, method: str, text: Text) -> bool:
        """Whether to keep the table of `parser`, which may be another language's."""
        if method == "skipgram":  # One that was trained with the sources beats one fitted later.
            return table.coverage(text) >= SAME_TEXT
        if method == "outside":  # These cannot be fitted again.
            return self._inherited("lang") == self.lang or table.coverage(text) >= SAME_LANGUAGE
        return False

    def _dev_blocks(self, material: Material) -> list[Block]:
        if not self.dev:
            return []
        blocks = up_to(front.OPENING, self.reading.corpus([self.dev], untagged=True).blocks())
        fill_tags(blocks, material.guesser)
        return blocks

    def _credits(self, paths: Sequence[Path], parser: Parser) -> list[Credit]:
        originals = files.expand([self.origin]) if self.origin else paths
        owed = [*credits.of_files(originals, self.credit, self.licence), *self.knowledge.credits]
        if self.vectors and parser.table:
            # What the user says of INPUT also covers a table that says nothing of its text.
            covered = credits.UNKNOWN if self.licence or self.origin else None
            owed += [c for c in parser.table.credits or [credits.UNKNOWN] if c != covered]
        return owed + self._inherited("corpus")

    def _facts(self, material: Material, parser: Parser) -> dict[str, Any]:
        """For the model card, and for the commands that take this pipeline."""
        return {
            "words": len(material.text),
            "guessed": int(material.text.is_guessed.sum()),
            "tags_predicted": material.is_predicted,
            "vectors": parser.space.method,
            "rules": bool(parser.rules),
            "taught": sorted({*taught.marks(self.knowledge.trees), *self._inherited("taught")}),
            "trees": self._inherited("trees"),
        }

    def _inherited(self, fact: str) -> Any:
        return loading.facts_of(self.parser).get(fact, []) if self.parser else []
