"""Where sentences end, when the corpus does not say or its breaks are of another kind."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain, groupby, islice, pairwise

from spacy.pipeline import Sentencizer

from .chunks import LONGEST_SENTENCE, TOO_LONG
from .input_file import InputFile
from .words import Sentence, Word

Stream = Iterable[Word | None]  # None is a break, such as a blank line.

FINAL_MARKS = frozenset(Sentencizer.default_punct_chars)
OPENING = 20_000  # The words and breaks by which a file's breaks are judged.
OVERLONG = 1_000  # Words. No treebank that we know has such a sentence.
WORD_LIST = 20  # So many sentences of one word are no accident.


class Breaks(Enum):
    """What a file's breaks stand between."""

    SENTENCES = auto()
    PARAGRAPHS = auto()
    UNSURE = auto()


def is_final(form: str) -> bool:
    return FINAL_MARKS.issuperset(form) and form != "..."


def sentence_starts(forms: Sequence[str]) -> list[int]:
    """A sentence ends at a final mark, and takes the quotes and brackets that close it."""
    starts, ended, quoting = [0], False, False
    for index, form in enumerate(forms):
        if ended and not is_final(form):
            closes = quoting if form == '"' else unicodedata.category(form[0]) in ("Pe", "Pf")
            if not closes:
                starts.append(index)
                ended = False
        ended = ended or is_final(form)
        quoting ^= form == '"'
    return starts


def ends_sentence(forms: Sequence[str]) -> bool:
    """Whether a sentence would start after these words."""
    return len(forms) in sentence_starts([*forms, "word"])


def group(words: Stream, file: InputFile, breaks: Breaks = Breaks.UNSURE) -> Iterator[Sentence]:
    """Sentences from words and breaks. Paragraphs are split at final punctuation."""
    if breaks is Breaks.UNSURE:
        words = _single_spaced(words, file)
        opening, words = _peek(words)
        if _are_paragraphs(opening):
            breaks = Breaks.PARAGRAPHS
    found = _sentences(words, file, breaks)
    total = overlong = 0
    for sentence in _watched(found, file) if breaks is Breaks.UNSURE else found:
        total += len(sentence)
        if len(sentence) > LONGEST_SENTENCE:
            raise file.error(sentence[0].line, TOO_LONG)
        if len(sentence) >= OVERLONG and breaks is not Breaks.SENTENCES:
            overlong += len(sentence)
            if 2 * overlong > total and not file.is_format_given:
                raise file.error(
                    sentence[0].line,
                    f"no sentence ends in the {len(sentence):,} words from here. Put a blank line "
                    "after each sentence. If this is one sentence, name the layout with --format.",
                )
        yield Sentence(sentence)


def _peek(words: Stream) -> tuple[list[Word | None], Stream]:
    words = iter(words)
    opening = list(islice(words, OPENING))
    return opening, chain(opening, words)


def _runs(words: Stream) -> Iterator[Iterator[Word]]:
    return (filter(None, run) for is_word, run in groupby(words, bool) if is_word)


def _single_spaced(words: Stream, file: InputFile) -> Stream:
    """Where a break follows every word, only the wider gaps are breaks."""
    opening, words = _peek(words)
    found = list(filter(None, opening))
    if len(found) < 3 or sum(1 for _ in _runs(opening)) < 0.95 * len(found):
        return words
    from_first_word = opening[opening.index(found[0]) :]
    gaps = [len(list(run)) for is_word, run in groupby(from_first_word, bool) if not is_word]
    gaps = gaps if opening[-1] else gaps[:-1]
    if min(gaps) < max(gaps) or any(is_final(word.form) for word in found):
        file.say("a blank line follows every word, so it does not end a sentence")
        return _without_gaps(words, min(gaps))
    if len(found) >= WORD_LIST and not file.is_format_given:
        raise file.error(
            found[0].line,
            "every sentence would be one word. Put blank lines between sentences only. If this "
            "is a list of words, name the layout with --format.",
        )
    return words


def _without_gaps(words: Stream, size: int) -> Stream:
    gap = 0
    for word in words:
        gap = 0 if word else gap + 1
        if word or gap > size:
            yield word


def _are_paragraphs(opening: Stream) -> bool:
    """Whether the runs between breaks hold two sentences each, on average, or more."""
    counts = [len(sentence_starts([word.form for word in run])) for run in _runs(opening)]
    return sum(counts) >= 2 * len(counts)


def _sentences(words: Stream, file: InputFile, breaks: Breaks) -> Iterator[list[Word]]:
    for run in _runs(words):
        start = list(islice(run, OVERLONG))
        if breaks is Breaks.SENTENCES:
            yield [*start, *islice(run, LONGEST_SENTENCE)]
        elif breaks is Breaks.UNSURE and len(start) < OVERLONG // 2:
            yield start
        else:
            yield from _split(chain(start, run), file)


def _watched(sentences: Iterable[list[Word]], file: InputFile) -> Iterator[list[Word]]:
    """Point out breaks that seem to stand inside a sentence, where most start with a capital."""
    lead_of_capitals, is_open = 0, False
    for sentence in sentences:
        initial = sentence[0].form[:1]
        if is_open and initial.islower() and lead_of_capitals > 0:
            file.note(sentence[0].line, "a sentence seems to go on after a break. Check that break")
        lead_of_capitals += initial.isupper() - initial.islower()
        is_open = sentence[-1].form[-1:].isalnum()
        yield sentence


def _split(words: Iterator[Word], file: InputFile) -> Iterator[list[Word]]:
    pending: list[Word] = []
    while len(pending) <= LONGEST_SENTENCE and (more := list(islice(words, LONGEST_SENTENCE))):
        pending += more
        starts = sentence_starts([word.form for word in pending])
        for start, end in pairwise(starts):
            file.note(pending[end].line, "with no sentence break, it is split at final punctuation")
            yield pending[start:end]
        pending = pending[starts[-1] :]
    yield pending
