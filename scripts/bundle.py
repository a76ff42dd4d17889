"""Put a trained parser, its credits and its sources' n-gram counts into the package's data."""

import sys
from pathlib import Path

from spacy_xling import storage
from spacy_xling.building import folders
from spacy_xling.corpus.files import expand
from spacy_xling.corpus.reader import Corpus
from spacy_xling.parser.parser import FILE_NAME
from spacy_xling.sources import ngrams

pipeline, stand_in, sources, data = map(Path, sys.argv[1:])
parser = folders.load_parser(pipeline)
parser.network.attrs["stand_in"] = folders.load_parser(stand_in)
parser.save(data / FILE_NAME)
storage.write_bytes(data / "LICENSES_SOURCES", (pipeline / "LICENSES_SOURCES").read_bytes())
corpora = {folder.name: Corpus(expand([folder])) for folder in sorted(sources.iterdir())}
profiles = {name: ngrams.Profile.of(corpus.texts()) for name, corpus in corpora.items()}
ngrams.save(profiles, data / ngrams.BUNDLED.name)
