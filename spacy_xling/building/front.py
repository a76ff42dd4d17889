"""All that stands before the parser: learned on arrays, and put into spaCy's own components."""

import logging
from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..corpus import surface
from ..corpus.block import Block
from ..corpus.sentences import is_final
from ..corpus.surface import Token
from ..pipeline import built, tokenizer
from ..pipeline.multiword import JOINER
from ..pipeline.visible import Visible
from ..tagger import morphology
from ..tagger.backbone import Runs
from ..tagger.morphology import Morphology
from ..tagger.segmenting import Expander, Senter
from ..text.arrays import starts_of
from ..text.column import Column
from ..text.text import Text

log = logging.getLogger(__name__)

OPENING = 500_000  # Words. The gains of the tokenizer and the tagger end well before.
LEAST_SENTENCES = 200  # With fewer, punctuation alone splits sentences better than a senter.


def add_front(
    nlp: Language,
    blocks: Sequence[Block],
    *,
    dev: Sequence[Block] = (),
    with_tagger: bool = True,
    learn_guesses: bool = False,
) -> Text | None:
    """Learn a tokenizer and, `with_tagger`, sentences, multiword tokens, tags and lemmas.

    Guessed tags teach nothing, unless `learn_guesses`. Returns the blocks' text with tags and
    features like those that the tagger gives to new text, or None if there is no tagger.
    """
    tokens = [found for block in blocks for found in surface.tokens(block, split=False)]
    is_segmented = tokenizer.is_unspaced([token.form for found in tokens[:500] for token in found])
    nlp.meta["xling"]["segmented"] = is_segmented
    if is_segmented:
        log.warning("This script has no spaces between words, so input must come segmented by them")
        tokens = [[token._replace(space_after=True) for token in found] for found in tokens]
    elif all(token.space_after for found in tokens for token in found):
        tokens = [tokenizer.guess_spaces(found) for found in tokens]
    nlp.tokenizer = tokenizer.learn(nlp, tokens)
    if not with_tagger:
        return None

    text = Text.join([block.text for block in blocks])
    if learn_guesses:
        text = text.cleared("is_guessed")
    nlp.add_pipe("xling_whitespace")
    _add_senter(nlp, tokens)
    has_splitter = _add_splitter(nlp, tokens, text)
    learned = morphology.learn(text, Text.join([block.text for block in dev]) if dev else None)
    _add_morphology(nlp, learned)
    if has_splitter:
        nlp.add_pipe(JOINER)
    if learned.accuracy is not None and (dev or not learn_guesses):  # Guesses test nothing.
        log.info("The tagger is right on %.1f%% of the held-out words", 100 * learned.accuracy)
        nlp.meta["performance"] = {"pos_acc": learned.accuracy}
    return morphology.cross_tag(text)


def _add_senter(nlp: Language, sentences: Sequence[list[Token]]) -> None:
    punctuated = sum(any(is_final(token.form) for token in found[-3:]) for found in sentences)
    if punctuated < max(LEAST_SENTENCES, len(sentences) / 2):
        log.info("Too few sentences end in punctuation to learn from, so sentences split by rule")
        nlp.add_pipe("xling_sentencizer")
        return
    # It must cope with the tokenizer's own errors, such as the dot of an unknown abbreviation.
    assert isinstance(nlp.tokenizer, Tokenizer)
    scratch = Tokenizer(Vocab()).from_bytes(nlp.tokenizer.to_bytes(exclude=["vocab"]))
    docs: list[Doc] = [scratch(surface.join(found) + " ") for found in sentences]
    _add(nlp, "senter", "senter").model.hold(Senter.learn(Visible.read(docs).runs))


def _add_splitter(nlp: Language, sentences: Sequence[list[Token]], text: Text) -> bool:
    tokens = [token for found in sentences for token in found]
    forms = iter(text.forms.tolist())
    words = [[next(forms) for _ in token.words] for token in tokens]
    starts = starts_of(list(map(len, sentences)))
    expander = Expander.learn(Runs(Column.of([token.form for token in tokens]), starts), words)
    if expander:
        nlp.add_pipe("xling_splitter").expander = expander  # type: ignore[attr-defined]
    return bool(expander)


def _add_morphology(nlp: Language, learned: Morphology) -> None:
    _add(nlp, "tok2vec", "tok2vec").model.hold(learned.backbone)
    for name, labels, classifier in (
        ("morphologizer", learned.bundles, learned.bundle_classifier),
        ("tagger", learned.xpos, learned.xpos_classifier),
    ):
        if classifier:
            component = _add(nlp, name, "labels", overwrite=False)
            for label in labels:
                component.add_label(label)
            component.model.hold(classifier)
    if learned.lemmatizer:
        component = _add(nlp, "trainable_lemmatizer", "lemmas", backoff="lower")
        component.initialize(_no_examples(nlp), labels=built.edit_trees(learned.lemmatizer.edits))
        component.model.hold(learned.lemmatizer)


def _no_examples(nlp: Language) -> Any:
    """spaCy wants one example, though the labels are given."""
    return lambda: [Example(Doc(nlp.vocab, ["."]), Doc(nlp.vocab, ["."]))]


def _add(nlp: Language, factory: str, role: str, **settings: Any) -> Any:
    config = {"model": {"@architectures": "spacy_xling.Built.v1", "role": role}, **settings}
    return nlp.add_pipe(factory, name=factory.removeprefix("trainable_"), config=config)
