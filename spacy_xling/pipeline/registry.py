"""The names that spaCy's configs use. Every `spacy.blank()` imports this, so it imports little."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from . import extensions

extensions.register()


@Language.factory(
    "xling_parser",
    requires=["token.pos"],
    assigns=["token.head", "token.dep", "token.is_sent_start", "doc.sents"],
    default_config={
        "model": {"@architectures": "spacy_xling.BundledParser.v1"},
        "keep_heads": False,
        "confidence": False,
    },
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5},
)
def make_parser(nlp: Language, name: str, model: Any, keep_heads: bool, confidence: bool) -> Any:
    from .component import XlingParser

    return XlingParser(nlp.vocab, model, name, keep_heads=keep_heads, confidence=confidence)


@Language.component("xling_whitespace", assigns=["token.is_sent_start"])
def mark_whitespace(doc: Doc) -> Doc:
    """A blank line ends a sentence, and whitespace is tagged SPACE and starts none."""
    from . import boundaries

    return boundaries.around_whitespace(doc)


@Language.component("xling_sentencizer", assigns=["token.is_sent_start"])
def split_at_punctuation(doc: Doc) -> Doc:
    """Decide the boundaries that are still open, by the rule that the parser and readers use."""
    from . import boundaries

    return boundaries.at_punctuation(doc)


@Language.factory("xling_splitter")
def make_splitter(nlp: Language, name: str) -> Any:
    from .multiword import Splitter

    return Splitter()


@Language.component("xling_joiner")
def join_words(doc: Doc) -> Doc:
    """Return to the tokens that `xling_splitter` replaced by their words."""
    from . import multiword

    return multiword.join(doc)


@registry.architectures("spacy_xling.BundledParser.v1")
def bundled_parser() -> Any:
    from ..parser.parser import Parser

    return Parser.bundled()


@registry.architectures("spacy_xling.Parser.v1")
def untrained_parser(
    embed: str,
    width: int,
    encoder: list[int | str],
    slots: list[str],
    label_width: int,
    hidden: int,
    activation: str,
    softmax: str,
    constrained: bool = False,
    piece_rows: int = 0,
    encoded: int = 0,
) -> Any:
    from ..parser.network import Design
    from ..parser.parser import Parser

    layers = embed, width, encoder, slots, label_width, hidden, activation, softmax
    return Parser.untrained(Design(*layers, constrained, piece_rows, encoded))


@registry.architectures("spacy_xling.Tagger.v1")
def tagger(width: int, rows: int, encoder: list[int | str], by_sentence: bool) -> Model:
    """For a morphologizer or a senter that spaCy trains, and for pipelines of format 1."""
    from .trainable import Tagger

    return Tagger(width=width, rows=rows, encoder=encoder, by_sentence=by_sentence)


@registry.architectures("spacy_xling.Built.v1")
def built_model(role: str) -> Model:
    """What `build` learned for one of spaCy's own components."""
    from .built import BuiltModel

    return BuiltModel(role)


@registry.readers("spacy_xling.Corpus.v1")
def corpus_reader(path: Path | None) -> Callable[[Language], Iterable[Example]]:
    """Examples whose predicted Docs keep their tags, which spacy.Corpus.v1 takes away."""
    from .examples import read_examples

    return lambda nlp: read_examples(path, nlp.vocab)


@registry.callbacks("spacy_xling.NounChunks.v1")
def noun_chunks_callback() -> Callable[[Language], Language]:
    def install(nlp: Language) -> Language:
        nlp.vocab.get_noun_chunks = noun_chunks
        return nlp

    return install


def noun_chunks(tokens: Doc | Span) -> Iterator[Any]:
    from .noun_chunks import find

    return find(tokens)
