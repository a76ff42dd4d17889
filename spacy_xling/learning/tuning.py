"""From what a user has to a parser for their language: a teacher parses, and a student learns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..nn import weights
from ..nn.descent import Schedule
from ..nn.hashed import DROPPED
from ..parser import binding, training
from ..parser.lesson import Lesson
from ..parser.parser import Parser
from ..storage import DATA
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text, opening
from ..vectors.context import LEAST_USES
from . import calibrating
from .knowledge import Knowledge

TEACHER = DATA / "teacher.bin"
OPENING = 200_000  # Words. Vectors gain nothing from more.
LEAST_TO_ADAPT, LONGEST_TO_ADAPT = 400, 200  # Words in a text, and in a sentence.
MOST_TO_ADAPT = 40_000  # Words that the teacher parses for the student.
PIECE_ROWS = 4093
HALF_TRUST = 120  # With so many corrected words, the teacher moves halfway to what they teach.


class Course(NamedTuple):
    """So many passes. Past the schedule's `words`, more data means fewer of them."""

    epochs: int
    schedule: Schedule
    least_batches: int = 1  # In a pass. A short lesson with much to teach needs its steps too.


# A student already knows most of what its teacher can tell from tags alone. Features, rules,
# trees, an encoder or a tagger's mistakes give it more to learn.
LIGHT = Course(3, Schedule(120_000, batch_words=400, learn_rate=7e-4, weight_decay=0, dropout=0.35))
FULL = Course(
    4, Schedule(200_000, batch_words=400, learn_rate=1.5e-3, weight_decay=0, dropout=0.3), 10
)
TUNING = Course(15, Schedule(80_000, batch_words=200, learn_rate=2e-3, weight_decay=0, dropout=0.3))


def settle(
    text: Text, knowledge: Knowledge, model: Parser | None = None, *, confidence: bool = False
) -> Parser:
    """The best parser for a corpus that opens with `text`. A `model` keeps its own vectors.

    Only with `confidence` is time spent on calibrating what has been trained.
    """
    parser = model or Parser.bundled().fit([text, _unseen(knowledge.trees, text)])
    is_informed = knowledge.informant and knowledge.informant.teacher_for(text)
    if model and not is_informed and not len(knowledge.trees):
        return _bound(model, knowledge)
    teacher = _told(untaught_teacher(parser, text, knowledge), text, knowledge, confidence)
    if is_informed:
        return teacher
    return _apprenticed(parser, teacher, text, knowledge, confidence)


def student(
    parser: Parser,
    text: Text,
    knowledge: Knowledge,
    *,
    adapt: bool = True,
    predicted: Text | None = None,
) -> Parser:
    """The small, fast parser that a pipeline stores. `parser` has its table.

    Without `adapt`, it learns from the corrected trees alone. `predicted` is `text` as the
    pipeline's own tagger would tag it.
    """
    text = opening([text], OPENING)
    if not adapt:
        return _told(parser, text, knowledge, confidence=True)
    teacher = _told(untaught_teacher(parser, text, knowledge), text, knowledge, confidence=True)
    return _apprenticed(parser, teacher, text, knowledge, confidence=True, predicted=predicted)


def corrected(parser: Parser, trees: Text, text: Text) -> Parser:
    """Fine-tune, then keep only as much of the change as so few trees can be trusted for."""
    before = parser.copy(trees.deprels.values, _piece_rows(parser))
    after = before.copy()
    lesson = _discreet(before.lesson(trees), [text, _unseen(trees, text)])
    _train(after, lesson, TUNING)
    known = np.count_nonzero(_is_known(trees))
    for tuned, original in zip(after.networks, before.networks):
        weights.blend(tuned, original, known / (known + HALF_TRUST))
    return after


def untaught_teacher(parser: Parser, text: Text, knowledge: Knowledge) -> Parser:
    """The encoder's teacher if it helps, else the bundled ensemble.

    A parser that has learned anything else is its own teacher.
    """
    if informed := knowledge.informant and knowledge.informant.teacher_for(text):
        return replace(informed, rules=parser.rules)
    is_needed = len(text) >= LEAST_TO_ADAPT or len(knowledge.trees)
    if parser.is_bundled and parser.table and is_needed:
        ensemble = Parser.load(TEACHER)
        networks = [*ensemble.networks, *parser.networks]  # The student met other episodes.
        return replace(ensemble, networks=networks, table=parser.table, rules=parser.rules)
    return parser


