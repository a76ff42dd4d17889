import logging
import random

import pytest
from fieldwork import read, tagged

from spacy_xling.errors import XlingError


class Eaf:
    """Writes its tiers and annotations in a random order, as the format allows."""

    def __init__(self):
        self.tiers, self.slots, self.count = {}, {}, 0

    def tier(self, name, parent="", speaker="", kind="any"):
        attributes = f'TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}" PARTICIPANT="{speaker}"'
        self.tiers[name] = (attributes + f' PARENT_REF="{parent}"' * bool(parent), [])

    def slot(self, time=None):
        name = f"ts{len(self.slots)}"
        self.slots[name] = "" if time is None else f'TIME_VALUE="{time}"'
        return name

    def add(self, tier, element, attributes, value):
        self.count += 1
        self.tiers[tier][1].append(
            f'<ANNOTATION><{element} ANNOTATION_ID="a{self.count}" {attributes}>'
            f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{element}></ANNOTATION>"
        )
        return f"a{self.count}"

    def timed(self, tier, value, start, end):
        start, end = (at if isinstance(at, str) else self.slot(at) for at in (start, end))
        slots = f'TIME_SLOT_REF1="{start}" TIME_SLOT_REF2="{end}"'
        return self.add(tier, "ALIGNABLE_ANNOTATION", slots, value)

    def under(self, tier, parent, *values):
        names = []
        for value in values:
            previous = f' PREVIOUS_ANNOTATION="{names[-1]}"' if names else ""
            names.append(
                self.add(tier, "REF_ANNOTATION", f'ANNOTATION_REF="{parent}"{previous}', value)
            )
        return names

    def read(self, **columns):
        def shuffled(parts):
            return "\n".join(random.Random(1).sample(parts, len(parts)))

        slots = [f'<TIME_SLOT TIME_SLOT_ID="{name}" {time}/>' for name, time in self.slots.items()]
        tiers = [f"<TIER {head}>{shuffled(body)}</TIER>" for head, body in self.tiers.values()]
        body = f"<TIME_ORDER>{shuffled(slots)}</TIME_ORDER>{shuffled(tiers)}"
        return read(f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>", **columns)


def interlinear(names, speakers=("A", "B")):
    """Each speaker says two sentences, in turns."""
    eaf = Eaf()
    for turn, speaker in enumerate(speakers):
        ref, word, morph, gloss, tag, free = (name.format(speaker) for name in names.split())
        parents = {ref: "", word: ref, morph: word, gloss: morph, tag: morph, free: ref}
        for name, parent in parents.items():
            eaf.tier(name, parent, speaker)
        for start in (1000 * turn, 5000 + 1000 * turn):
            sentence = eaf.timed(ref, f"{speaker}.{start}", start, start + 900)
            eaf.under(free, sentence, "I read a book.")
            words = eaf.under(word, sentence, "nisoma", "kitabu.")
            morphs = eaf.under(morph, words[0], "ni-", "soma") + eaf.under(
                morph, words[1], "kitabu"
            )
            for one, meaning, pos in zip(morphs, ("1SG-", "read", "book"), ("agr", "v", "n")):
                eaf.under(gloss, one, meaning)
                eaf.under(tag, one, pos)
    return eaf


@pytest.mark.parametrize(
    "names",
    [
        "ref@{} tx@{} mb@{} ge@{} ps@{} ft-eng@{}",
        "{}_phrase-segnum-en {}_word-txt-cat {}_morph-txt-cat {}_morph-gls-en {}_morph-msa-en "
        "{}_phrase-gls-en",
    ],
)
def test_speakers_merge_by_time_and_words_take_their_stems_tags(names):
    sentences = interlinear(names).read()
    assert tagged(sentences) == 4 * ["nisoma/v kitabu/n ./PUNCT"]
    assert [one.comments["sent_id"] for one in sentences] == ["A.0", "B.1000", "A.5000", "B.6000"]
    expected = {"speaker": "B", "begin_ms": "1000", "end_ms": "1900", "text_en": "I read a book."}
    assert expected.items() <= sentences[1].comments.items()
    assert sentences[0].words[0].misc == {"Gloss": "1SG-read", "MSeg": "ni-soma"}


def test_unusual_names_are_listed_and_then_named_for_all_speakers():
    eaf = interlinear("satz@{} wort@{} teil@{} sinn@{} art@{} frei@{}")
    with pytest.raises(XlingError, match=r"(?s)--columns.*art@A: \w+ \| "):
        eaf.read()
    sentences = eaf.read(word="wort", tag="art", gloss="sinn", translation="frei")
    assert tagged(sentences) == 4 * ["nisoma/v kitabu/n ./PUNCT"]
    assert sentences[0].comments["text_frei"] == "I read a book."
    assert len(eaf.read(word="wort@B", tag="art@B")) == 2
    with pytest.raises(XlingError, match="does not hang from"):
        eaf.read(word="frei", tag="art")


def test_time_subdivisions_follow_their_chain_of_unaligned_slots(caplog):
    caplog.set_level(logging.INFO)
    eaf = Eaf()
    for name, parent in {"speech": "", "words": "speech", "POS": "words", "gesture": ""}.items():
        eaf.tier(name, parent)
    eaf.timed("gesture", "waves", 0, 50)
    edges = [eaf.slot(0), eaf.slot(500), eaf.slot(900)]
    for start, end, text in zip(edges, edges[1:], ["a b c d", "e f g h"]):
        eaf.timed("speech", text, start, end)
        slots = [start, eaf.slot(), eaf.slot(), eaf.slot(), end]
        for form, *span in zip(text.split(), slots, slots[1:]):
            eaf.under("POS", eaf.timed("words", form, *span), "?" if form == "b" else form.upper())
    assert tagged(eaf.read()) == ["a/A b/ c/C d/D", "e/E f/F g/G h/H"]
    assert "not read, with all that hangs from them: gesture" in caplog.text


def test_competing_analyses_give_the_first_and_are_counted(caplog):
    eaf = Eaf()
    for name, parent in {"ref": "", "word": "ref", "lemma": "word", "pos": "lemma"}.items():
        eaf.tier(name, parent)
    eaf.tier("morph", "pos")
    first, _ = eaf.under("word", eaf.timed("ref", "1", 0, 9), "saws", "x")
    for lemma, tag in zip(eaf.under("lemma", first, "saw", "see"), "NV"):
        eaf.under("morph", *eaf.under("pos", lemma, tag), "Pl+Nom")
    word = eaf.read()[0].words[0]
    assert (word.lemma, word.tag, word.feats) == ("saw", "NOUN", "Case=Nom|Number=Plur")
    assert "the first is taken (1 in all)" in caplog.text


def test_whole_sentences_on_each_tier_are_split_at_spaces():
    eaf = Eaf()
    for name, parent in {"text": "", "gloss": "text", "pos": "text"}.items():
        eaf.tier(name, parent)
    sentence = eaf.timed("text", "mi lukim dok.", 0, 9)
    eaf.under("gloss", sentence, "1SG see-TR dog")
    eaf.under("pos", sentence, "pro v n")
    (found,) = eaf.read()
    assert tagged([found]) == ["mi/pro lukim/v dok/n ./PUNCT"]
    assert found.words[1].misc["Gloss"] == "see-TR"


@pytest.mark.parametrize("has_sentences", [True, False])
def test_tiers_that_only_times_link(has_sentences):
    eaf = Eaf()
    for name in ("transcription", "words", "pos"):
        eaf.tier(name)
    for start, form in enumerate(["mi", "go.", "yu", "kam."]):
        eaf.timed("words", form, 10 * start, 10 * start + 9)
        eaf.timed("pos", "x", 10 * start, 10 * start + 9)
    if has_sentences:
        eaf.timed("transcription", "mi go. yu", 0, 29)
        eaf.timed("transcription", "kam nau", 30, 39)
    assert [len(one.words) for one in eaf.read()] == ([4, 2] if has_sentences else [3, 3])


def test_two_tiers_of_tags_are_a_question():
    eaf = interlinear("ref tx mb pos-fr pos-en ft", speakers=["A"])
    with pytest.raises(XlingError, match=r"(?s)several tiers hold tags.*pos-fr"):
        eaf.read()


def test_tiers_in_a_circle_are_refused():
    eaf = Eaf()
    eaf.tier("word", "pos")
    eaf.tier("pos", "word")
    with pytest.raises(XlingError, match="does not lead up to a top tier"):
        eaf.read()


def test_morphs_may_hang_from_the_sentence_with_no_tier_of_words():
    eaf = Eaf()
    for name, parent in {"tx": "", "mb": "tx", "ps": "mb"}.items():
        eaf.tier(name, parent)
    morphs = eaf.under("mb", eaf.timed("tx", "mi lukim dok", 0, 9), "mi", "luk", "-im", "dok")
    eaf.under("ps", morphs[1], "v")
    eaf.under("ps", morphs[3], "common noun")
    assert tagged(eaf.read()) == ["mi/ lukim/v dok/common_noun"]
