"""Recognising the sentences whose trees a pipeline learned, without giving away their words.

A hash of a whole sentence would let anybody who knows the rest of it try names or numbers until
one fits. So each word adds only eight bits to the mark: one word in 256 fits as well as the real.
"""

import zlib
from hashlib import blake2b
from pathlib import Path

import numpy as np

from ..text.arrays import Array
from ..text.text import Text
from . import loading


def marks(text: Text) -> list[str]:
    """One for each sentence."""
    blurred = text.words.map(lambda word: zlib.crc32(word.encode()) % 256).astype("u1").tobytes()
    return [blake2b(blurred[start:end], digest_size=8).hexdigest() for start, end in text.bounds]


def was_taught(model: str | Path | None, text: Text) -> Array:
    """For each sentence, whether the pipeline learned from a corrected tree of it."""
    facts = loading.facts_of(model) if model else {}
    found = np.isin(marks(text), facts.get("taught", []))
    if facts.get("trees"):  # Format 1 hashed whole sentences.
        found |= np.isin(text.fingerprints(), facts["trees"])
    return found
