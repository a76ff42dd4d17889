"""The `xling_parser` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
from thinc.api import Model, Optimizer

from ..errors import XlingError
from ..learning import tuning
from ..parser import training
from ..parser.parser import FILE_NAME, Parse, Parser
from ..text.text import Text, opening
from ..vectors.table import Table
from . import examples as scoring
from .docs import Tokens
from .registry import CONFIDENCE

WORDS_AT_A_TIME = 50_000


class XlingParser(TrainablePipe):
    """Sets `token.head` and `token.dep` from `token.pos`, and `token.morph` where it is set.

    keep_heads: treat the heads and labels that a Doc has as fixed, and complete its trees.
    confidence: set `token._.head_confidence`, the chance that the head is right.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "xling_parser",
        *,
        keep_heads: bool = False,
        confidence: bool = False,
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scoring.score
        self.keep_heads, self.confidence = keep_heads, confidence
        self.table: Table | None = None
        self._random = np.random.default_rng(0)

    @property
    def parser(self) -> Parser:
        return Parser(self.model, self.table)

    @parser.setter
    def parser(self, parser: Parser) -> None:
        self.model, self.table = parser.network, parser.table

    @property
    def labels(self) -> tuple[str, ...]:
        return ("ROOT", *self.parser.labels)

    def add_label(self, label: str) -> int:
        is_new = label not in self.labels
        self.parser.add_labels([label])
        return int(is_new)

    def fit_vectors(self, docs: Iterable[Doc]) -> None:
        """Compute the language's vectors from tagged Docs."""
        self.parser = self.parser.fit(_texts(docs))

    def load_vectors(self, path: str | Path) -> None:
        """Use a table that `spacy xling vectors` wrote."""
        self.parser = self.parser.with_table(Table.load(path), path)

    def adapt(self, docs: Iterable[Doc]) -> None:
        """Train briefly on the parser's own trees for these tagged Docs. Fit vectors first."""
        self.parser = tuning.adapt(self.parser, opening(_texts(docs), tuning.OPENING))

    def predict(self, docs: Sequence[Doc]) -> tuple[Tokens, Parse]:
        tokens = Tokens.read(docs, arcs=self.keep_heads)
        return tokens, self.parser.parse(tokens.text, confidence=self.confidence)

    def set_annotations(self, docs: Sequence[Doc], prediction: tuple[Tokens, Parse]) -> None:
        tokens, (trees, confidence) = prediction
        tokens.write(docs, trees)
        if confidence is not None:
            everything = list(chain.from_iterable(docs))
            for position, value in zip(tokens.words.tolist(), confidence.tolist()):
                everything[position]._.set(CONFIDENCE, value)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in util.minibatch(stream, batch_size):
            for docs in _by_size(batch):
                yield from super().pipe(docs, batch_size=len(docs))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit vectors on the examples, if there are none yet. The weights stay as they are."""
        docs = [eg.reference for eg in get_examples() if eg.reference.has_annotation("POS")]
        if docs and self.table is None:
            self.fit_vectors(docs)
        self.parser.add_labels({token.dep_ for doc in docs for token in doc})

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
            self.model.attrs.pop("stand_in", None)  # What is learned must show in the parses.
            lesson = self.parser.lesson(trees).take(np.arange(trees.sentence_count))
            losses[self.name] += training.backprop(self.model, lesson, drop, self._random)
            if sgd:
                self.finish_update(sgd)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.parser.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "XlingParser":
        self.parser = Parser.from_bytes(data, "The parser's data")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.parser.save(Path(path) / FILE_NAME)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "XlingParser":
        self.parser = Parser.load(Path(path) / FILE_NAME)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        options = {"keep_heads": self.keep_heads, "confidence": self.confidence}
        return _restore, (self.vocab, self.to_bytes(), self.name, options)


def _restore(vocab: Vocab, data: bytes, name: str, options: dict[str, bool]) -> XlingParser:
    parser = Parser.from_bytes(data, "The pickled parser")
    component = XlingParser(vocab, parser.network, name, **options)
    component.table = parser.table
    return component


def _by_size(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """Batches in the given order, whose arrays stay small however long the Docs are."""
    batch, size = [], 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= WORDS_AT_A_TIME:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _texts(docs: Iterable[Doc]) -> Iterator[Text]:
    count = 0
    for batch in _by_size([docs] if isinstance(docs, Doc) else docs):
        text = Tokens.read(batch).text
        count += len(text)
        yield text
    if not count:
        raise XlingError("These Docs have no words. Pass an iterable of tagged Docs.")
