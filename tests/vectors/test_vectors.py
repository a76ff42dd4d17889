from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import srsly
from helpers import assert_gradient, random_text, text_of

from spacy_xling.errors import XlingError
from spacy_xling.text.arrays import starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.ud import TAG, UPOS
from spacy_xling.vectors import context, counts, skipgram, word2vec
from spacy_xling.vectors.space import Space
from spacy_xling.vectors.table import Table, keys_of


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
    keys, _, found = counts.count_contexts(text.pieces(40))
    types = dict(zip(word_keys(text), zip(text.words.tolist(), text.tags)))
    assert {(types[keys[r]], c): found[r, c] for r, c in zip(*found.nonzero())} == expected


def word_keys(text):
    return keys_of(text.spellings.words[text.forms.ids], text.tags)


def test_a_guessed_tag_is_not_counted_unless_nearly_all_are_guessed():
    text = text_of("a/X b/X c/X", "a/X b/X c/X")
    assert len(context.fit([replace(text, is_guessed=text.forms.ids == 0)]).words) == 2
    assert len(context.fit([replace(text, is_guessed=text.forms.ids >= 0)]).words) == 3


def test_a_table_does_not_depend_on_how_the_text_is_cut():
    text = random_text(1, 60)
    whole, pieces = context.fit([text]), context.fit(text.pieces(30))
    assert np.array_equal(whole.lookup(text), pieces.lookup(text))


def test_an_unseen_word_takes_its_endings_row_then_its_tags():
    table = context.fit([text_of("walking/VERB walking/VERB")])
    text = text_of("WALKING/VERB singing/VERB ran/VERB")
    assert np.array_equal(
        table.lookup(text), table.vectors[[len(UPOS) + 1, len(UPOS), TAG["VERB"]]]
    )
    assert table.coverage(text) == pytest.approx(1 / 3)


def test_only_the_commonest_words_get_rows(monkeypatch):
    monkeypatch.setattr(context, "MOST_WORDS", 1)
    table = context.fit([text_of("a/X a/X b/X b/X b/X")])
    assert table.words.tolist() == word_keys(text_of("b/X")).tolist()


def test_a_table_has_no_trace_of_order_and_no_word_that_was_used_once():
    text = random_text(4, 200)
    backward = text.take(np.arange(text.sentence_count)[::-1])
    table = context.fit([text])
    assert table.to_bytes() == context.fit([backward]).to_bytes()
    keys, uses = np.unique(word_keys(text), return_counts=True)
    assert (uses == 1).any() and sorted(table.words) == keys[uses > 1].tolist()
    _, [skipgrams] = Space.of_skipgram([text], width=4, window=1)
    assert skipgrams.words.tolist() == keys.tolist()
    assert skipgrams.without_rare_words(text).words.tolist() == keys[uses > 1].tolist()


def test_a_table_notes_the_tags_that_a_long_text_lacks():
    text = random_text(0, 400)
    text = replace(text, tags=np.where(text.tags == TAG["AUX"], TAG["VERB"], text.tags))
    assert Table.from_bytes(context.fit([text]).to_bytes()).lacking == ["AUX"]
    assert not context.fit([text.spread(100)]).lacking


def test_outside_vectors_of_another_space_are_refused():
    def table(space, language):
        text, random = random_text(language, 200), np.random.default_rng(language)
        text = replace(text, forms=Column.of([f"{t}.{n % 9}" for n, t in enumerate(text.tags)]))
        places = np.random.default_rng(space).normal(size=(len(UPOS), 20))
        vectors = {w: random.normal(places[int(w.split(".")[0])], 2) for w in text.forms.values}
        return Table.of_words("outside", text, vectors, 20)

    space = Space.of_outside([table(0, 1), table(0, 2)])
    space.check(table(0, 3), "aligned.vectors")
    with pytest.raises(XlingError, match="another space"):
        space.check(table(9, 3), "other.vectors")


@pytest.mark.parametrize("method", ["context", "skipgram"])
def test_storing_loses_nothing(method):
    text = random_text(2)
    _, [table] = Space.of_skipgram([text], width=8, window=2)
    table = context.fit([text]) if method == "context" else table
    assert np.array_equal(Table.from_bytes(table.to_bytes()).lookup(text), table.lookup(text))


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
        distances = tables[0].lookup(one)[:3, None] - table.lookup(two)[:3]
        assert (distances**2).sum(axis=2).argmin(axis=1).tolist() == [0, 1, 2]


def test_word2vec_text():
    text, lines = text_of("Cat/NOUN dog/NOUN"), ["2 2", "cat 1 2 ", "cow 3 4"]
    table = word2vec.table(enumerate(lines, 1), "v.txt", text)
    assert table.lookup(text).tolist() == [[1, 2], [1, 2]]
    with pytest.raises(XlingError, match="line 4"):
        word2vec.table(enumerate([*lines, "dog 1 x"], 1), "v.txt", text)
