"""`spacy_xling.Tagger.v1`: a network that spaCy can train, for its morphologizer and senter.

Pipelines of format 1 hold it.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.lang.lex_attrs import word_shape
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from ..compiled import one_blas_thread
from ..errors import XlingError
from ..nn.base import Layer
from ..nn.batch import ABSENT, Batch
from ..nn.bits import Bits
from ..nn.hashed import Hashed
from ..nn.trunk import Trunk, blocks
from ..text.arrays import Array
from ..text.spellings import Spellings
from .visible import Visible


class CheckedModel(Model):
    """thinc stores no checksum. But the hashed rows start random, so zeros there are damage."""

    __slots__ = ()

    def from_dict(self, stored: dict[str, Any]) -> "CheckedModel":
        super().from_dict(stored)
        is_zero = self.layers[0].layers[0].get_param("H").ravel() == 0
        if (is_zero[1:] & is_zero[:-1]).any():
            raise XlingError("The weights of a tagger are damaged. Copy or build it again.")
        return self


def Tagger(*, width: int, rows: int, encoder: Sequence[int | str], by_sentence: bool) -> Layer:
    """Docs -> a row of label scores for each token

    A tagger reads `by_sentence`. A senter reads whole Docs, and sees the spaces.
    """
    random = np.random.default_rng(0)
    embed = Hashed(random, rows=rows, width=width), Bits(random, width=width, scale=0.01)
    return CheckedModel(
        "tagger",
        forward,
        params=dict.fromkeys("Wb"),
        ops=NumpyOps(use_blis=False),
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
    visible = Visible.read(docs, model.attrs["by_sentence"])
    batch = _batch(visible, sees_spaces=not model.attrs["by_sentence"])
    trunk, W, b = model.layers[0], model.get_param("W"), model.get_param("b")
    scores = np.zeros((visible.doc_starts[-1], len(b)), "f4")
    if is_train:
        X, backprop_trunk = trunk(batch, is_train)
        scores[visible.positions] = model.ops.softmax(X @ W + b)
    else:  # The best label needs no softmax.
        with one_blas_thread:
            for block, X, _ in blocks(trunk, batch):
                scores[visible.positions[block]] = X @ W + b

    def backprop(d_docs: list[Array]) -> list[Doc]:
        d_scores = np.concatenate(d_docs)[visible.positions]
        model.inc_grad("W", X.T @ d_scores)
        model.inc_grad("b", d_scores.sum(axis=0))
        backprop_trunk(d_scores @ W.T)
        return []

    return [scores[start:end] for start, end in pairwise(visible.doc_starts.tolist())], backprop


def _batch(visible: Visible, sees_spaces: bool) -> Batch:
    forms, starts, spaces = visible.runs
    shapes = np.fromiter(map(_shape, forms.values), int)
    pieces = np.column_stack([Spellings.of(forms.values).pieces, shapes])
    traits = np.zeros((len(forms.ids), 1), int)
    if sees_spaces:
        traits[:, 0] = spaces
    return Batch(ABSENT, forms.ids, traits, starts, pieces)


@lru_cache(1 << 17)
def _shape(form: str) -> int:
    return zlib.crc32(f"#{word_shape(form)}".encode())
