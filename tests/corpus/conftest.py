import conllu
import pytest

from spacy_xling.corpus.reading import Reading


@pytest.fixture
def read(file, caplog):
    """A file's content as CoNLL-U. What the reader says is in `caplog.text`."""

    def run(content, name="corpus.txt", tag_map=None, **options):
        reading = Reading(tag_map and file(tag_map, "tags.map"), **options)
        with caplog.at_level("INFO"):
            blocks = reading.corpus([file(content, name)], untagged=True)
            return "".join(block.to_conllu().decode() for block in blocks)

    return run


@pytest.fixture
def forms(read):
    """Its words, with spaces between them and ` // ` between sentences."""

    def run(*arguments, **options):
        sentences = conllu.parse(read(*arguments, **options))
        words = (
            sentence.filter(id=lambda number: isinstance(number, int)) for sentence in sentences
        )
        return " // ".join(" ".join(word["form"] for word in sentence) for sentence in words)

    return run
