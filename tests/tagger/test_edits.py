import random
from collections import Counter

import numpy as np
from spacy.pipeline._edit_tree_internals.edit_trees import EditTrees
from spacy.strings import StringStore

from spacy_xling.pipeline.built import edit_trees
from spacy_xling.tagger.edits import KEEP, LOWER, Edit, Matcher, choose, hashes


def strings(seed, count):
    draw = random.Random(seed)
    return ["".join(draw.choices("aAbé𐌰", k=draw.randint(1, 5))) for _ in range(count)]


def fits(edit, form):
    if edit == LOWER:
        return form != form.lower()
    if edit.is_whole:
        return form == edit.old_front
    has_middle = len(form) > len(edit.old_front + edit.old_back)
    return has_middle and form.startswith(edit.old_front) and form.endswith(edit.old_back)


EDITS = sorted({KEEP, LOWER, *map(Edit.between, strings(0, 300), strings(1, 300))})


def test_an_edit_makes_the_result_that_it_came_from():
    for form, result in zip(strings(2, 500), strings(3, 500)):
        edit = Edit.between(form, result)
        assert fits(edit, form) and edit.apply(form) == result


def test_matching_by_hashes_agrees_with_trying_each_edit():
    forms = strings(4, 100)
    options = Matcher(EDITS)(forms)
    for form, first, last in zip(forms, options.starts, options.starts[1:]):
        fitting = [edit for edit in EDITS if fits(edit, form)]
        assert [EDITS[edit] for edit in options.edits[first:last]] == fitting
        results = hashes([edit.apply(form) for edit in fitting])
        assert np.array_equal(options.stems[first:last], results)


def test_spacys_trees_do_what_the_edits_do():
    store, data = StringStore(), edit_trees(EDITS)
    trees = EditTrees(store)
    trees.from_json(
        [
            {k: store.add(v) if isinstance(v, str) else v for k, v in t.items()}
            for t in data["trees"]
        ]
    )
    for form in strings(5, 50):
        for edit, tree in zip(EDITS, data["labels"]):
            if fits(edit, form):
                assert (trees.apply(tree, form) or form.lower()) == edit.apply(form)


def test_ends_that_recur_are_combined_and_others_are_dropped():
    pairs = [("bhád", "bád"), ("cata", "cat")] * 2 + [("rachaidh", "téigh"), ("x", "y")]
    edits = choose(Counter(Edit.between(*pair) for pair in pairs))
    assert {edit.apply("bhróga") for edit in edits if fits(edit, "bhróga")} >= {"bróg"}
    assert not [edit for edit in edits if "téig" in edit.new_front or edit.new_front == "y"]
