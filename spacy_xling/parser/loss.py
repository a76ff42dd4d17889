"""Cross-entropy of the oracle's choices."""

import numpy as np

from ..compiled import kernel, step
from ..text.arrays import UNKNOWN, Array
from .oracle import Trace
from .transitions import MOVES, RIGHT, SHIFT


@kernel
def cross_entropy(scores: Array, trace: Trace, joint: bool) -> tuple[float, Array]:
    """The summed loss and its gradient.

    With `joint`, one softmax covers SHIFT and every labelled arc, as in the paper. Without, one
    covers the three moves and one the chosen arc's labels, so decoding scores few labels.
    """
    gradient, loss = np.zeros_like(scores), 0.0
    count = (scores.shape[1] - MOVES) // 2
    for state in range(len(scores)):
        row, d_row = scores[state].copy(), gradient[state]
        move, label = trace.moves[state], trace.labels[state]
        first = MOVES + (count if move == RIGHT else 0)
        if not trace.can_shift[state]:
            row[SHIFT] = -np.inf
        if not joint:
            loss += _softmax_loss(row, 0, MOVES, move, d_row)
            if label != UNKNOWN:
                loss += _softmax_loss(row, first, first + count, first + label, d_row)
        elif move == SHIFT or label != UNKNOWN:
            row[SHIFT + 1 : MOVES] = -np.inf
            loss += _softmax_loss(row, 0, len(row), first + label if move else SHIFT, d_row)
    return loss, gradient


@step
def _softmax_loss(row: Array, first: int, last: int, truth: int, d_row: Array) -> float:
    top, total = row[truth], np.float32(0)
    for index in range(first, last):
        top = max(top, row[index])
    for index in range(first, last):
        # The floor keeps gradients out of the denormal range, where products crawl.
        d_row[index] = np.exp(max(row[index] - top, np.float32(-30)))
        total += d_row[index]
    for index in range(first, last):
        d_row[index] /= total
    d_row[truth] -= 1
    return np.log(total) + top - row[truth]
