"""The CoNLL-X and CoNLL-2007 format."""

import re
from collections.abc import Iterable, Iterator

from ...errors import XlingError
from ..chunks import Word
from ..tagset import TagMap

_UD_FEATURE = r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*"
_UD_FEATS = re.compile(rf"_|{_UD_FEATURE}(\|{_UD_FEATURE})*")


def read(lines: Iterable[tuple[int, str]], tags: TagMap, origin: str) -> Iterator[list[Word]]:
    """What has no CoNLL-U column moves to MISC."""
    words: list[Word] = []
    for number, line in lines:
        cells = [cell.strip(" ") or "_" for cell in line.rstrip(" \t").split("\t")]
        if not line.strip(" \t"):
            if words:
                yield words
            words = []
        elif len(cells) in (8, 10) and cells[0] == str(len(words) + 1):
            _, form, lemma, coarse, fine, feats, head, deprel, *projective = cells
            misc = [
                f"{name}={cell}"
                for name, cell in zip(("PHead", "PDeprel"), projective)
                if cell != "_"
            ]
            if not _UD_FEATS.fullmatch(feats):
                misc, feats = [feats, *misc], "_"
            # Petrov's maps name the fine tags of some treebanks and the coarse tags of others.
            tag = tags.mapped(fine) or coarse
            if tag != coarse and coarse not in (fine, "_"):
                misc.append(f"OriginalTag={coarse}")
            rest = (lemma, tag, fine, feats, head, deprel, "_", "|".join(misc) or "_")
            words.append((number, form, "\t".join(rest)))
        elif line[0] != "#":
            problem = f"expected word {len(words) + 1} in 8 or 10 columns, split by tabs."
            raise XlingError.at(origin, number, problem)
    if words:
        yield words
