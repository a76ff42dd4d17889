"""What the sources teach about one pretrained encoder: a teacher and a tagger that read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from .. import storage
from ..errors import XlingError
from ..parser.parser import Parser
from ..tagger.universal import UniversalTagger
from ..text.arrays import Array
from ..text.text import Text
from ..vectors import encoder, projection
from ..vectors.encoder import Encoder
from ..vectors.table import Credit
from . import transfer
from .checkpoint import Checkpoint
from .configs import Recipe

FILE_NAME = "interpreter.bin"


@dataclass(frozen=True)
class Interpreter:
    model: str
    layer: int
    digest: str  # Of the encoder's weights.
    projection: Array
    teacher: Parser
    tagger: UniversalTagger

    @classmethod
    def train(
        cls,
        recipe: Recipe,
        sources: Mapping[str, Text],
        credits: Sequence[Credit],
        store: Path,
        checkpoint: Checkpoint | None = None,
    ) -> "Interpreter":
        """`store` is a folder that keeps the encoded sources, for this run and for later ones."""
        settings = recipe.pretrained
        assert settings
        loaded = Encoder.load(encoder.locate(settings.model, None), settings.layer)
        digest, samples, paths = loaded.digest, {}, {}
        for name, trees in tqdm(sources.items(), "Encoding", unit=" treebanks"):
            count = trees.sentence_count * settings.treebank_words // len(trees) + 1
            samples[name] = trees.spread(count)
            paths[name] = _encoded(loaded, samples[name], store / name)
        if recipe.design.encoded > loaded.width:
            raise XlingError(f"network.encoded is at most this encoder's width, {loaded.width}.")
        del loaded  # Its memory is wanted for training.

        matrix = projection.fit(map(np.load, paths.values()), recipe.design.encoded)
        for name, path in paths.items():
            rows = np.load(path)
            encoded = projection.project(rows, projection.middle(rows), matrix)
            samples[name] = replace(samples[name], encoded=encoded)
        teacher = transfer.train(
            recipe, samples, credits=credits, progress="Teacher", checkpoint=checkpoint
        )
        words = min(settings.tagger_words, recipe.most_epochs * sum(map(len, samples.values())))
        tagger = UniversalTagger.train(list(samples.values()), words, "Tagger")
        return cls(settings.model, settings.layer, digest, matrix, teacher, tagger)

    def save(self, path: Path) -> None:
        content = vars(self) | {
            "projection": storage.pack_array(self.projection),
            "teacher": self.teacher.to_bytes(),
            "tagger": self.tagger.pack(),
        }
        storage.write_bytes(path, storage.pack("teacher for an encoder", content))

    @classmethod
    def load(cls, path: Path) -> "Interpreter":
        def build(projection: Any, teacher: bytes, tagger: Any, **plain: Any) -> Interpreter:
            return cls(
                projection=storage.unpack_array(projection),
                teacher=Parser.from_bytes(teacher, path),
                tagger=UniversalTagger.unpack(tagger),
                **plain,
            )

        if not path.is_file():
            raise XlingError(
                f"{path.parent} holds no teacher for an encoder. Give --teacher a folder that "
                "`train` wrote with a config like configs/encoder.cfg."
            )
        return storage.unpack("teacher for an encoder", path.read_bytes(), path, build)


def _encoded(loaded: Encoder, text: Text, stem: Path) -> Path:
    """The file with this encoder's rows for this text, made unless it is there."""
    content = repr((loaded.digest, text.forms.tolist(), text.starts.tolist())).encode()
    path = stem.with_name(f"{stem.name}-{blake2b(content, digest_size=8).hexdigest()}.npy")
    if not path.exists():
        with storage.replacing(path) as scratch, scratch.open("wb") as stream:
            np.save(stream, loaded(text))
    return path
