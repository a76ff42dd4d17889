"""An endless supply of languages to train on, each met as a user's language would be."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..parser.lesson import Lesson
from ..parser.parser import Parser
from ..sources.names import family_of
from ..text.text import Text
from . import madeup, noise
from .consensus import Consensus

EPISODES = 40  # Shuffled together.
SHORT = (20, 2000)  # Words.
Change = Callable[[Text, Generator], Text]


@dataclass(frozen=True)
class Curriculum:
    """`configs/base.cfg` explains each field."""

    episode_words: int
    family_balance: float
    consensus: float
    made_up: float
    coarse_tags: float
    disputed_tags: float
    wrong_tags: float
    features: float
    short_text: float
    no_table: float
    guessed_tags: float = 0.0
    no_encoder: float = 0.0

    def lessons(self, parser: Parser, sources: Mapping[str, Text], seed: int) -> Iterator[Lesson]:
        random, treebanks = np.random.default_rng(seed), list(sources.values())
        sizes = Counter(map(family_of, sources))
        shares = np.cumsum(
            [float(sizes[family_of(name)]) ** -self.family_balance for name in sources]
        )
        consensus = Consensus(((t, parser.label_ids(t)) for t in treebanks), len(parser.labels))
        guess = noise.rough_tagger(treebanks) if parser.design.encoded else noise.misguess
        while True:
            evenly, lessons = (random.random() + np.arange(EPISODES)) / EPISODES * shares[-1], []
            for source in shares.searchsorted(evenly):
                for fitted, trees in self._episode(parser, treebanks[source], guess, random):
                    lesson = fitted.lesson(trees)
                    weights = consensus.of(trees, lesson.labels) ** self.consensus
                    lessons.append(lesson._replace(label_weights=weights))
            yield Lesson.join(lessons)

    def _episode(
        self, parser: Parser, treebank: Text, guess: Change, random: Generator
    ) -> list[tuple[Parser, Text]]:
        """Trees to learn, each with the parser fitted as a user would have fitted it."""
        draw = random.random()
        is_long = draw >= self.no_table + self.short_text
        size = self.episode_words * (random.choice([1, 1, 2, 3]) if is_long else 1)
        trees = self._vary(_run(treebank, size, random), guess, random)
        if is_long:
            return [(parser.fit([trees]), _run(trees, self.episode_words, random))]
        if draw < self.no_table:
            return [(parser, trees)]
        pieces = trees.pieces(int(np.exp(random.uniform(*np.log(SHORT)))))
        return [(parser.fit([piece]), piece) for piece in pieces]

    def _vary(self, trees: Text, guess: Change, random: Generator) -> Text:
        if random.random() >= self.features:
            trees = trees.without_feats()
        elif random.random() < 0.5:
            trees = noise.thin_features(trees, random)
        if random.random() < self.made_up:
            trees = madeup.drop_function_words(madeup.reorder(trees, random), random)
        if random.random() < self.guessed_tags:
            return guess(trees, random)
        for change, chance in (
            (noise.coarsen, self.coarse_tags),
            (noise.dispute, self.disputed_tags),
            (noise.mistag, self.wrong_tags),
            (noise.silence_encoder, self.no_encoder),
        ):
            if random.random() < chance:
                trees = change(trees, random)
        return trees


def _run(text: Text, size: int, random: Generator) -> Text:
    """About `size` words from a random place, in their order."""
    count = text.sentence_count
    if size >= len(text):
        return text
    return text.take((random.integers(count) + np.arange(size * count // len(text) + 1)) % count)
