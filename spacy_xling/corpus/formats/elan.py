"""ELAN's .eaf files."""

from collections.abc import Iterator
from dataclasses import replace

from .. import xml_tree
from ..analyses import COMPETING, analysed
from ..input_file import InputFile
from ..interlinear import tiers
from ..interlinear.alignment import align
from ..interlinear.eaf import Annotation, Tier, read_tiers
from ..interlinear.eaf_roles import Layout, find_layouts, language_of
from ..interlinear.morphs import Morph, known, word_of
from ..punctuation import close_up, detach
from ..words import Sentence, Word

_FIELDS = ("tag", "gloss", "lemma")


def fit(file: InputFile) -> bool:
    return xml_tree.root_name(file.head) == "ANNOTATION_DOCUMENT"


def read(file: InputFile) -> Iterator[Sentence]:
    every_tier = read_tiers(file)
    layouts = find_layouts(every_tier, file)
    for layout in layouts:
        file.say(f"ELAN; {tiers.describe(layout.names())}")
    roots = {layout.word.lineage[0] for layout in layouts}
    if unread := [t.name for t in every_tier if not t.parent and t.values and t not in roots]:
        file.say(f"not read, with all that hangs from them: {', '.join(unread)}")
    utterances = [(one, layout) for layout in layouts for one in layout.utterance.annotations]
    utterances.sort(key=lambda pair: pair[0].start)
    for utterance, layout in utterances:
        words, comments = _words(utterance, layout, file), _comments(utterance, layout)
        if not words and utterance.value:
            file.note(utterance.line, "an utterance is skipped, as it is not split into words")
        yield Sentence(words, comments)


def _words(utterance: Annotation, layout: Layout, file: InputFile) -> list[Word]:
    if layout.word is layout.utterance:
        return align(_lines(utterance, layout), utterance.line, file)
    words = []
    for annotation in layout.word.under(utterance, layout.utterance):
        if annotation.value:
            word = _word(annotation, layout, file)
            words += detach(word, word.misc.get("MSeg", ""))
    close_up(words)
    return words


def _lines(utterance: Annotation, layout: Layout) -> dict[str, str]:
    """Where no tier divides it into words, spaces do, and the other tiers line up with them."""
    lines = {"word": utterance.value}
    for role in ("morph", *_FIELDS):
        for tier in layout.roles[role][:1]:
            cells = _values([tier], utterance, layout.word)
            for morph_tier in layout.roles["morph"]:
                if morph_tier.divides and layout.is_of_morphs(tier):  # Then each has one cell.
                    morphs = morph_tier.under(utterance, layout.word)
                    said = ("_".join(_values([tier], one, morph_tier)) for one in morphs)
                    cells = [value.replace(" ", "_") or "***" for value in said]
            lines[role] = " ".join(cells)
    return lines


def _word(annotation: Annotation, layout: Layout, file: InputFile) -> Word:
    whole = Morph(annotation.value)
    for role in _FIELDS:
        own_tiers = [tier for tier in layout.roles[role] if not layout.is_of_morphs(tier)]
        values = _values(own_tiers, annotation, layout.word)
        if role == "tag" and len(values) > 1:
            file.note(annotation.line, COMPETING)
        setattr(whole, role, "-".join(values if role == "gloss" else values[:1]))
    morphs = []
    for tier in layout.roles["morph"]:
        for one in tier.under(annotation, layout.word):
            found = {role: "".join(_values(layout.roles[role], one, tier)[:1]) for role in _FIELDS}
            morphs.append(Morph(one.value, found["gloss"], found["tag"], found["lemma"]))
    if not morphs and "-" in whole.tag:  # The tags of its morphs may be joined by hyphens.
        whole, morphs = replace(whole, tag=""), [replace(whole, form="")]
    word = word_of(annotation.line, whole, morphs)
    if word.tag and layout.roles["analysis"]:
        # An analyser's other tags, as Sg+Nom, hang from the part of speech.
        tag_tier = layout.roles["tag"][0]
        for tag in tag_tier.under(annotation, layout.word)[:1]:
            others = "".join(_values(layout.roles["analysis"], tag, tag_tier)[:1]).split("+")
            return analysed(word.line, word.form, word.lemma, [word.tag, *filter(known, others)])
    return word


def _values(candidates: list[Tier], annotation: Annotation, owner: Tier) -> list[str]:
    """What the first of these tiers that says anything says of an annotation."""
    found = ([one.value for one in tier.under(annotation, owner)] for tier in candidates)
    return next(filter(any, found), [])


def _comments(utterance: Annotation, layout: Layout) -> dict[str, str]:
    def value_of(tier: Tier) -> str:
        """The tier hangs from the utterance, or from an annotation above it."""
        holder: Annotation | None = utterance
        for owner in reversed(layout.utterance.lineage):
            if holder and owner in tier.lineage:
                return " ".join(_values([tier], holder, owner))
            holder = holder and holder.parent
        return ""

    reference = "".join(map(value_of, layout.roles["reference"]))
    comments = {"sent_id": reference, "ref": reference, "speaker": layout.speaker}
    comments["text"] = "".join(map(value_of, layout.roles["text"]))
    timed: Annotation | None = utterance
    while timed and not timed.is_timed:
        timed = timed.parent
    if timed:
        comments |= {"begin_ms": f"{timed.start:.0f}", "end_ms": f"{timed.end:.0f}"}
    for tier in layout.roles["translation"]:
        comments[tiers.translation_comment(language_of(tier))] = value_of(tier)
    return comments
