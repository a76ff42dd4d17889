from collections import Counter

import numpy as np
import pytest
import srsly
from helpers import assert_gradient, random_text

from spacy_xling.errors import XlingError
from spacy_xling.text.arrays import starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG, UPOS
from spacy_xling.vectors import context, counts, skipgram, word2vec
from spacy_xling.vectors.space import Space
from spacy_xling.vectors.table import Table


def text_of(line):
    forms, tags = zip(*(token.split("/") for token in line.split()))
    tags = np.array([TAG[tag] for tag in tags])
    return Text(starts=starts_of([len(tags)]), forms=Column.of(forms), tags=tags)


def vectors_of(table, text):
    vectors, types = table.lookup(text)
    return vectors[types]


def test_counts_match_brute_force():
    text, expected = random_text(0, 60), Counter()
    for start, end in text.bounds:
        tags = text.tags[start:end].tolist()
        for i, word in enumerate(text.words.tolist()[start:end]):
            seen = [
                tags[i + o] if 0 <= i + o < len(tags) else counts.BOUNDARY for o in counts.OFFSETS
            ]
            for classes in counts.LANDMARKS:
                for side in (tags[:i][::-1], tags[i + 1 :]):
                    met = (
                        n for t in side for n, c in enumerate(classes, 1) if UPOS[t] in c.split()
                    )
                    seen.append(next(met, 0))
            expected.update(((word, tags[i]), c) for c in starts_of(counts.SIZES)[:-1] + seen)
    types, found = counts.count_contexts(text.pieces(40))
    assert {(types[row], c): found[row, c] for row, c in zip(*found.nonzero())} == expected


def test_a_table_does_not_depend_on_how_the_text_is_cut():
    text = random_text(1, 60)
    whole, pieces = context.fit([text]), context.fit(text.pieces(30))
    assert np.array_equal(vectors_of(whole, text), vectors_of(pieces, text))


def test_an_unseen_word_takes_its_endings_row_then_its_tags():
    table = context.fit([text_of("walking/VERB home/NOUN")])
    found = vectors_of(table, text_of("WALKING/VERB singing/VERB ran/VERB"))
    words = len(UPOS) + len(table.endings)
    rows = [
        words + table.words.index(("walking", 15)),
        len(UPOS) + table.endings.index(("ng", 15)),
        15,
    ]
    assert np.array_equal(found, table.vectors[rows])


def test_only_the_commonest_words_get_rows(monkeypatch):
    monkeypatch.setattr(context, "MOST_WORDS", 1)
    assert context.fit([text_of("a/X b/X b/X")]).words == [("b", TAG["X"])]


@pytest.mark.parametrize("method", ["context", "skipgram"])
def test_storing_loses_nothing(method):
    text = random_text(2)
    _, [table] = Space.of_skipgram([text], width=8, window=2)
    table = context.fit([text]) if method == "context" else table
    assert np.array_equal(
        vectors_of(Table.from_bytes(table.to_bytes()), text), vectors_of(table, text)
    )


def test_damaged_and_newer_tables_are_refused():
    data = context.fit([random_text(3)]).to_bytes()
    for damaged in (b"", data[:-5], data[:500] + bytes([data[500] ^ 1]) + data[501:]):
        with pytest.raises(XlingError, match="damaged"):
            Table.from_bytes(damaged)
    with pytest.raises(XlingError, match="Upgrade"):
        Table.from_bytes(srsly.msgpack_dumps({**srsly.msgpack_loads(data), "version": 99}))


def test_a_skipgram_step_follows_the_gradient():
    V, U = np.split(np.random.default_rng(0).normal(size=(19, 5)), [1])

    def loss():
        return np.log(np.exp(U @ V[0]).sum()) - (U[[2, 7]] @ V[0]).mean()

    new_V, new_U = V.copy(), U.copy()
    skipgram.descend(new_V, new_U, np.array([0]), np.array([[2, 7]]), 1.0, 1.0)
    assert_gradient(loss, V, V - new_V)
    assert_gradient(loss, U, U - new_U)


def test_skipgram_words_with_the_same_neighbours_meet_across_languages():
    one, two = (
        text_of("the/DET cat/NOUN ran/VERB " * 50),
        text_of("an/DET bád/NOUN rith/VERB " * 50),
    )
    space, tables = Space.of_skipgram([one, two], width=10, window=1)
    for table in (tables[1], space.fit([two])):
        distances = vectors_of(tables[0], one)[:3, None] - vectors_of(table, two)[:3]
        assert (distances**2).sum(axis=2).argmin(axis=1).tolist() == [0, 1, 2]


def test_word2vec_text():
    text, lines = text_of("Cat/NOUN dog/NOUN"), ["2 2", "cat 1 2 ", "cow 3 4"]
    table = word2vec.table(enumerate(lines, 1), "v.txt", text)
    assert vectors_of(table, text).tolist() == [[1, 2], [1, 2]]
    with pytest.raises(XlingError, match="line 4"):
        word2vec.table(enumerate([*lines, "dog 1 x"], 1), "v.txt", text)
