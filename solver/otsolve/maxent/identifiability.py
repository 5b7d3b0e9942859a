"""Constraints that the data cannot tell apart.

Probabilities depend only on differences in violations within a tableau. A change of weights in the
null space of those differences therefore changes nothing. The projector onto that null space is
block diagonal, and its blocks are the smallest groups of constraints that trade off together.
"""

import numpy as np

from otsolve.maxent.likelihood import Likelihood
from otsolve.model.arrays import Floats, Ints

_BLOCK = 20_000


def confounded(
    likelihood: Likelihood, columns: Ints, information: Floats
) -> list[tuple[Ints, int]]:
    """Each group among ``columns``, with the number of directions in which it is free."""
    scale = likelihood.observations * likelihood.scales.max() ** 2
    if (np.abs(np.linalg.eigvalsh(information[columns][:, columns])) > 1e-9 * scale).all():
        return []  # the loss curves in every direction, which saves a pass over the data
    gram = _gram(likelihood)[columns][:, columns]
    lengths = np.sqrt(gram.diagonal())
    lengths[lengths == 0] = 1
    sizes, axes = np.linalg.eigh(gram / np.outer(lengths, lengths))
    null = axes[:, sizes < 1e-11]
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


def _gram(likelihood: Likelihood) -> Floats:
    """DᵀD, where D is each candidate's violations less those of the first in its tableau."""
    violations, tableaux = likelihood.violations, likelihood.tableaux
    firsts = tableaux.starts.repeat(tableaux.sizes)
    gram = np.zeros((violations.shape[1],) * 2)
    for start in range(0, len(firsts), _BLOCK):
        rows = slice(start, start + _BLOCK)
        differences = violations[rows] - violations[firsts[rows]]
        gram = gram + differences.T @ differences
    return gram
