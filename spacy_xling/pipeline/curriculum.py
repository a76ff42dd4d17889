"""An endless supply of languages to train on, each met as a user's language would be."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ..corpus.text import Text
from ..parser.batch import Lesson
from ..sources import madeup, noise
from ..sources.names import family_of
from .parser import Parser

EPISODES = 40  # Shuffled together.
SHORT = (60, 2000)  # Words.


@dataclass(frozen=True)
class Curriculum:
    """`configs/base.cfg` explains each field."""

    episode_words: int
    family_balance: float
    made_up: float
    coarse_tags: float
    disputed_tags: float
    wrong_tags: float
    features: float
    short_text: float
    no_table: float

    def lessons(self, parser: Parser, sources: Mapping[str, Text], seed: int) -> Iterator[Lesson]:
        random, treebanks = np.random.default_rng(seed), list(sources.values())
        sizes = Counter(map(family_of, sources))
        shares = np.cumsum(
            [float(sizes[family_of(name)]) ** -self.family_balance for name in sources]
        )
        while True:
            evenly = (random.random() + np.arange(EPISODES)) / EPISODES * shares[-1]
            episodes = (
                self._episode(parser, treebanks[i], random) for i in shares.searchsorted(evenly)
            )
            yield Lesson.join([lesson for episode in episodes for lesson in episode])

    def _episode(self, parser: Parser, treebank: Text, random: Generator) -> list[Lesson]:
        draw = random.random()
        if draw < self.no_table:
            # Without vectors to tell it the word order, the parser should expect a real one.
            trees = _run(treebank, self.episode_words, random)
            return [parser.lesson(replace(self, made_up=0)._vary(trees, random))]
        if draw < self.no_table + self.short_text:
            trees = self._vary(_run(treebank, self.episode_words, random), random)
            size = int(np.exp(random.uniform(*np.log(SHORT))))
            return [parser.fit([piece]).lesson(piece) for piece in trees.pieces(size)]
        size = self.episode_words * random.choice([1, 1, 2, 3])
        trees = self._vary(_run(treebank, size, random), random)
        return [parser.fit([trees]).lesson(_run(trees, self.episode_words, random))]

    def _vary(self, trees: Text, random: Generator) -> Text:
        if random.random() >= self.features:
            trees = trees.without_feats()
        elif random.random() < 0.5:
            trees = noise.thin_features(trees, random)
        if random.random() < self.made_up:
            trees = madeup.drop_function_words(madeup.reorder(trees, random), random)
        for change, chance in (
            (noise.coarsen, self.coarse_tags),
            (noise.dispute, self.disputed_tags),
            (noise.mistag, self.wrong_tags),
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
