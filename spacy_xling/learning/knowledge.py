"""What a user has besides tags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.paths import File, Files, as_path, as_paths
from ..corpus.reading import Reading
from ..parser.parser import Parser
from ..tagger.guessing import Guesser
from ..text.arrays import Array
from ..text.text import Text
from ..vectors.table import Credit
from . import accounts
from . import rules as rule_file
from .accounts import Account
from .corrections import Corrections

if TYPE_CHECKING:  # It imports all of training, which would slow every command's start.
    from .informant import Informant


@dataclass(frozen=True)
class Knowledge:
    """A command calls `read`, then `beside` once it has the corpus's opening, and last `review`."""

    trees: Text = field(default_factory=lambda: Text.join([]))  # Corrected. They may be partial.
    rules: Sequence[str] = ()
    credits: Sequence[Credit] = ()  # Of the trees.
    informant: "Informant | None" = None  # The encoder, with its teacher and tagger.
    corrections: Corrections = field(default_factory=Corrections)  # The trees, as in their files.
    rule_places: Sequence[str] = ()
    paths: Sequence[Path] = ()  # All that was read, which no output may replace.

    @classmethod
    def read(
        cls,
        reading: Reading,
        *,
        trees: Files | None = None,
        rules: File | None = None,
        encoder: bool = False,
        encoder_path: File | None = None,
        teacher: File | None = None,
    ) -> "Knowledge":
        """From the five options of `parse`, `build`, `suggest` and `report`."""
        others = [Path(path) for path in (rules, encoder_path, teacher) if path]
        known = cls(paths=[*as_paths(trees), *others])
        if rules:
            lines, places = rule_file.read(Path(rules))
            known = replace(known, rules=lines, rule_places=places)
        if trees:
            from ..sources.assets import credits_of

            corpus = reading.side_corpus(*as_paths(trees), untagged=True)
            corrections = Corrections.read(corpus)
            known = replace(known._with(corrections), credits=credits_of(corpus.paths))
        if encoder or encoder_path or teacher:
            from .informant import Informant

            informant = Informant.load(as_path(teacher), as_path(encoder_path))
            known = replace(known, informant=informant)
        return known

    def guesser(self, text: Text) -> Guesser:
        """For the missing tags of a corpus that opens with `text`."""
        return Guesser.fit(text, self.informant.tag if self.informant else None)

    def beside(self, text: Text, guesser: Callable[[Text], Text]) -> "Knowledge":
        """With the rules checked against the corpus, and the trees' missing tags guessed."""
        if self.rules:
            rule_file.check_features(self.rules, self.rule_places, Text.join([text, self.trees]))
        if not self.corrections.sentences:
            return self
        return self._with(replace(self.corrections, text=guesser(self.corrections.text)))

    def review(
        self, untaught: Parser, text: Text, counts: Array | None = None, words: int = 0
    ) -> list[Account]:
        """Name the corrected arcs that UD forbids, and say what each rule did.

        A parser that has learned the rules hardly needs them, so they are tried on the `untaught`
        one, over `text`. Where it parsed the corpus itself, give its `counts` for so many `words`.
        """
        self.corrections.name_faults(untaught.grammar)
        if not self.rules or not len(text):
            return []
        if counts is None:
            counts, words = accounts.count(self.rules, untaught, text), len(text)
        found = accounts.of_rules(self.rules, counts, self.corrections.annotated, untaught)
        accounts.tell(found, self.rule_places, text, words)
        return found

    def _with(self, corrections: Corrections) -> "Knowledge":
        return replace(self, corrections=corrections, trees=corrections.annotated.text)
