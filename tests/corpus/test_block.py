import random
from dataclasses import replace

import numpy as np
from helpers import rows
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_xling.corpus import splicing
from spacy_xling.corpus.chunks import block_of
from spacy_xling.corpus.formats import docbin
from spacy_xling.text.column import Column
from spacy_xling.text.ud import TAG

SURE = "HeadConfidence=0.99|ArcConfidence=0.90"
PARSED = f"""\
# sent_id = 1
# text = a b c
1	a	_	_	_	_	2	obj	2:obj	{SURE}
2	b	bee	VERB	v	Case=Nom|foo	0	root	0:root	Gloss=go|{SURE}
3	c	_	NOUN	_	_	2	obj	2:obj	Guessed=UPOS|{SURE}

""".encode()


def test_the_text_has_every_field():
    text = block_of(PARSED).text
    assert text.tags.tolist() == [-1, TAG["VERB"], TAG["NOUN"]]
    assert text.is_guessed.tolist() == [False, False, True]
    columns = (text.lemmas, text.xpos, text.feats, text.glosses)
    assert [column.tolist()[1] for column in columns] == ["bee", "v", "Case=Nom", "go"]


def test_only_missing_and_guessed_tags_are_set():
    block = block_of(PARSED)
    block.set_tags(replace(block.text, tags=np.full(3, TAG["X"])))
    found = rows(block.to_conllu().decode())
    assert [(row[3], row[9].count("Guessed=UPOS")) for row in found] == [
        ("X", 1),
        ("VERB", 0),
        ("X", 1),
    ]
    assert block.text.is_guessed.tolist() == [True, False, True]


def test_confidence_goes_with_the_arc_that_it_was_about():
    block = block_of(PARSED)
    labels = Column.of(["obj", "root", "obl"])
    block.set_trees(replace(block.text, heads=np.array([3, 0, 2]), deprels=labels))
    assert [row[6:] for row in rows(block.to_conllu().decode())] == [
        ["3", "obj", "2:obj", "_"],
        ["0", "root", "0:root", f"Gloss=go|{SURE}"],
        ["2", "obl", "2:obj", "Guessed=UPOS|HeadConfidence=0.99"],
    ]
    assert [cases.count for note, cases in block.notes.items() if "DEPS" in note] == [2]
    block.set_confidence(np.array([0.5, 1, np.nan]), np.array([0.254, 1, np.nan]))
    assert block.misc("ArcConfidence").tolist() == ["0.25", "1.00", "_"]


def test_glosses_give_features_that_are_written_only_for_other_formats(read):
    written = read("word,tag,gloss\ngizonak,NOUN,man-ERG\n")
    assert rows(written)[0][5] == "Case=Erg"
    blanked = written.replace("Case=Erg", "_")
    assert read(blanked) == blanked
    assert block_of(blanked.encode()).text.feats.values == ["Case=Erg"]


def test_features_to_and_from_a_docbin(read):
    [doc] = DocBin().from_bytes(docbin.write([block_of(PARSED)])).get_docs(Vocab())
    assert [(token.pos_, str(token.morph)) for token in doc[:2]] == [("", ""), ("VERB", "Case=Nom")]
    doc = Doc(Vocab(), ["két"], pos=["NUM"], morphs=["Number=Sing|NumType=Card"])
    assert str(doc[0].morph) == "NumType=Card|Number=Sing"
    assert rows(read(DocBin(docs=[doc]).to_bytes()))[0][5] == "Number=Sing|NumType=Card"


def test_splicing_agrees_with_plain_slicing():
    draw = random.Random(0)
    for _ in range(50):
        data, count, kinds = (
            bytes(draw.choices(b"abc", k=40)),
            draw.randint(1, 5),
            draw.randint(1, 3),
        )
        cuts = np.sort(draw.choices(range(41), k=2 * count * kinds)).reshape(count, kinds, 2)
        strings = np.array(draw.choices(["", "é", "xyz"], k=count * kinds)).reshape(count, kinds)
        expected = bytearray(data)
        for (first, last), string in reversed(list(zip(cuts.reshape(-1, 2), strings.ravel()))):
            expected[first:last] = string.encode()
        changes = [
            (splicing.Spans(*cuts[:, kind].T), Column.of(strings[:, kind].tolist()))
            for kind in range(kinds)
        ]
        assert splicing.splice(data, changes) == expected
