"""Universal tags for a language that we have no tags of, from a pretrained encoder's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import storage
from ..compiled import one_blas_thread
from ..nn import descent, weights
from ..nn.base import Backprop, Layer, layer
from ..nn.batch import Batch
from ..nn.bits import Bits
from ..nn.descent import Schedule
from ..nn.linear import Linear
from ..nn.trunk import Trunk
from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import TAG, UPOS
from ..vectors.traits import traits

WIDTH, STACK = 128, (1, "scan")
SCHEDULE = Schedule(words=0, batch_words=1500, learn_rate=4e-3, weight_decay=0.2, dropout=0.3)


@dataclass(frozen=True)
class UniversalTagger:
    network: Layer

    @classmethod
    def untrained(cls, encoded: int) -> "UniversalTagger":
        random = np.random.default_rng(0)
        by_type = Linear(random, vector_width=encoded, width=WIDTH)
        trunk = Trunk(
            random, by_type, Bits(random, width=WIDTH, scale=0.2), width=WIDTH, stack=STACK
        )
        return cls(
            layer("tags", forward, {"W": np.zeros((WIDTH, len(UPOS)), "f4")}, layers=[trunk])
        )

    @classmethod
    def train(cls, treebanks: Sequence[Text], words: int, progress: str = "") -> "UniversalTagger":
        text, random = Text.join(treebanks), np.random.default_rng(0)
        tagger, batch = cls.untrained(text.encoded.shape[1]), _batch(text)

        def steps() -> Iterator[tuple[int, float]]:
            while True:
                for sentences in descent.minibatches(text.starts, SCHEDULE.batch_words, random):
                    part, positions = batch.take(sentences)
                    mask = descent.dropout_mask(part.vectors.shape, SCHEDULE.dropout, random)
                    d_scores, backprop = tagger.network(
                        part._replace(vectors=mask * part.vectors), True
                    )
                    right = np.arange(len(positions)), text.tags[positions]
                    loss = -float(np.log(d_scores[right]).sum())
                    d_scores[right] -= 1
                    backprop(d_scores)
                    yield len(positions), loss

        descent.descend(tagger.network, steps(), replace(SCHEDULE, words=words), progress)
        return tagger

    def chances(self, text: Text) -> Array:
        """(words, tags), for a text with its encoded rows."""
        batch = _batch(text)
        with one_blas_thread:
            return self.network.predict(batch._replace(vectors=batch.vectors.astype("f4")))

    def tags(self, text: Text) -> Array:
        """A word's other uses count for more than this one, and rare tags get a little help."""
        chances, words = self.chances(text), text.words.ids
        totals = np.zeros((len(text.words.values), len(UPOS)), "f4")
        np.add.at(totals, words, chances)
        pooled = chances + 2 * totals[words] / np.bincount(words)[words, None]
        return (pooled / (chances.mean(axis=0) + 0.005) ** 0.2).argmax(axis=1)

    def pack(self) -> dict[str, Any]:
        return {name: storage.pack_array(W) for name, W in weights.named(self.network).items()}

    @classmethod
    def unpack(cls, packed: dict[str, Any]) -> "UniversalTagger":
        arrays = {name: storage.unpack_array(W) for name, W in packed.items()}
        return cls(weights.restore(cls.untrained(len(arrays["linear.0.W"])).network, arrays))


def forward(model: Layer, batch: Batch, is_train: bool) -> tuple[Array, Backprop]:
    """softmax(trunk(batch) @ W). The callback takes the gradient before the softmax."""
    (trunk,), W = model.layers, model.get_param("W")
    X, backprop_trunk = trunk(batch, is_train)
    scores = X @ W
    scores = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))

    def backprop(d_scores: Array) -> None:
        model.inc_grad("W", X.T @ d_scores)
        backprop_trunk(d_scores @ W.T)

    return scores / scores.sum(axis=1, keepdims=True), backprop


def _batch(text: Text) -> Batch:
    """The encoder's rows and each word's spelling, but no tags and no features."""
    untagged = replace(text.cleared("feats", "is_guessed"), tags=np.full(len(text), TAG["X"]))
    return Batch(text.encoded, np.arange(len(text)), traits(untagged), text.starts)
