"""Cross-validation: what the user's corrected trees say of the parser that learns from them."""

from collections.abc import Iterator

import numpy as np

from ..parser.parser import Parser
from ..text.text import Text
from . import tuning

FOLDS = 5
MOST_TREES = 1000  # Sentences. More would only cost time.


def folds(untaught: Parser, trees: Text, text: Text) -> Iterator[tuple[Parser, Text]]:
    """Parts of the trees, each with the parser as the other parts teach it.

    A sentence that is there twice stays in one part.
    """
    trees = trees.spread(MOST_TREES)
    _, parts = np.unique(trees.fingerprints(), return_inverse=True)
    for part in np.unique(parts % FOLDS):
        held_out, rest = (
            trees.take(np.flatnonzero((parts % FOLDS == part) == is_so)) for is_so in (True, False)
        )
        yield tuning.corrected(untaught, rest, text) if len(rest) else untaught, held_out
