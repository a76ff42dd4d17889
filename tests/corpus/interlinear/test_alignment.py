import random
import unicodedata

import pytest
from fieldwork import opened

from spacy_xling.corpus.interlinear.alignment import align, best_width

WIDTHS = {
    "bytes": lambda text: len(text.encode()),
    "characters": len,
    "screen": lambda text: sum(not unicodedata.combining(letter) for letter in text),
}


def aligned(width=len, **lines):
    file = opened("")
    return [(w.form, w.tag, w.misc.get("Gloss")) for w in align(lines, 1, file, width)], bool(
        file.notes
    )


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_random_bundles_come_back_from_their_columns(width):
    """With words that have no analysis, and glosses that have spaces."""
    draw = random.Random(0)

    def spelling():
        return "".join(draw.choices(["a", "t", "ɯ", "я", "e\u0301"], k=draw.randint(1, 5)))

    def laid_out(rows):
        size = max(map(width, rows)) + 2
        return [row + " " * (size - width(row)) for row in rows]

    cases = []
    for _ in range(200):
        columns, expected = [], []
        for _ in range(draw.randint(2, 6)):
            form, gloss = spelling(), draw.choice(["dog", "go away"])
            morphs = [(f"{spelling()}-", "NEG-", "pfx-"), (spelling(), gloss, draw.choice("nv"))]
            morphs = morphs[draw.randint(0, 2) :]
            below = ["".join(row) for row in zip(*map(laid_out, morphs))] or ["", "", ""]
            columns.append(laid_out([form, *below]))
            glosses = "".join(morph[1] for morph in morphs).replace(" ", "_")
            expected.append((form, morphs[-1][2] if morphs else "", glosses))
        lines = dict(zip(("word", "morph", "gloss", "tag"), map("".join, zip(*columns))))
        cases.append((lines, expected))
    found = best_width([lines for lines, _ in cases])
    for lines, expected in cases:
        assert aligned(found, **lines) == (expected, False), lines


def test_single_spaces_are_no_columns():
    words, _ = aligned(word="madra mór", tag="n a")
    assert [tag for _, tag, _ in words] == ["n", "a"]


def test_tabs_are_columns():
    words, _ = aligned(word="a\tbc\td", morph="a\t\td -e", tag="n\t\tv -x")
    assert [tag for _, tag, _ in words] == ["n", "", "v"]


def test_tags_may_belong_to_words_while_glosses_belong_to_morphs():
    words, _ = aligned(word="nisoma leo", morph="ni- soma leo", gloss="1SG- read now", tag="v adv")
    assert words == [("nisoma", "v", "1SG-read"), ("leo", "adv", "now")]


def test_drifted_lines_are_matched_by_spelling():
    words, is_noted = aligned(word="kela xx bati", morph="ke -la bati", tag="v -x aux")
    assert [tag for _, tag, _ in words] == ["v", "", "aux"] and not is_noted


def test_tags_that_cannot_be_placed_are_left_out_and_counted():
    words, is_noted = aligned(word="madra mór eile", tag="n a")
    assert [tag for _, tag, _ in words] == ["", "", ""] and is_noted


@pytest.mark.parametrize(
    ("word", "morph", "forms"),
    [
        ("«ka'n»...", "ka'n", ["«", "ka'n", "»", "..."]),
        ("t',", "t", ["t'", ","]),
        ("ba:", "ba:", ["ba:"]),
        ("ba:", "ba", ["ba", ":"]),
        ("!xo!", "xo", ["!xo", "!"]),
        ("wor(d).", "word", ["wor(d)", "."]),
        ("pö-", "pö", ["pö-"]),
    ],
)
def test_marks_become_words_unless_they_are_letters(word, morph, forms):
    assert [form for form, _, _ in aligned(word=word, morph=morph, tag="n")[0]] == forms
