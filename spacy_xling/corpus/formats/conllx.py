"""The CoNLL-X and CoNLL-2007 format."""

import re
from collections.abc import Iterator

from ..fields import Field
from ..input_file import InputFile
from ..tagset import UNIVERSAL
from ..words import Sentence, Word
from .conllu import has_ud_comments, numbered_rows, usual_width


def fit(file: InputFile) -> bool:
    rows = numbered_rows(file)
    width = usual_width(rows)
    rows = [cells for cells in rows if len(cells) == width]
    if width not in (8, 10) or has_ud_comments(file):
        return False
    if width == 8:
        return all(re.fullmatch(r"\d+|_", cells[Field.HEAD]) for cells in rows)
    if any(not cells[Field.ID].isdecimal() or "=" in cells[Field.MISC] for cells in rows):
        return False
    if suffix := re.search(r"\.conll([ux])(\.gz)?$", file.origin):
        return suffix[1] == "x"
    own_tags = sum(cells[Field.UPOS].upper() not in (*UNIVERSAL, "_") for cells in rows)
    has_projective_heads = any(cells[Field.DEPS].isdecimal() for cells in rows)
    return 2 * own_tags > len(rows) or has_projective_heads


def read(file: InputFile) -> Iterator[Sentence]:
    file.say("CoNLL-X")
    words: list[Word] = []
    for number, line in file.lines():
        cells = [cell.strip(" ") or "_" for cell in line.rstrip(" \t").split("\t")]
        if not line.strip(" \t"):
            if words:
                yield Sentence(words)
            words = []
        elif len(cells) in (8, 10) and cells[0] == str(len(words) + 1):
            words.append(_word(file, number, cells))
        elif line[0] != "#":
            problem = f"expected word {len(words) + 1} in 8 or 10 columns, split by tabs."
            raise file.error(number, problem)
    if words:
        yield Sentence(words)


def _word(file: InputFile, number: int, cells: list[str]) -> Word:
    """What has no CoNLL-U column moves to MISC."""
    _, form, lemma, coarse, fine, feats, head, deprel, *projective = cells
    misc = {name: cell for name, cell in zip(("PHead", "PDeprel"), projective) if cell != "_"}
    # Petrov's maps name the fine tags of some treebanks and the coarse tags of others.
    tag = fine if file.tag_map.mapped(fine) else coarse
    if coarse not in (tag, "_"):
        misc["OriginalTag"] = coarse
    return Word(number, form, tag, lemma, fine, feats, head, deprel, misc=misc)
