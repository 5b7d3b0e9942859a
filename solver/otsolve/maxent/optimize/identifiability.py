"""Constraints that the data cannot tell apart.

Probabilities depend only on differences in violations within a tableau. A change of weights in the
null space of those differences therefore changes nothing. The projector onto that null space is
block diagonal, and its blocks are the smallest groups of constraints that trade off together.
"""

import numpy as np

from otsolve.maxent.optimize.protocol import Likelihood
from otsolve.model.arrays import Floats, Ints

FLAT = 1e-11
"""An eigenvalue that is only rounding error."""


def confounded(
    likelihood: Likelihood, columns: Ints, information: Floats
) -> list[tuple[Ints, int]]:
    """Each group among ``columns``, with the number of directions in which it is free."""
    scale = likelihood.observations * likelihood.scales.max() ** 2
    if (np.abs(np.linalg.eigvalsh(information[columns][:, columns])) > 1e-9 * scale).all():
        return []  # the loss curves in every direction, which saves a pass over the data
    _, sizes, axes = principal_axes(likelihood.gram(information)[columns][:, columns])
    null = axes[:, np.abs(sizes) < FLAT]
    projector = null @ null.T
    linked = np.abs(projector) > 1e-9
    groups = []
    waiting = linked.diagonal().copy()
    while waiting.any():
        group = linked[waiting.argmax()]
        while ((grown := linked[group].any(axis=0) | group) != group).any():
            group = grown
        groups.append((columns[group], round(projector.diagonal()[group].sum())))
        waiting &= ~group
    return groups


def principal_axes(gram: Floats) -> tuple[Floats, Floats, Floats]:
    """What scales a matrix to a unit diagonal, and its eigenvalues and eigenvectors then."""
    lengths = np.sqrt(np.abs(gram.diagonal()))
    lengths[lengths == 0] = 1
    return lengths, *np.linalg.eigh(gram / np.outer(lengths, lengths))
