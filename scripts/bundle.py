"""Put what the workflows `base` and `encoder` trained into the package's data.

python scripts/bundle.py base training assets/downloads/source spacy_xling/data
python scripts/bundle.py encoder training spacy_xling/data
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from spacy_xling import storage
from spacy_xling.building.loading import load_parser
from spacy_xling.corpus.files import expand
from spacy_xling.corpus.reader import Corpus
from spacy_xling.learning import interpreter, tuning
from spacy_xling.learning.interpreter import Interpreter
from spacy_xling.nn import weights
from spacy_xling.nn.base import Layer
from spacy_xling.parser.parser import FILE_NAME
from spacy_xling.sources import ngrams


def halve(networks: Iterable[Layer]) -> None:
    """Half precision changes no score, and is stored in half the space."""
    for network in networks:
        rounded = {name: array.astype("f2") for name, array in weights.named(network).items()}
        weights.restore(network, rounded)


def base(training: Path, sources: Path, data: Path) -> None:
    student, stand_in, teacher = (
        load_parser(training / n) for n in ("base", "stand-in", "teacher")
    )
    halve([*student.networks, *stand_in.networks, *teacher.networks])
    replace(student, stand_in=replace(stand_in, credits=[]), is_bundled=True).save(data / FILE_NAME)
    teacher.save(data / tuning.TEACHER.name)
    storage.write_bytes(
        data / "LICENSES_SOURCES", (training / "base/LICENSES_SOURCES").read_bytes()
    )
    corpora = {folder.name: Corpus(expand([folder])) for folder in sorted(sources.iterdir())}
    profiles = {name: ngrams.Profile.of(corpus.texts()) for name, corpus in corpora.items()}
    ngrams.save(profiles, data / ngrams.BUNDLED.name)


def encoder(training: Path, data: Path) -> None:
    trained = Interpreter.load(training / "encoder" / interpreter.FILE_NAME)
    halve([*trained.teacher.networks, trained.tagger.network])
    trained.save(data / interpreter.FILE_NAME)


if __name__ == "__main__":
    {"base": base, "encoder": encoder}[sys.argv[1]](*map(Path, sys.argv[2:]))
