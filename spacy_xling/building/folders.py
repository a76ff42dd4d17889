"""What stands before the parser."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

from spacy.language import Language

from ..corpus import surface
from ..corpus.block import Block
from ..corpus.surface import Token
from ..pipeline import tokenizer
from ..text.text import Text
from . import front
from .assembly import add_parser, blank  # noqa: F401
from .loading import COMPONENT, facts_of, load, load_parser, locate  # noqa: F401
from .saving import check_replaceable, save  # noqa: F401

log = logging.getLogger(__name__)

MOST_WORDS = 500_000  # For the tokenizer and the tagger, whose gains end well before.
HELD_OUT = 20  # One sentence in so many tests the tagger.
LAST_EPOCHS = 8  # Once it is tested, it learns from those too.


class Material(NamedTuple):
    """Tagged words, and the tokens that they are written as."""

    text: Text
    tokens: list[list[Token]]

    @classmethod
    def read(cls, blocks: Iterable[Block]) -> "Material":
        texts, tokens, count = [], [], 0
        for block in blocks:
            texts.append(block.text)
            for sentence in surface.tokens(block):
                shifted = [range(count + t.words.start, count + t.words.stop) for t in sentence]
                tokens.append([Token(t.form, t.space_after, w) for t, w in zip(sentence, shifted)])
            count += len(block)
            if count >= MOST_WORDS:
                break
        if tokenizer.is_unspaced(tokens):
            tokens = [[token._replace(space_after=True) for token in found] for found in tokens]
        elif all(token.space_after for found in tokens for token in found):
            tokens = [tokenizer.guess_spaces(found) for found in tokens]
        return cls(Text.join(texts), tokens)


def add_front(nlp: Language, material: Material, dev: Material | None, with_tagger: bool) -> None:
    """What comes before the parser: a tokenizer and, `with_tagger`, sentences and tags."""
    facts = nlp.meta["xling"]
    facts["segmented"] = tokenizer.is_unspaced(material.tokens)
    if facts["segmented"]:
        log.warning("This script has no spaces between words, so input must come segmented by them")
    nlp.tokenizer = tokenizer.learn(nlp, material.tokens)
    if not with_tagger:
        return
    sentences = front.label_sentences(*material)
    nlp.add_pipe("xling_whitespace")
    front.add_senter(nlp, sentences)
    front.add_tagger(nlp, sentences)
    if dev:
        learned, held_out = sentences, front.label_sentences(*dev)
    else:
        learned = [sentence for number, sentence in enumerate(sentences, 1) if number % HELD_OUT]
        held_out = sentences[HELD_OUT - 1 :: HELD_OUT]
    front.train_tagger(nlp, learned)
    if held_out:
        accuracy, count = front.accuracy(nlp, held_out), sum(len(s.tokens) for s in held_out)
        log.info("The tagger is right on %.1f%% of %d held-out tokens", 100 * accuracy, count)
        nlp.meta["performance"] = {"pos_acc": accuracy}
    if len(learned) < len(sentences):
        front.train_tagger(nlp, sentences, LAST_EPOCHS)
