"""Standard errors of values, from the curvature of the likelihood.

In Stochastic OT and with exponential weights, only differences between values matter, and the data
say nothing of how far apart two constraints are that never vary in rank. So the constraints fall
into groups whose differences are known, and an error is that of a distance from the group's mean.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from otsolve.model.arrays import Bools, Floats, Ints

_OPEN = 5.0
"""A standard error, in standard deviations of the noise, past which the data say nothing."""
_LINKED = 2.0
"""The same for a difference that puts two values in one group, whose mean it must not blur."""


def standard_errors(
    information: Floats, precision: Floats, free: Bools, relative: bool
) -> tuple[Floats, list[Ints]]:
    """The error of each ``free`` value, NaN where there is none, and any groups, largest first.

    >>> errors, groups = standard_errors(
    ...     np.array([[4.0, -4, 0], [-4, 4, 0], [0, 0, 0]]), np.zeros(3), np.ones(3, bool), True)
    >>> errors.round(3).tolist(), groups
    ([0.25, 0.25, nan], [array([0, 1])])
    """
    columns, errors = np.flatnonzero(free), np.full(len(free), np.nan)
    sizes, axes = np.linalg.eigh((information + np.diag(precision))[columns][:, columns])
    covariance = axes / np.maximum(sizes, 1e-6) @ axes.T
    variances = covariance.diagonal()
    if not relative:
        errors[columns] = np.where(variances < _OPEN**2, np.sqrt(variances), np.nan)
        return errors, []
    known = variances[:, None] + variances - 2 * covariance < _LINKED**2
    count, labels = connected_components(known)
    groups = [np.flatnonzero(labels == label) for label in range(count)]
    groups = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    for group in groups:
        centring = np.eye(len(group)) - 1 / len(group)
        centred = centring @ covariance[group][:, group] @ centring
        errors[columns[group]] = np.sqrt(np.abs(centred.diagonal()))
    return errors, [columns[group] for group in groups]
