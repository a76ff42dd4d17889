"""The stream of the Constraint Grammar tool CG-3: each word on a line, above its readings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ...text.ud import RELATIONS, universal
from ..analyses import COMPETING, analysed, tokens
from ..chunks import LONGEST_SENTENCE, TOO_LONG
from ..input_file import InputFile
from ..punctuation import close_up
from ..sentences import is_final
from ..words import Sentence, Word

_COHORT = re.compile(r'"<(.+)>"(?:\s.*)?')
_READING = re.compile(r'(\s+)"(.+?)"(?:\s(.*))?')
_ARC = re.compile(r"#(\d{1,9})(?:->|→)(\d{1,9})")
_COMMENT = re.compile(r"#\s*+([\w\[\] -]{1,40}?)\s*+=(.*)")
_WORKING_TAG = re.compile(r'["<]|[A-Z-]+[:(]|#\d')  # Weights, traces of rules, arcs and the like.


@dataclass(slots=True)
class _Cohort:
    line: int
    form: str
    readings: list[tuple[str, list[str]]] = field(default_factory=list)  # The first, and its subs.
    indent: int = 0
    competes: bool = False

    @property
    def arcs(self) -> list[tuple[int, int] | None]:
        found = (next(filter(None, map(_ARC.fullmatch, tags)), None) for _, tags in self.readings)
        return [arc and (int(arc[1]), int(arc[2])) for arc in found]


def fit(file: InputFile) -> bool:
    lines = [line.strip() for _, line in file.sample]
    return any(
        _COHORT.fullmatch(line) and following.startswith('"') and "\t" not in line
        for line, following in pairwise(lines)
    )


def read(file: InputFile) -> Iterator[Sentence]:
    file.say("CG-3")
    has_breaks = _has_breaks(file)
    cohorts: list[_Cohort] = []
    comments: dict[str, str] = {}
    is_over = False
    waiting: dict[str, str] = {}  # The comments of the next sentence.
    for number, line in file.lines():
        line = line.rstrip()
        if cohorts and (reading := _READING.fullmatch(line)):
            _add(cohorts[-1], len(reading[1].expandtabs()), reading[2], (reading[3] or "").split())
        elif cohort := _COHORT.fullmatch(line):
            if cohorts and (is_over or (not has_breaks and is_final(cohorts[-1].form))):
                yield _sentence(cohorts, comments, file)
                cohorts, comments = [], {}
            comments, waiting, is_over = comments | waiting, {}, False
            cohorts.append(_Cohort(number, cohort[1]))
            if len(cohorts) > LONGEST_SENTENCE:
                raise file.error(cohorts[0].line, TOO_LONG)
        elif comment := _COMMENT.fullmatch(line):
            waiting[re.sub(r"\[(\w+)\]", r"_\1", comment[1])] = comment[2]
            is_over |= comment[1] in ("text", "sent_id")
        else:
            is_over |= line in ("</s>", "<STREAMCMD:FLUSH>") or (has_breaks and not line)
    yield _sentence(cohorts, comments, file)


def _has_breaks(file: InputFile) -> bool:
    """Whether blank lines part the sentences, as opposed to the words or nothing."""
    kinds = "".join(
        "w" if line[:2] == '"<' else "" if line.strip() else " " for _, line in file.sample
    )
    is_marked = any(line.startswith(("# text", "</s>")) for _, line in file.sample)
    return "ww" in kinds and (" " in kinds.strip() or is_marked)


def _add(cohort: _Cohort, indent: int, lemma: str, tags: list[str]) -> None:
    cohort.competes |= indent <= cohort.indent
    if not cohort.competes:
        cohort.readings.append((lemma, tags))
        cohort.indent = indent


def _sentence(cohorts: list[_Cohort], comments: dict[str, str], file: InputFile) -> Sentence:
    written: list[Word] = []
    arcs: list[tuple[int, int] | None] = []
    for cohort in cohorts:
        if cohort.competes:
            file.note(cohort.line, COMPETING)
        # The main reading is the last of joined words, unless the arcs number them otherwise.
        readings = list(zip(cohort.arcs, cohort.readings))[::-1]
        if all(arc for arc, _ in readings):
            readings.sort(key=lambda pair: pair[0] or ())
        parts = [_word(cohort.line, *reading) for _, reading in readings]
        found = tokens(cohort.form, parts) if parts else [Word(cohort.line, cohort.form)]
        count = sum(len(token.parts) or 1 for token in found)
        arcs += ([None] + [arc for arc, _ in readings])[-count:]
        written += found
    _attach([word for token in written for word in token.parts or [token]], arcs)
    close_up(written)
    return Sentence(written, comments)


def _word(line: int, lemma: str, tags: list[str]) -> Word:
    kept = [tag for tag in tags if not _WORKING_TAG.match(tag)]
    is_unknown = lemma.startswith("*") and len(lemma) > 1
    word = analysed(line, lemma, "" if is_unknown else lemma, [] if is_unknown else kept)
    functions = (tag[1:] for tag in kept if tag[0] == "@")
    word.deprel = next((f for f in functions if universal(f) in (*RELATIONS, "root")), "")
    return word


def _attach(words: list[Word], arcs: list[tuple[int, int] | None]) -> None:
    """A word that heads itself is unattached."""
    places = {arc[0]: str(place) for place, arc in enumerate(arcs, 1) if arc} | {0: "0"}
    for word, arc in zip(words, arcs):
        if arc and arc[0] != arc[1]:
            word.head = places.get(arc[1], "")
