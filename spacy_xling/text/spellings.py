"""Words as hashes, which is how tables and networks know them."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..compiled import kernel, step
from .arrays import Array
from .column import normalise

ENDING = 2  # Letters.
END = 1 << 30
# A piece is a mark, then a slice of the word: the word and its stems under a changed first
# letter, its starts, its ends, and its middle.
PIECES = (
    *(("=", skipped, END) for skipped in range(3)),
    *((f"{size}<", 0, size) for size in range(1, 5)),
    *((f"{size}>", -size, END) for size in range(1, 6)),
    ("~", 1, 5),
)


class Spellings(NamedTuple):
    """A row for each form, whatever its case and however its accents are composed."""

    words: Array
    endings: Array
    rhymes: Array  # (forms, 2): codes for the last letter, and for the last two.
    pieces: Array  # (forms, len(PIECES)): CRC-32s.

    @classmethod
    def of(cls, forms: Sequence[str]) -> "Spellings":
        joined = "\0".join([*forms, ""])
        if joined.count("\0") > len(forms):
            return cls.of([form.replace("\0", " ") for form in forms])
        letters = np.frombuffer(normalise(joined).encode("utf-32-le", "surrogatepass"), "<u4")
        return cls(*_spell(letters, len(forms), _PIECE_TABLE, _CRC_TABLE))


@step
def _hash(letters: Array, seed: int) -> int:
    hashed = seed
    for letter in letters:
        hashed = (hashed ^ letter) * 0x2545F4914F6CDD1D
        hashed ^= hashed >> 29
    return hashed


@kernel
def _spell(
    letters: Array, count: int, piece_table: Array, crc_table: Array
) -> tuple[Array, Array, Array, Array]:
    words, endings = np.empty(count, np.int64), np.empty(count, np.int64)
    rhymes, pieces = np.zeros((count, 2), np.int64), np.empty((count, len(piece_table)), np.int64)
    start = 0
    for form in range(count):
        end = start
        while letters[end]:
            end += 1
        word, start = letters[start:end], end + 1
        ending = word[-ENDING:]
        words[form], endings[form] = _hash(word, 1 << 32), _hash(ending, 2 << 32)
        if len(word):
            rhymes[form, 0], rhymes[form, 1] = ending[-1], np.int64(ending[0]) << 21 | ending[-1]
        for piece in range(len(piece_table)):
            crc = piece_table[piece, 0]
            for letter in word[piece_table[piece, 1] : piece_table[piece, 2]]:
                crc = _add_to_crc(crc, 0x27 if letter == 0x2019 else letter, crc_table)  # ’ is '.
            pieces[form, piece] = crc ^ 0xFFFFFFFF
    return words, endings, rhymes, pieces


@step
def _add_to_crc(crc: int, letter: int, table: Array) -> int:
    """Feed the letter's UTF-8 bytes, as zlib.crc32 would."""
    following = (letter > 0x7F) + (letter > 0x7FF) + (letter > 0xFFFF)
    byte = (0, 0xC0, 0xE0, 0xF0)[following] | letter >> 6 * following
    crc = table[(crc ^ byte) & 0xFF] ^ crc >> 8
    for remaining in range(following - 1, -1, -1):
        byte = 0x80 | letter >> 6 * remaining & 0x3F
        crc = table[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc


_CRC_TABLE = np.array([crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)])
_PIECE_TABLE = np.array([(crc32(mark.encode()) ^ 0xFFFFFFFF, *part) for mark, *part in PIECES])
