"""Where sentences end, when the corpus does not say."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise

from spacy.pipeline import Sentencizer

from .chunks import LONGEST_SENTENCE, TOO_LONG
from .input_file import InputFile
from .words import Sentence, Word

FINAL_MARKS = frozenset(Sentencizer.default_punct_chars)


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


def group(words: Iterable[Word | None], file: InputFile) -> Iterator[Sentence]:
    """Sentences from words, where None is a break. A file without one splits at punctuation."""
    runs = (filter(None, run) for is_word, run in groupby(words, bool) if is_word)
    first_run = next(runs, iter(()))
    first = list(islice(first_run, LONGEST_SENTENCE + 1))
    if len(first) > LONGEST_SENTENCE:
        yield from _split(chain(first, first_run), file)
        first = []
    for run in runs:
        if first:
            yield Sentence(first)
            first = []
        sentence = list(islice(run, LONGEST_SENTENCE + 1))
        if len(sentence) > LONGEST_SENTENCE:
            raise file.error(sentence[0].line, TOO_LONG)
        yield Sentence(sentence)
    yield from _split(iter(first), file)


def _split(words: Iterator[Word], file: InputFile) -> Iterator[Sentence]:
    pending: list[Word] = []
    said = False
    while more := list(islice(words, LONGEST_SENTENCE)):
        pending += more
        starts = sentence_starts([word.form for word in pending])
        if len(starts) > 1 and not said:
            file.say("no sentence breaks, so it is split at final punctuation")
            said = True
        yield from (Sentence(pending[start:end]) for start, end in pairwise(starts))
        pending = pending[starts[-1] :]
        if len(pending) > LONGEST_SENTENCE:
            raise file.error(pending[0].line, TOO_LONG)
    if pending:
        yield Sentence(pending)
