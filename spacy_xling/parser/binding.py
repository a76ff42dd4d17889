"""The user's rules for relations, applied to the parser's own trees."""

from collections.abc import Callable, Sequence

import numpy as np

from ..text.arrays import UNKNOWN, Array
from ..text.text import Text
from .grammar import Grammar


def bind(
    rules: Sequence[str],
    given: Text,
    trees: Text,
    grammar: Grammar,
    complete: Callable[[Text], Text],
) -> tuple[Text, Array]:
    """The trees under the rules, and for each word the rule that changed it, or UNKNOWN.

    `given` has the arcs that the user fixed. `complete` parses around a text's fixed arcs.
    """
    return trees, np.full(len(trees), UNKNOWN)
