"""Helpers for the tests of linguists' formats, whose samples are all model-labelled."""

import io

from spacy_xling.corpus.input_file import InputFile
from spacy_xling.corpus.recognition import recognise


def opened(data, **columns):
    data = data.encode() if isinstance(data, str) else data
    return InputFile("sample", io.BytesIO(data), columns=columns)


def read(data, **columns):
    """The sentences of a file, in whichever format it is taken to be."""
    file = opened(data, **columns)
    found = [sentence for sentence in recognise(file).read(file) if sentence.words]
    file.notes.tell()
    return found


def tagged(sentences):
    """Each sentence as word/TAG."""
    return [
        " ".join(f"{w.form}/{w.tag}" for token in sentence.words for w in token.parts or [token])
        for sentence in sentences
    ]


def conllu(sentence):
    return "\n".join(line for _, line in sentence.to_conllu("1"))
