"""Learning a sentence splitter and a tagger from tagged text."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus import surface
from ..corpus.block import Block
from ..corpus.sentences import is_final
from ..corpus.surface import Token
from ..nn import descent
from ..nn.base import Layer
from ..nn.batch import Batch
from ..nn.descent import Schedule
from ..nn.hashed import DROPPED
from ..pipeline import tagger, tokenizer
from ..text.arrays import Array
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG, UPOS
from ..vectors.traits import FEATURES

log = logging.getLogger(__name__)

ARCHITECTURE = {"@architectures": "spacy_xling.Tagger.v1"}
TAGGER = {
    **ARCHITECTURE,
    "width": 64,
    "rows": 16381,
    "encoder": [1, "scan", 1],
    "by_sentence": True,
}
SENTER = {**ARCHITECTURE, "width": 32, "rows": 4093, "encoder": [1, 2], "by_sentence": False}
LEAST_SENTENCES = 200  # With fewer, punctuation alone splits sentences better than a senter.
EPOCHS = 30
MOST_WORDS = 3_000_000
BATCH, RATE, DECAY, DROPOUT, PIECE_DROPOUT = 400, 1e-2, 0.1, 0.2, 0.3
LEAST_LABEL = 5
READ_FEATURES = {feature.partition("=")[0] for feature in FEATURES} | {"Gender"}
_CONTENT = [TAG[tag] for tag in ("VERB", "NOUN", "PROPN", "ADJ")]


class Sentence(NamedTuple):
    """Tokens as a Doc has them, each with a label for spaCy's morphologizer."""

    tokens: list[Token]
    labels: list[str]


def label_sentences(text: Text, tokens: Sequence[list[Token]]) -> list[Sentence]:
    """A token that stands for several words is labelled as its first content word."""
    tags, feats = text.tags.tolist(), text.feats.rename(_read_features).tolist()
    counts = Counter(zip(feats, tags))

    def label(token: Token) -> str:
        word = min(token.words, key=lambda word: tags[word] not in _CONTENT)
        is_common = feats[word] and counts[feats[word], tags[word]] >= LEAST_LABEL
        return f"{feats[word]}|" * bool(is_common) + f"POS={UPOS[tags[word]]}"

    return [Sentence(found, [label(token) for token in found]) for found in tokens]


def _read_features(feats: str) -> str:
    return "|".join(f for f in feats.split("|") if f.rpartition("=")[0] in READ_FEATURES)


