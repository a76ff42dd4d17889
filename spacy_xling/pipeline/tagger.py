"""A fast network for spaCy's morphologizer and senter, from the parser's layers."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.lang.lex_attrs import word_shape
from spacy.tokens import Doc

from ..compiled import one_blas_thread
from ..nn.base import Backprop, Layer, layer
from ..nn.batch import ABSENT, Batch
from ..nn.bits import Bits
from ..nn.hashed import Hashed
from ..nn.trunk import Trunk, blocks
from ..nn.trunk import forward as encode
from ..text.arrays import Array, starts_of
from ..text.column import normalise
from .docs import column, strings_of

PIECES = 14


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


def read(docs: Sequence[Doc], by_sentence: bool) -> tuple[Batch, Array]:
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
    starts = starts_of(sizes[sizes > 0])
    return Batch(ABSENT, forms.ids[words], traits, starts, pieces.astype(int)), words


def Tagger(*, width: int, rows: int, encoder: Sequence[int | str], by_sentence: bool) -> Layer:
    """Docs -> a row of label scores for each token

    A tagger reads `by_sentence`. A senter reads whole Docs, and sees the spaces.
    """
    random = np.random.default_rng(0)
    embed = Hashed(random, rows=rows, width=width), Bits(random, width=width, scale=0.01)
    return layer(
        "tagger",
        forward,
        dict.fromkeys("Wb"),
        layers=[Trunk(random, *embed, width=width, stack=encoder)],
        dims={"nO": None, "nI": width},
        attrs={"by_sentence": by_sentence},
        init=init,
    )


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
    else:  # The best label needs no softmax.
        with one_blas_thread:
            for block, X, _ in blocks(model.layers[0], spellings):
                scores[words[block]] = X @ model.get_param("W") + model.get_param("b")

    def backprop_docs(d_scores: list[Array]) -> list[Doc]:
        backprop(np.concatenate(d_scores)[words])
        return []

    return [scores[start:end] for start, end in pairwise(bounds)], backprop_docs


def probabilities(
    model: Layer, spellings: Batch, mask: Array | float = 1.0
) -> tuple[Array, Backprop]:
    """The training pass. `mask` is dropout on the embeddings."""
    W = model.get_param("W")
    X, backprop_encoder = encode(model.layers[0], spellings, True, mask)
    scores = X @ W + model.get_param("b")
    scores = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))

    def backprop(d_scores: Array) -> None:
        model.inc_grad("W", X.T @ d_scores)
        model.inc_grad("b", d_scores.sum(axis=0))
        backprop_encoder(d_scores @ W.T)

    return scores / scores.sum(axis=1, keepdims=True), backprop
