import re

import numpy as np
import pytest
from helpers import DEMO_TREES, is_tree, rows, validate

from spacy_xling.annotation.placing import Placer, Sentence

MARK = "# status = corrected\n"
GOLD = DEMO_TREES.read_text("utf-8")


def split(conllu):
    return [sentence + "\n\n" for sentence in conllu.split("\n\n")[:-1]]


def chain(sent_id, words, label="dep", tag="NOUN"):
    """A sentence in which each word hangs from the one before."""
    lines = [f"# sent_id = {sent_id}"] * bool(sent_id) + [f"# text = {words}"]
    for number, form in enumerate(words.split(), 1):
        deprel = label if number > 1 else "root"
        lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{number - 1}\t{deprel}\t_\t_")
    return "\n".join(lines) + "\n\n"


CORPUS = [
    chain("a", "the first one of them"),
    chain("b", "here is another sentence"),
    chain("c", "and then a third"),
    chain("d", "here is another sentence"),
    chain("e", "at last the end"),
]


@pytest.fixture
def merged(told, file):
    def run(*trees, corpus=CORPUS, options=()):
        paths = file("".join(corpus), "corpus.conllu"), file("".join(trees), "trees.conllu")
        output, messages = told("parse", paths[0], "--trees", paths[1], *options)
        validate(file(output, "output.conllu"))
        return split(output), messages

    return run


def marked(sentences):
    return {place: s.replace(MARK, "") for place, s in enumerate(sentences) if MARK in s}


def test_a_corrected_sentence_is_written_byte_for_byte_in_its_place(merged):
    mine = split(GOLD)[4].replace("# text", "# note = Ask about this.\n# text")
    mine = re.sub(r"(?m)^(2\t\S+)\t_\t\w+\t_\t_", r"\1\tmine\tX\tn\tCase=Nom", mine)
    found, _ = merged(mine, split(GOLD)[1], corpus=split(GOLD), options=["--confidence"])
    assert marked(found) == {1: split(GOLD)[1], 4: mine} and len(found) == 10
    assert "ArcConfidence" in found[0]


def test_a_partly_corrected_sentence_is_completed(merged):
    partial = chain("c", "and then a third", "obl:odd").replace("\t3\tobl:odd", "\t_\t_")
    partial = partial.replace("\t1\tobl:odd", "\t1\t_").replace("third\t_\tNOUN", "third\t_\t_")
    words = rows(marked(merged(partial)[0])[2])
    assert [row[6] for row in words[:3]] == ["0", "1", "2"] and words[2][7] == "obl:odd"
    assert is_tree([int(row[6]) for row in words]) and all("_" not in row[6:8] for row in words)
    assert words[3][9] == "Guessed=UPOS"


def test_the_id_tells_twins_apart_and_both_get_the_tree(merged):
    mine = chain("d", "here is another sentence", "list")
    found, _ = merged(mine)
    assert marked(found) == {3: mine}
    assert rows(found[1]) == rows(mine) and "sent_id = b" in found[1]


@pytest.mark.parametrize(("given", "written"), [(None, "c"), ("a", "c"), ("mine", "mine")])
def test_words_find_the_place_and_ids_stay_unique(merged, given, written):
    [(place, sentence)] = marked(merged(chain(given, "and then a third"))[0]).items()
    assert place == 2 and sorted(sentence.split("\n")) == sorted(
        chain(written, "and then a third").split("\n")
    )


def test_split_and_joined_tokens(merged):
    trees = chain(None, "the fir st one ofthem"), chain("e", "atlast the end")
    assert [rows(s) for s in marked(merged(*trees)[0]).values()] == [rows(s) for s in trees]


def test_split_and_joined_sentences(merged):
    halves = chain("a", "the first"), chain("a", "one of them")
    joined = chain("c", "here is another sentence and then a third")
    found, messages = merged(joined, halves[1], halves[0])
    assert marked(found) == {0: halves[0], 1: halves[1].replace("= a", "= a-2"), 2: joined}
    assert len(found) == 5 and "no place" not in messages


def test_a_half_that_was_left_blank_is_parsed(merged):
    blank = re.sub(r"\t\d\t(root|dep)", "\t_\t_", chain(None, "one of them"))
    found, _ = merged(chain("a", "the first"), blank)
    assert list(marked(found)) == [0] and is_tree([int(row[6]) for row in rows(found[1])])
    assert len(found) == 6


def test_a_mended_spelling_keeps_its_place(merged):
    mine = chain("c", "and then a thrid")
    found, messages = merged(mine)
    assert marked(found) == {2: mine} and "words differ" in messages


@pytest.mark.parametrize("words", ["something else entirely", "the first"])
def test_a_tree_with_no_place_is_named_and_costs_the_corpus_nothing(merged, words):
    found, messages = merged(chain("a", words))
    assert not marked(found) and len(found) == 5
    assert re.search(r"trees.conllu, line 3: sentence a has no place", messages)


def test_trees_that_conflict_are_named_and_the_later_one_is_written(merged):
    for later in (chain("c", "and then a third", "list"), chain("c", "and then athird")):
        found, messages = merged(chain("c", "and then a third"), later)
        assert marked(found) == {2: later}
        assert re.search(r"line 3\b.*line 10\b", messages) and "conflict" in messages


def test_parsing_a_treebank_again_keeps_its_corrected_sentences(merged, told, file):
    found, _ = merged(chain("c", "and then a third", "list"))
    assert split(told("parse", file("".join(found)), "--confidence")[0])[2] == found[2]


def test_any_new_cutting_of_a_text_is_placed_whole():
    random = np.random.default_rng(0)

    def cut(words):
        ends = np.flatnonzero(random.random(len(words) - 1) < 0.3) + 1
        return [Sentence(None, "".join(part), "".join(part)) for part in np.split(words, ends)]

    for _ in range(30):
        words = np.array([f"<{number}>" for number in range(20)])
        corpus, trees = cut(words), cut(words)
        random.shuffle(trees)
        placer = Placer(trees, [True] * len(trees))
        placements = sorted(placer.choose(placer.offers(corpus)), key=lambda p: p.offer.start)
        written = [trees[tree].letters for placement in placements for tree in placement.trees]
        assert "".join(written) == "".join(words)
        assert [n for p in placements for n in p.offer.places] == list(range(len(corpus)))