def add_senter(nlp: Language, sentences: Sequence[Sentence]) -> None:
    punctuated = sum(any(is_final(t.form) for t in s.tokens[-3:]) for s in sentences)
    if punctuated < max(LEAST_SENTENCES, len(sentences) / 2):
        log.info("Too few sentences end in punctuation to learn from, so sentences split by rule")
        nlp.add_pipe("xling_sentencizer")
        return
    model = nlp.add_pipe("senter", config={"model": SENTER}).model  # type: ignore[attr-defined]
    model.initialize(Y=[np.zeros((1, 2))])
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(2)])
    groups = [[sentences[i] for i in group] for group in np.array_split(order, len(order) // 4)]
    docs = [_doc(nlp, [token for s in group for token in s.tokens]) for group in groups]
    truths = [index == 0 for group in groups for s in group for index in range(len(s.tokens))]
    _train(model, tagger.read(docs, False)[0], np.array(truths, int), 4, "Sentences")


def add_tagger(nlp: Language, sentences: Sequence[Sentence]) -> None:
    """An untrained one, which knows these sentences' labels."""
    component: Any = nlp.add_pipe("morphologizer", config={"model": TAGGER, "overwrite": False})
    for label in _labels(nlp, sentences).values:
        component.add_label(label)
    component.model.initialize(Y=[np.zeros((1, len(component.labels)))])


def train_tagger(nlp: Language, sentences: Sequence[Sentence], epochs: int = EPOCHS) -> None:
    component: Any = nlp.get_pipe("morphologizer")
    spellings, _ = tagger.read([_doc(nlp, sentence.tokens) for sentence in sentences], True)
    truths = _labels(nlp, sentences).map(component.labels.index)
    _train(component.model, spellings, truths, epochs, "Tags")


def _labels(nlp: Language, sentences: Sequence[Sentence]) -> Column:
    labels = Column.of([label for sentence in sentences for label in sentence.labels])
    return labels.rename(nlp.vocab.morphology.normalize_features)


def accuracy(nlp: Language, sentences: Sequence[Sentence]) -> float:
    """The share of these tokens that get the right part of speech."""
    docs = nlp.get_pipe("morphologizer").pipe(_doc(nlp, s.tokens) for s in sentences)  # type: ignore[attr-defined]
    pairs = (pair for doc, s in zip(docs, sentences) for pair in zip(doc, s.labels))
    return float(np.mean([label.endswith(f"POS={token.pos_}") for token, label in pairs]))


def _doc(nlp: Language, tokens: Sequence[Token]) -> Doc:
    # The tagger hides whitespace, which would put the labels out of step.
    words = ["_" if token.form.isspace() else token.form for token in tokens]
    return Doc(nlp.vocab, words, [token.space_after for token in tokens])


def _train(model: Layer, spellings: Batch, truths: Array, epochs: int, name: str) -> None:
    random = np.random.default_rng(0)
    schedule = Schedule(min(epochs * len(truths), MOST_WORDS), BATCH, RATE, DECAY, DROPOUT)
    batch_words = min(schedule.batch_words, len(truths) // 10 + 1)

    def steps() -> Iterator[tuple[int, float]]:
        while True:
            for runs in descent.minibatches(spellings.starts, batch_words, random):
                part, words = spellings.take(runs)
                part.pieces[random.random(part.pieces.shape) < PIECE_DROPOUT] = DROPPED
                mask = descent.dropout_mask((len(words), model.get_dim("nI")), DROPOUT, random)
                d_scores, backprop = tagger.probabilities(model, part, mask)
                right = np.arange(len(words)), truths[words]
                loss = -float(np.log(d_scores[right]).sum())
                d_scores[right] -= 1
                backprop(d_scores)
                yield len(words), loss

    descent.descend(model, steps(), schedule, name)


OPENING = 500_000  # For the tokenizer and the tagger, whose gains end well before.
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
            if count >= OPENING:
                break
        if tokenizer.is_unspaced(tokens):
            tokens = [[token._replace(space_after=True) for token in found] for found in tokens]
        elif all(token.space_after for found in tokens for token in found):
            tokens = [tokenizer.guess_spaces(found) for found in tokens]
        return cls(Text.join(texts), tokens)


def add_front(
    nlp: Language,
    blocks: Sequence[Block],
    *,
    dev: Sequence[Block] = (),
    with_tagger: bool = True,
    learn_guesses: bool = False,
) -> Text | None:
    """What comes before the parser: a tokenizer and, `with_tagger`, sentences and tags."""
    material = Material.read(blocks)
    facts = nlp.meta["xling"]
    facts["segmented"] = tokenizer.is_unspaced(material.tokens)
    if facts["segmented"]:
        log.warning("This script has no spaces between words, so input must come segmented by them")
    nlp.tokenizer = tokenizer.learn(nlp, material.tokens)
    if not with_tagger:
        return None
    sentences = label_sentences(*material)
    nlp.add_pipe("xling_whitespace")
    add_senter(nlp, sentences)
    add_tagger(nlp, sentences)
    if dev:
        learned, held_out = sentences, label_sentences(*Material.read(dev))
    else:
        learned = [sentence for number, sentence in enumerate(sentences, 1) if number % HELD_OUT]
        held_out = sentences[HELD_OUT - 1 :: HELD_OUT]
    train_tagger(nlp, learned)
    if held_out:
        right, count = accuracy(nlp, held_out), sum(len(s.tokens) for s in held_out)
        log.info("The tagger is right on %.1f%% of %d held-out tokens", 100 * right, count)
        nlp.meta["performance"] = {"pos_acc": right}
    if len(learned) < len(sentences):
        train_tagger(nlp, sentences, LAST_EPOCHS)
    return material.text
