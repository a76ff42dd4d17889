"""Likeness by POS n-grams: Jensen-Shannon divergence over 2- to 5-grams."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import storage
from ..storage import DATA
from ..text.arrays import Array
from ..text.text import Text
from ..text.ud import UPOS

BUNDLED = DATA / "sources.bin"
LONGEST = 5
BASE = len(UPOS) + 1  # An n-gram's code has a digit from 1 to 17 for each tag.


class Profile(NamedTuple):
    codes: Array  # Ascending.
    counts: Array

    @classmethod
    def of(cls, texts: Iterable[Text]) -> "Profile":
        counts = np.zeros(BASE**LONGEST, int)
        for text in texts:
            room = np.repeat(text.starts[1:], text.lengths) - np.arange(len(text))
            codes = text.tags + 1
            for length in range(2, LONGEST + 1):
                codes = codes * BASE + np.roll(text.tags, 1 - length) + 1
                np.add.at(counts, codes[room >= length], 1)
        return cls(np.flatnonzero(counts), counts[counts > 0])


def divergence(one: Profile, other: Profile) -> float:
    """In bits: 0 for the same distribution, 1 for two with no n-gram in common."""
    _, here, there = np.intersect1d(one.codes, other.codes, True, return_indices=True)
    p, q = one.counts[here] / one.counts.sum(), other.counts[there] / other.counts.sum()
    return max(0.0, float(1 + (p @ np.log2(p / (p + q)) + q @ np.log2(q / (p + q))) / 2))


def rank(target: Profile, sources: Mapping[str, Profile]) -> list[tuple[str, float]]:
    """Nearest first."""
    divergences = [(name, divergence(target, source)) for name, source in sources.items()]
    return sorted(divergences, key=lambda pair: pair[1])


def save(profiles: Mapping[str, Profile], path: Path) -> None:
    packed = {
        name: zlib.compress(np.r_[np.diff(codes, prepend=0), counts].astype("<u4").tobytes(), 9)
        for name, (codes, counts) in profiles.items()
    }
    storage.write_bytes(path, storage.pack("n-gram profile", {"packed": packed}))


def load(path: Path = BUNDLED) -> dict[str, Profile]:
    def profile(data: bytes) -> Profile:
        steps, counts = np.frombuffer(zlib.decompress(data), "<u4").reshape(2, -1).astype(int)
        return Profile(steps.cumsum(), counts)

    def build(packed: dict[str, bytes]) -> dict[str, Profile]:
        return {name: profile(data) for name, data in packed.items()}

    return storage.unpack("n-gram profile", path.read_bytes(), path, build)
