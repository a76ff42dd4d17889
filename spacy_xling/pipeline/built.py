"""`spacy_xling.Built.v1`: what `build` learned, as the model of one of spaCy's own components.

The tok2vec runs the backbone once. The morphologizer, the tagger and the lemmatizer then read
its rows from `doc.tensor`. spaCy's training leaves all of them as they are.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from .. import storage
from ..errors import XlingError
from ..tagger.backbone import Backbone
from ..tagger.classifier import Classifier
from ..tagger.edits import Edit
from ..tagger.rewriter import Rewriter
from ..tagger.segmenting import Senter
from ..text.arrays import Array, starts_of
from .docs import column, strings_of
from .visible import Visible

NO_TREE = 2**32 - 1


class Chosen(NamedTuple):
    """Stands for a Doc's scores, of which spaCy asks only the best. They would fill gigabytes."""

    best: Array

    def argmax(self, axis: int) -> Array:
        return self.best


def _contexts(backbone: Backbone, docs: Sequence[Doc]) -> list[Array]:
    visible = Visible.read(docs)
    return visible.by_doc(backbone(visible.runs))


def _sentence_starts(senter: Senter, docs: Sequence[Doc]) -> list[Chosen]:
    visible = Visible.read(docs)
    return list(map(Chosen, visible.by_doc(senter(visible.runs))))


def _labels(classifier: Classifier, docs: Sequence[Doc]) -> list[Chosen]:
    return _by_doc(classifier(_tensor(docs, classifier.W.shape[1])), docs)


def _edits(rewriter: Rewriter, docs: Sequence[Doc]) -> list[Chosen]:
    forms = column(np.concatenate([doc.to_array(ORTH) for doc in docs]), strings_of(docs))
    return _by_doc(rewriter(_tensor(docs, rewriter.embedding.weights.shape[1]), forms), docs)


def _tensor(docs: Sequence[Doc], width: int) -> Array:
    if any(len(doc) and doc.tensor.shape != (len(doc), width) for doc in docs):
        raise XlingError(
            "The morphologizer, the tagger and the lemmatizer read what the tok2vec component of "
            "their own pipeline finds. Keep it enabled, and before them."
        )
    return np.concatenate([doc.tensor for doc in docs if len(doc)], dtype="f4")


def _by_doc(best: Array, docs: Sequence[Doc]) -> list[Chosen]:
    bounds = pairwise(starts_of([len(doc) for doc in docs]).tolist())
    return [Chosen(best[start:end]) for start, end in bounds]


ROLES: dict[str, tuple[Any, Any]] = {
    "tok2vec": (Backbone, _contexts),
    "senter": (Senter, _sentence_starts),
    "labels": (Classifier, _labels),
    "lemmas": (Rewriter, _edits),
}


class BuiltModel(Model):
    """Stored by `storage`, so that damage is noticed."""

    __slots__ = ()

    def __init__(self, role: str) -> None:
        if role not in ROLES:
            raise XlingError(f"The role {role!r} is not one of {', '.join(ROLES)}.")
        super().__init__(role, forward, dims={"nO": None}, ops=NumpyOps(use_blis=False))

    def hold(self, part: Any) -> "BuiltModel":
        self.attrs["part"] = part
        self.set_dim("nO", part.outputs, force=True)
        return self

    def to_bytes(self) -> bytes:
        return storage.pack(self.name, _part_of(self).pack())

    def from_bytes(self, data: bytes, origin: object = "The pipeline") -> "BuiltModel":
        return self.hold(storage.unpack(self.name, data, origin, ROLES[self.name][0].unpack))

    def from_disk(self, path: Path | str) -> "BuiltModel":
        return self.from_bytes(Path(path).read_bytes(), path)


def forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], Any]:
    if is_train and model.name != "tok2vec":
        outputs = [np.zeros((len(doc), model.get_dim("nO")), "f4") for doc in docs]
    else:
        outputs = ROLES[model.name][1](_part_of(model), docs)
    return outputs, lambda gradients: []


def _part_of(model: Model) -> Any:
    if "part" not in model.attrs:
        raise XlingError("This model is empty. Source its component from a pipeline of `build`.")
    return model.attrs["part"]


def edit_trees(edits: Sequence[Edit]) -> dict[str, Any]:
    """The edits as the labels of spaCy's lemmatizer.

    LOWER becomes a tree that never applies, so the lemmatizer backs off to the lower case.
    """
    trees: dict[tuple[tuple[str, Any], ...], int] = {}

    def number(**tree: Any) -> int:
        return trees.setdefault(tuple(tree.items()), len(trees))

    def end(old: str, new: str) -> int:
        return number(orig=old, subst=new) if old or new else NO_TREE

    labels = [
        number(orig=edit.old_front, subst=edit.new_front)
        if edit.is_whole
        else number(
            prefix_len=len(edit.old_front),
            suffix_len=len(edit.old_back),
            prefix_tree=end(edit.old_front, edit.new_front),
            suffix_tree=end(edit.old_back, edit.new_back),
        )
        for edit in edits
    ]
    return {"labels": labels, "trees": [dict(tree) for tree in trees]}
