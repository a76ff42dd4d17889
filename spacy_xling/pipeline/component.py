"""The `xling_parser` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..errors import XlingError
from ..learning import tuning
from ..learning.knowledge import Knowledge
from ..parser import training
from ..parser.parser import FILE_NAME, Parse, Parser
from ..text.text import Text, opening, up_to
from ..vectors.table import Table
from . import examples as scoring
from . import seal
from .docs import Tokens, with_lemmas_and_xpos
from .extensions import ARC_CONFIDENCE, HEAD_CONFIDENCE

WORDS_AT_A_TIME = 50_000


class XlingParser(TrainablePipe):
    """Sets `token.head` and `token.dep` from `token.pos`, and `token.morph` where it is set.

    keep_heads: treat the heads and labels that a Doc has as fixed, and complete its trees.
    confidence: set `token._.head_confidence` and `token._.arc_confidence`.
    """

    def __init__(
        self,
        vocab: Vocab,
        parser: Parser,
        name: str = "xling_parser",
        *,
        keep_heads: bool = False,
        confidence: bool = False,
    ) -> None:
        super().__init__(vocab, parser.networks[0], name)
        self.parser = parser
        self.scorer = scoring.score
        self.keep_heads, self.confidence = keep_heads, confidence
        self._random = np.random.default_rng(0)

    @property
    def parser(self) -> Parser:
        return self._parser

    @parser.setter
    def parser(self, parser: Parser) -> None:
        self._parser, self.model = parser, parser.networks[0]

    @property
    def labels(self) -> tuple[str, ...]:
        return ("ROOT", *self.parser.labels)

    def add_label(self, label: str) -> int:
        return int(self._add_labels([label]))

    def _add_labels(self, labels: Iterable[str]) -> bool:
        """The network is a new one afterwards, so an optimizer starts afresh on it."""
        new = set(labels) - {*self.labels, "", "_", "root"}
        if new:
            self.parser = self.parser.copy(new)
        return bool(new)

    def fit_vectors(self, docs: Iterable[Doc]) -> None:
        """Compute the language's vectors from tagged Docs."""
        self.parser = self.parser.fit(_texts(docs))

    def load_vectors(self, path: str | Path) -> None:
        """Use a table that `spacy xling vectors` wrote."""
        self.parser = self.parser.with_table(Table.load(path), path)

    def adapt(self, docs: Iterable[Doc]) -> None:
        """Learn the teacher's trees for these tagged Docs. Fit vectors first."""
        text = opening(_texts(docs), tuning.OPENING)
        self.parser = tuning.student(self.parser, text, Knowledge())

    def predict(self, docs: Sequence[Doc]) -> tuple[Tokens, Parse]:
        tokens = Tokens.read(docs, arcs=self.keep_heads)
        text = with_lemmas_and_xpos(tokens, docs) if self.parser.rules else tokens.text
        return tokens, self.parser.parse(text, confidence=self.confidence)

    def set_annotations(self, docs: Sequence[Doc], prediction: tuple[Tokens, Parse]) -> None:
        tokens, parse = prediction
        tokens.write(docs, parse.trees)
        if parse.confidence is not None and parse.arc_confidence is not None:
            everything = list(chain.from_iterable(docs))
            chances = parse.confidence.tolist(), parse.arc_confidence.tolist()
            for position, of_head, of_arc in zip(tokens.words.tolist(), *chances):
                everything[position]._.set(HEAD_CONFIDENCE, of_head)
                everything[position]._.set(ARC_CONFIDENCE, of_arc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in util.minibatch(stream, batch_size):
            for docs in _by_size(batch):
                yield from super().pipe(docs, batch_size=len(docs))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit vectors on the examples, if there are none yet. The weights stay as they are."""
        docs = [eg.reference for eg in get_examples() if eg.reference.has_annotation("POS")]
        if docs and self.parser.table is None:
            self.fit_vectors(docs)
        self._add_labels({token.dep_ for doc in docs for token in doc})

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the reference Docs' tags and trees, which may be partial."""
        validate_examples(examples, "XlingParser.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [eg.reference for eg in examples if eg.reference.has_annotation("DEP")]
        if docs and len(trees := Tokens.read(docs, arcs=True).text):
            self._add_labels(trees.deprels.values)
            # What is learned must show in the parses, and outlast `adapt`.
            self.parser = replace(self.parser, stand_in=None, is_bundled=False)
            lesson = self.parser.lesson(trees).take(np.arange(trees.sentence_count))
            losses[self.name] += training.backprop(self.parser.networks, lesson, drop, self._random)
            if sgd:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        for network in self.parser.networks:
            network.finish_update(sgd)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.parser.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "XlingParser":
        self.parser = Parser.from_bytes(data, "The parser's data")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        seal.remove(Path(path))
        self.parser.save(Path(path) / FILE_NAME)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "XlingParser":
        seal.check(Path(path))
        self.parser = Parser.load(Path(path) / FILE_NAME)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(XlingParser, keep_heads=self.keep_heads, confidence=self.confidence)
        return make, (self.vocab, self.parser, self.name)


def _by_size(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """Batches in the given order, whose arrays stay small however long the Docs are."""
    remaining = iter(docs)
    while batch := up_to(WORDS_AT_A_TIME, remaining):
        yield batch


def _texts(docs: Iterable[Doc]) -> Iterator[Text]:
    count = 0
    for batch in _by_size([docs] if isinstance(docs, Doc) else docs):
        text = Tokens.read(batch).text
        count += len(text)
        yield text
    if not count:
        raise XlingError("These Docs have no words. Pass an iterable of tagged Docs.")