def _told(parser: Parser, text: Text, knowledge: Knowledge, confidence: bool) -> Parser:
    """Bound by the rules, and tuned on the corrected trees."""
    parser, trees = _bound(parser, knowledge), knowledge.trees
    if not len(trees):
        return parser
    learn = partial(corrected, parser, text=text)
    return calibrating.on_trees(learn(trees), trees, learn) if confidence else learn(trees)


def _bound(parser: Parser, knowledge: Knowledge) -> Parser:
    return replace(parser, rules=[*parser.rules, *knowledge.rules])


def _apprenticed(
    parser: Parser,
    teacher: Parser,
    text: Text,
    knowledge: Knowledge,
    confidence: bool,
    predicted: Text | None = None,
) -> Parser:
    """Under noise, learn the trees that the teacher finds without it, and the corrected ones."""
    parser, trees = _bound(parser, knowledge), knowledge.trees
    sentences = _sample(text, trees)
    if text.lengths[sentences].sum() < LEAST_TO_ADAPT and not len(trees):
        return parser
    parser = replace(parser, networks=parser.networks[:1])
    parse = teacher.parse(text.take(sentences))
    taught = binding.teachable(teacher.rules, parse.trees, parse.ruled)
    parser = parser.copy([*teacher.labels, *taught.deprels.values], _piece_rows(parser))
    lessons = [parser.lesson(taught)]
    if predicted:
        retagged = replace(predicted.take(sentences), heads=taught.heads, deprels=taught.deprels)
        lessons.append(parser.lesson(retagged))
    if len(trees):  # They make up a fifth of the lesson, or more.
        repeats = sum(len(lesson.heads) for lesson in lessons) // 4 // len(trees)
        lessons += [parser.lesson(teacher.parse(trees).trees)] * max(repeats, 2)
    lesson = _discreet(Lesson.join(lessons), [text, _unseen(trees, text)])
    has_features = any("=" in feats for feats in text.feats.values)
    knows_more = has_features or teacher.encode or teacher.rules or len(trees) or predicted
    _train(parser, lesson, FULL if knows_more else LIGHT)
    if confidence:
        return calibrating.like_teacher(parser, teacher, _unseen(text, trees))
    return parser


def _sample(text: Text, trees: Text) -> Array:
    """Sentences for the teacher to parse, evenly spaced. Nobody has corrected them."""
    is_wanted = text.lengths <= LONGEST_TO_ADAPT
    if len(trees):
        is_wanted &= ~np.isin(text.fingerprints(), trees.fingerprints())
    wanted = np.flatnonzero(is_wanted)
    count = min(len(wanted), text.sentence_count * MOST_TO_ADAPT // max(len(text), 1) + 1)
    return wanted[np.arange(count) * len(wanted) // max(count, 1)]


def _discreet(lesson: Lesson, corpus: Sequence[Text]) -> Lesson:
    """Without the pieces that the corpus has only once, so that no weight stands for a name."""
    whole = Text.join(corpus)
    uses = np.bincount(whole.forms.ids, minlength=len(whole.forms.values))
    hashes, ids = np.unique(whole.spellings.pieces, return_inverse=True)
    counts = np.bincount(ids.ravel(), uses.repeat(whole.spellings.pieces.shape[1]))
    pieces = lesson.batch.pieces
    pieces = np.where(np.isin(pieces, hashes[counts >= LEAST_USES]), pieces, DROPPED)
    return lesson._replace(batch=lesson.batch._replace(pieces=pieces))


def _piece_rows(parser: Parser) -> int:
    return PIECE_ROWS if parser.design.embed == "sum" else 0


def _unseen(text: Text, seen: Text) -> Text:
    return text.without(set(seen.fingerprints())) if len(text) and len(seen) else text


def _is_known(trees: Text) -> Array:
    return (trees.heads != UNKNOWN) | trees.deprels.map("_".__ne__, bool)


def _train(parser: Parser, lesson: Lesson, course: Course) -> None:
    size, (epochs, schedule, least_batches) = len(lesson.heads), course
    words = min(epochs * size, max(schedule.words, 2 * size))
    batch_words = min(schedule.batch_words, size // least_batches + 50)
    schedule = replace(schedule, words=words, batch_words=batch_words)
    training.learn(parser.networks, repeat(lesson), schedule)
