import pickle

from spacy_xling.corpus import chunks
from spacy_xling.corpus.reader import Corpus, map_blocks, read_ahead


def elsewhere(job, pieces):
    """As worker processes do it: nothing but pickles goes out or comes back."""
    for piece in pieces:
        yield pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))(piece)))


def test_what_was_read_is_said_once(file, caplog, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_LINES", 10)
    corpus = Corpus([file("a/X b/X c/X\n" * 400)])
    with caplog.at_level("INFO"):
        opening, pieces = read_ahead(corpus.chunks(), corpus.tag_map, 10)
        assert sum(map(len, opening)) == 12
        assert sum(map_blocks(len, pieces, corpus.tag_map, elsewhere)) == 1200
        next(iter(corpus))
    assert [line for line in caplog.messages if line.startswith("Read")] == [
        f"Read 400 sentences and 1,200 words from {corpus.paths[0]}",
        f"Read 2 sentences and 6 words from the start of {corpus.paths[0]}",
    ]
