"""A pretrained encoder at work on one corpus: whether it helps, its teacher, and its tags."""

import logging
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..errors import XlingError
from ..parser.parser import Parser
from ..storage import DATA
from ..text.arrays import UNKNOWN, Array
from ..text.text import Text
from ..text.ud import TAG
from ..vectors import encoder, projection
from ..vectors.encoder import Encoder
from ..vectors.table import Credit
from .interpreter import FILE_NAME, Interpreter

log = logging.getLogger(__name__)

SAMPLE = 4000  # Words that show what language this is.
REMEMBERED = 250_000  # Words whose rows are kept, so that a corpus's opening is encoded once.
VOTES = 8
LEAST_GAIN = 0.04  # In the share of sampled trees that agree on an arc.
LEAST_CERTAINTY = 0.55  # The tagger's mean chance for its best tag.


class Informant:
    def __init__(self, interpreter: Interpreter, encoder: Encoder) -> None:
        self.model, self.was_used = interpreter.model, False
        self._interpreter, self._encoder = interpreter, encoder
        self._centre: Array | None = None
        self._knows_tags = False
        self._teacher: Parser | None = None
        self._rows: OrderedDict[tuple[str, ...], Array] = OrderedDict()
        self._remembered = 0

    @classmethod
    def load(cls, teacher: Path | None, encoder_path: Path | None) -> "Informant":
        interpreter = Interpreter.load((teacher or DATA) / FILE_NAME)
        folder = encoder.locate(interpreter.model, encoder_path)
        loaded = Encoder.load(folder, interpreter.layer)
        if loaded.digest != interpreter.digest:
            raise XlingError(
                f"{folder} does not hold the weights of {interpreter.model} that the teacher was "
                "trained on. Name a copy of those with --encoder-path, or train a teacher for "
                "this encoder and name it with --teacher."
            )
        return cls(interpreter, loaded)

    @property
    def credits(self) -> list[Credit]:
        return list(self._interpreter.teacher.credits)

    def teacher_for(self, text: Text) -> Parser | None:
        """The teacher that reads the encoder, unless that is no help. The first text decides."""
        if self._teacher is None and len(text):
            teacher = self._interpreter.teacher.fit([text])
            self.was_used = self._knows_tags or self._helps(teacher, text)
            self._teacher = replace(teacher, encode=self.encode)
        return self._teacher if self.was_used else None

    def _helps(self, teacher: Parser, text: Text) -> bool:
        gain = agreement_gain(teacher, self._sample(text))
        verdict = (
            "helps here, so it is used" if gain > LEAST_GAIN else "is no help, so it is not used"
        )
        log.info(
            "%s %s: sampled trees agree by %+.1f points with it", self.model, verdict, 100 * gain
        )
        return gain > LEAST_GAIN

    def tag(self, text: Text) -> Text:
        """Guess each missing tag. The first text decides whether the encoder knows the language."""
        tagger, is_missing = self._interpreter.tagger, text.tags == UNKNOWN
        if not is_missing.any():
            return text
        if not self._knows_tags:
            found = certainty(tagger.chances(self._sample(text)))
            if found < LEAST_CERTAINTY:
                raise XlingError(
                    f"{self.model} does not know this language well enough to tag it (it is "
                    f"{found:.0%} sure, and needs {LEAST_CERTAINTY:.0%}). Tagged text is needed: "
                    "tag a few hundred words, and the rest can be guessed from those."
                )
            log.info(
                "%s knows this language, and is %.0f%% sure of its tags", self.model, 100 * found
            )
            self._knows_tags = self.was_used = True
        guesses = tagger.tags(replace(text, encoded=self.encode(text)))
        tags = np.where(is_missing, guesses, text.tags)
        return replace(text, tags=tags, is_guessed=text.is_guessed | is_missing)

    def encode(self, text: Text) -> Array:
        forms = text.forms.tolist()
        sentences = [tuple(forms[start:end]) for start, end in text.bounds]
        places = {sentence: place for place, sentence in enumerate(sentences)}
        new = [sentence for sentence in places if sentence not in self._rows]
        if new:
            self._remember(new, text.take([places[sentence] for sentence in new]))
        found = [self._rows[sentence] for sentence in sentences]
        while self._remembered > REMEMBERED:
            self._remembered -= len(self._rows.popitem(last=False)[0])
        return np.concatenate(found) if found else text.encoded

    def _remember(self, sentences: list[tuple[str, ...]], text: Text) -> None:
        waiting = iter(sentences)
        with tqdm(desc="Encoding", total=len(text), unit=" words", delay=2, mininterval=2) as bar:
            for part in text.pieces(10 * SAMPLE):
                rows = self._encoder(part, bar)
                if self._centre is None:
                    self._centre = projection.middle(rows)
                rows = projection.project(rows, self._centre, self._interpreter.projection)
                for start, end in part.bounds:
                    self._rows[next(waiting)] = rows[start:end]
        self._remembered += len(text)

    def _sample(self, text: Text) -> Text:
        sample = text.spread(text.sentence_count * SAMPLE // len(text) + 1)
        return replace(sample, encoded=self.encode(sample))


def agreement_gain(teacher: Parser, text: Text) -> float:
    """How many more sampled trees share each arc when the encoder speaks than when it is silent."""
    teacher, text = replace(teacher, networks=teacher.networks[:2]), text.without_trees()
    silenced = replace(text, encoded=np.zeros_like(text.encoded))
    votes = [teacher.search(version, VOTES)[1].arc_votes for version in (text, silenced)]
    is_word = text.tags != TAG["PUNCT"]
    return float((votes[0] - votes[1])[is_word].sum() / max(is_word.sum(), 1))


def certainty(chances: Array) -> float:
    """Marks are easy in any language, so they do not count."""
    is_word = chances.argmax(axis=1) != TAG["PUNCT"]
    return float(chances.max(axis=1)[is_word].sum() / max(is_word.sum(), 1))
