"""Telling that two files are in different languages, without knowing either language.

One parser is fitted to the whole corpus, so a second language harms both. Files of one language
share their commonest words. Failing that, as between a word list and a story, they share spellings.
"""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..errors import XlingError
from ..text.column import normalise
from .chunks import Chunk
from .fields import Field

SAMPLE = 3_000  # Words of each file, and of those before it.
COMMONEST = 40
FEWEST_WORDS = 20  # To tell scripts apart.
FEWEST_IN_LARGER = 400  # To tell languages in one script apart.
FEWEST_EXPECTED = 18  # Common words that should be shared, for their absence to mean anything.
# Of what one language would share. Below both, the files are refused.
SHARED_WORDS, SHARED_SPELLING = 0.33, 0.62
SHARED_SCRIPT = 0.1  # Of the letters.


@dataclass(frozen=True)
class Sample:
    words: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, chunk: Chunk) -> "Sample":
        """Without names and foreign words, which may come from anywhere."""
        block = chunk.read()
        is_own = block[Field.UPOS].map(lambda tag: tag not in ("PROPN", "X"), bool)
        forms = block[Field.FORM][np.flatnonzero(is_own)[:SAMPLE]].rename(normalise).tolist()
        return cls(Counter(form for form in forms if any(map(str.isalpha, form))))

    def __len__(self) -> int:
        return self.words.total()

    @cached_property
    def trigrams(self) -> Counter[str]:
        """Of letters, so Korean's syllables are taken apart."""
        text = unicodedata.normalize("NFD", f" {'  '.join(self.words.elements())} ")
        return Counter(gram for at in range(len(text)) if "  " not in (gram := text[at : at + 3]))

    @cached_property
    def scripts(self) -> dict[str, float]:
        """The share of the letters that each has."""
        letters = Counter(filter(str.isalpha, "".join(self.words)))
        shares: dict[str, float] = defaultdict(float)
        for letter, count in letters.items():
            shares[unicodedata.name(letter, "?").split()[0]] += count / letters.total()
        return shares


def alike(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Pass the chunks on, and stop at a file that is plainly not in the earlier ones' language."""
    earlier, names, origin = Sample(), list[str](), None
    for chunk in chunks:
        if chunk.origin != origin:
            origin, sample = chunk.origin, Sample.of(chunk)
            if differ(earlier, sample):
                others = ", ".join(names[:3]) + " and others" * (len(names) > 3)
                raise XlingError(
                    f"{origin} is plainly in another language, or script, than {others}. A parser "
                    "fits itself to one language, so give each language a command of its own."
                )
            if len(earlier) < SAMPLE and len(sample):
                earlier = Sample(earlier.words + sample.words)
                names.append(origin)
        yield chunk


def differ(one: Sample, other: Sample) -> bool:
    smaller, larger = sorted((one, other), key=len)
    if len(smaller) < FEWEST_WORDS:
        return False
    in_common = (min(share, other.scripts.get(name, 0)) for name, share in one.scripts.items())
    if sum(in_common) < SHARED_SCRIPT:
        return True
    if len(larger) < FEWEST_IN_LARGER:
        return False
    evidence = [_common_words(one, other), _common_words(other, one)]
    shares = [found / expected for found, expected in evidence if expected >= FEWEST_EXPECTED]
    # In short texts, more of the commonest words belong to the topic.
    if not shares or max(shares) >= SHARED_WORDS * math.sqrt(min(len(larger) / SAMPLE, 1)):
        return False
    return _shared_spelling(smaller, larger) < SHARED_SPELLING


def _common_words(one: Sample, other: Sample) -> tuple[int, float]:
    """How many of one's commonest words the other has, and would have in the same language."""
    repeated = Counter(
        {word: count for word, count in one.words.items() if min(len(word), count) > 1}
    )
    common, scale = repeated.most_common(COMMONEST), len(other) / len(one)
    # A word's first use is left out, since a word is among the commonest partly by luck.
    expected = sum(1 - math.exp(-(count - 1) * scale) for _, count in common)
    return sum(word in other.words for word, _ in common), expected


def _shared_spelling(smaller: Sample, larger: Sample) -> float:
    """The share of the smaller's trigrams that the larger has, against that of its own."""
    found = sum(count for gram, count in smaller.trigrams.items() if gram in larger.trigrams)
    repeated = sum(count for count in larger.trigrams.values() if count > 1)
    return found / smaller.trigrams.total() / (repeated / larger.trigrams.total())
