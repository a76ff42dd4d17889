"""A fast network for spaCy's morphologizer and senter, from the parser's layers."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.lang.lex_attrs import word_shape
from spacy.tokens import Doc

from ..corpus.text import Array, normalise, select, spans, starts_of
from ..parser.layers.base import Backprop, Layer, layer
from ..parser.layers.encoder import BLOCK, Encoder
from ..parser.layers.hashed import HashedEmbed
from .docs import column, strings_of

PIECES = 14


class Spellings(NamedTuple):
    """n words in runs that are encoded apart."""

    pieces: Array  # (types, PIECES): hashes.
    types: Array  # (n,)
    traits: Array  # (n, 1)
    starts: Array

    def take(self, runs: Array) -> tuple["Spellings", Array]:
        """These runs, with a type of its own for each word; and their words' positions."""
        words, starts = select(self.starts, runs)
        pieces = self.pieces[self.types[words]]
        return Spellings(pieces, np.arange(len(words)), self.traits[words], starts), words


@lru_cache(1 << 17)
def pieces_of(form: str) -> bytes:
    """Hashes of the word, its shape, its ends, and its stems under a changed first letter."""
    word = normalise(form).replace("’", "'")
    pieces = (
        *(f"={word[skipped:]}" for skipped in range(3)),
        *(f"{size}<{word[:size]}" for size in range(1, 5)),
        *(f"{size}>{word[-size:]}" for size in range(1, 6)),
        f"~{word[1:5]}",
        f"#{word_shape(form)}",
    )
    return b"".join(zlib.crc32(piece.encode()).to_bytes(4, "little") for piece in pieces)


def read(docs: Sequence[Doc], by_sentence: bool) -> tuple[Spellings, Array]:
    """The Docs' words, and their positions among all tokens: whitespace is hidden."""
    table = np.concatenate([doc.to_array([ORTH, SPACY, SENT_START]) for doc in docs])
    forms = column(table[:, 0], strings_of(docs))
    is_space = forms.map(str.isspace, bool)
    words = np.flatnonzero(~is_space)
    run = np.repeat(np.arange(len(docs)), [len(doc) for doc in docs])
    traits = np.zeros((len(words), 1), int)
    if by_sentence:
        run += (table[:, 2] == 1).cumsum()
    else:
        traits[:, 0] = (table[:, 1].astype(bool) | np.r_[is_space[1:], False])[words]
    sizes = np.bincount(run[words])
    pieces = np.frombuffer(b"".join(map(pieces_of, forms.values)), "<u4").reshape(-1, PIECES)
    return Spellings(
        pieces.astype(int), forms.ids[words], traits, starts_of(sizes[sizes > 0])
    ), words


def Tagger(*, width: int, rows: int, encoder: Sequence[int | str], by_sentence: bool) -> Layer:
    """Docs -> a row of label scores for each token

    A tagger reads `by_sentence`. A senter reads whole Docs, and sees the spaces.
    """
    random = np.random.default_rng(0)
    layers = [
        HashedEmbed(random, rows=rows, width=width),
        Encoder(random, width=width, layers=encoder),
    ]
    options = {"dims": {"nO": None, "nI": width}, "attrs": {"by_sentence": by_sentence}}
    return layer("tagger", forward, {"W": None, "b": None}, layers=layers, init=init, **options)  # type: ignore[dict-item]


def init(model: Layer, X: Any = None, Y: Any = None) -> None:
    if Y is not None:
        model.set_dim("nO", Y[0].shape[1], force=True)
    if model.has_dim("nO"):
        model.set_param("W", np.zeros((model.get_dim("nI"), model.get_dim("nO")), "f4"))
        model.set_param("b", np.zeros(model.get_dim("nO"), "f4"))


def forward(model: Layer, docs: Sequence[Doc], is_train: bool) -> tuple[list[Array], Any]:
    spellings, words = read(docs, model.attrs["by_sentence"])
    bounds = starts_of([len(doc) for doc in docs]).tolist()
    scores = np.zeros((bounds[-1], model.get_dim("nO")), "f4")
    if is_train:
        scores[words], backprop = probabilities(model, spellings)
    else:
        scores[words] = predict(model, spellings)

    def backprop_docs(d_scores: list[Array]) -> list[Doc]:
        backprop(np.concatenate(d_scores)[words])
        return []

    return [scores[start:end] for start, end in pairwise(bounds)], backprop_docs


def predict(model: Layer, spellings: Spellings) -> Array:
    """Scores before the softmax, which the best label does not need."""
    embed, encoder = model.layers
    X = embed.predict(spellings)
    for first, last in spans(spellings.starts, BLOCK):
        starts = spellings.starts[first : last + 1]
        words = slice(starts[0], starts[-1])
        X[words] = encoder.predict((X[words], starts - starts[0]))
    scores = X @ model.get_param("W")
    scores += model.get_param("b")
    return scores


def probabilities(
    model: Layer, spellings: Spellings, mask: Array | float = 1.0
) -> tuple[Array, Backprop]:
    """The training pass. `mask` is dropout on the embeddings."""
    (embed, encoder), W = model.layers, model.get_param("W")
    X, backprop_embed = embed(spellings, True)
    X, backprop_encoder = encoder((X * mask, spellings.starts), True)
    scores = X @ W + model.get_param("b")
    scores = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))

    def backprop(d_scores: Array) -> None:
        model.inc_grad("W", X.T @ d_scores)
        model.inc_grad("b", d_scores.sum(axis=0))
        backprop_embed(backprop_encoder(d_scores @ W.T) * mask)

    return scores / scores.sum(axis=1, keepdims=True), backprop
