"""An encoder's rows, made small and alike across languages."""

from collections.abc import Iterable

import numpy as np

from ..text.arrays import Array

LOUDNESS = 0.25  # Beside the context vectors.


def fit(corpora: Iterable[Array], components: int) -> Array:
    """A matrix that standardises centred rows, and takes their main directions, half whitened."""
    scatter, count = np.zeros(()), 0
    for rows in corpora:
        centred = rows - middle(rows)
        scatter, count = scatter + centred.T @ centred, count + len(rows)
    deviations = np.sqrt(np.diag(scatter) / count) + 1e-6
    variances, directions = np.linalg.eigh(scatter / count / np.outer(deviations, deviations))
    variances, directions = variances[::-1][:components], directions[:, ::-1][:, :components]
    matrix = LOUDNESS * directions * np.maximum(variances, 1e-3) ** -0.25 / deviations[:, None]
    return matrix.astype("f2").astype("f4")


def middle(rows: Array) -> Array:
    """A corpus's mean row, which mostly says what language it is."""
    return rows.mean(axis=0, dtype="f4")


def project(rows: Array, centre: Array, matrix: Array) -> Array:
    return ((rows - centre) @ matrix).astype("f2")
