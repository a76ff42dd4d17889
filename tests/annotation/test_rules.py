import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import DEMO_TEXT, DEMO_TREES, is_tree, random_text, rows, trees_of

from spacy_xling.corpus.chunks import block_of
from spacy_xling.corpus.reader import Corpus
from spacy_xling.errors import XlingError
from spacy_xling.learning import rules as rule_file
from spacy_xling.parser import binding
from spacy_xling.parser.parser import Parser
from spacy_xling.text.ud import RELATIONS, UPOS

GOLD = DEMO_TREES.read_text("utf-8")
TREE = block_of(
    """1\tÉtxe-ra\tetxe\tNOUN\tN\tCase=All,Dat|Number=Sing\t3\tobl:goal\t_\tGloss=house-ALL
2\tm'a *\t_\tPRON\tn\t_\t1\tnmod\t_\t_
3\tdoa\tjoan\tVERB\tV\tNumber[abs]=Sing\t0\troot\t_\t_

""".encode()
).trees()


def stored(*lines):
    return [str(rule_file.parse(line)) for line in lines]


@pytest.fixture(scope="module")
def parser():
    return Parser.bundled().fit([Corpus([DEMO_TEXT]).text()])


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ("form=étxe-RA", [0]),
        ("form=*ra upos=NOUN", [0]),
        ("form=*ra upos=PRON", []),
        ("form=ra", []),
        ("form=*", [0, 1]),
        ("form=" + rule_file.quoted("m'a *"), [1]),
        (r"form=*\*", [1]),
        ("UPOS = pr*", [1]),
        ("lemma=*", [0]),
        ("xpos=n", [1]),
        ("gloss=*-ALL", [0]),
        ("Case=Dat", [0]),
        ("case=all|Number=Sing", [0]),
        ("Case=_", [1]),
        ("deprel=obl", [0]),
        ("deprel=obl:tmod", []),
        ("head.upos=NOUN", [1]),
        ("head.Number[abs]=Sing head.deprel=root", [0]),
        ("upos=VERB", []),
    ],
)
def test_conditions(conditions, words):
    found = binding.wishes(stored(f"{conditions} -> dep"), TREE, np.ones(3, bool))
    assert np.flatnonzero(found.winners == 0).tolist() == words


def test_a_file_as_it_is_typed(file):
    clean = "upos=NOUN Case=Dat -> iobj\nform=# -> nmod:poss\n"
    typed = "\ufeff# Datives.\r\n\r\n upos = noun\tCase=Dat→IOBJ  # Yes.\r\nform=#\xa0–> nmod: poss"
    rules, places = rule_file.read(file(typed))
    assert rules == clean.splitlines() and [place[-1] for place in places] == ["3", "4"]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("upos=NUON -> obj", "nearest is NOUN"),
        ("upos=NOUN -> dobj", "nearest is obj"),
        ("deprel=nsbj -> obj", "nearest is nsubj"),
        ("lema=x -> obj", "nearest name is lemma"),
        ("haed.upos=NOUN -> obj", "nearest name is head.upos"),
        ("pos=NOUN -> obj", "nearest name is upos"),
        ("upos=NOUN, Case=Dat -> obj", "nearest is NOUN"),
        ("Case=Dat|Gen -> obj", "one value"),
        ("NOUN -> obj", "no condition"),
        ("upos=NOUN obj", "an arrow"),
        ("-> obj", "an arrow"),
        ("upos=VERB -> root", "cannot make a root"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(file, line, remedy):
    with pytest.raises(XlingError, match=f"line 2: .*{remedy}"):
        rule_file.read(file(f"# Mine.\n{line}\n"))


def test_a_misspelt_feature_is_refused(xling, file):
    rules = file("Cse=Dat -> iobj")
    assert "nearest name is Case" in xling("parse", DEMO_TREES, "--rules", rules, fails=True)


def test_the_last_rule_wins_and_each_is_accounted_for(told, file):
    before = rows(told("parse", DEMO_TREES)[0])
    rules = "upos=DET -> clf\nform=AN -> det:art\nform=capal -> obj\nupos=ADJ -> aux\n"
    output, messages = told("parse", DEMO_TREES, "--rules", file(rules))
    for old, new in zip(before, rows(output)):
        label = "det:art" if old[1].lower() == "an" else "clf" if old[3] == "DET" else old[7]
        assert new == [*old[:7], label, *old[8:]]
    assert f"line 2: `form=AN -> det:art` changed {output.count('det:art')} of" in messages
    assert re.search("line 3: .* matched nothing.* nearest is form=capall", messages)
    assert re.search(r"line 4: .* changed 0 .* yielded on \d", messages)


def test_fixed_and_corrected_arcs_stay_and_may_contradict_a_rule(told, file):
    rules = ["--rules", file("upos=DET -> clf\nupos=ADJ head.upos=NOUN -> amod", "rules.txt")]
    assert told("parse", DEMO_TREES, "--keep-heads", *rules)[0] == GOLD
    output, messages = told("parse", DEMO_TREES, "--trees", DEMO_TREES, *rules)
    assert rows(output) == rows(GOLD)
    assert re.findall(r"line (\d): .* contradicted .*? line (\d+);", messages) == [("1", "6")]


def test_the_parsers_own_subject_gives_way(parser):
    text = Corpus([DEMO_TREES]).text().take([0])
    assert parser.parse(text).trees.deprels.tolist()[1] == "nsubj"
    trees = replace(parser, rules=stored("form=capall -> nsubj")).parse(text).trees
    assert [label == "nsubj" for label in trees.deprels.tolist()] == [0, 0, 0, 1, 0, 0]

    trees = replace(parser, rules=stored("upos=*N -> nsubj")).parse(text).trees
    assert trees.deprels.tolist() == parser.parse(text).trees.deprels.tolist()


def test_random_rules_leave_valid_trees_and_true_counts(parser):
    random = np.random.default_rng(0)
    for seed in range(12):
        text = random_text(seed, sentences=30).without_trees()
        lines = [f"upos={random.choice(UPOS)} -> {random.choice(RELATIONS)}" for _ in range(12)]
        parse = replace(parser, rules=stored(*lines, "Case=Nom upos=*N -> nsubj")).parse(text)
        own, is_bound, counts = parse.ruled
        assert all(map(is_tree, trees_of(parse.trees)))
        assert parser.grammar.faults(parse.trees).keys() <= parser.grammar.faults(own).keys()
        is_changed = np.array(own.deprels.tolist()) != parse.trees.deprels.tolist()
        assert 0 < (is_changed & is_bound).sum() == counts[:, 1].sum()


def test_rules_that_swap_labels_are_not_undone_by_learning(xling, file):
    rules = file("deprel=det -> clf\ndeprel=clf -> det\ndeprel=amod -> acl\ndeprel=acl -> dep\n")
    before, after = (rows(xling("parse", DEMO_TEXT, *more)) for more in ([], ["--rules", rules]))
    for old_label, new_label in (("det", "clf"), ("amod", "acl")):
        labels = [new[7] for old, new in zip(before, after) if old[7] == old_label]
        assert labels.count(new_label) > 0.8 * len(labels)
