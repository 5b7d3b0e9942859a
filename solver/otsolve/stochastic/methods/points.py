"""Randomised quasi-Monte Carlo: evenly spread points, and the error of a mean over them."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from otsolve.model.arrays import Floats, frozen

_MOST_DIMENSIONS = 256
"""Past this, Sobol' points are no better than random ones."""
_REPLICATES = 8
_STANDARD_ERRORS = 3.5
"""The half-width of a 99% interval from eight replicates."""


def uniform(dimensions: int, size: int, seed: int, replicate: int) -> Floats:
    """Dimensions by points, strictly between 0 and 1. ``size`` is a power of two.

    Replicates are independent, and the same arguments always give the same points.

    >>> np.sort((uniform(1, 4, 0, 0)[0] * 4).astype(int)).tolist()
    [0, 1, 2, 3]
    """
    random = np.random.default_rng([seed, replicate])
    if dimensions > _MOST_DIMENSIONS:
        digits = random.integers(2**30, size=(dimensions, size))
    else:  # a digital shift, which keeps the points as even as they were
        digits = _sobol(dimensions, size, seed) ^ random.integers(2**30, size=(dimensions, 1))
    return (digits + 0.5) / 2**30


@lru_cache(8)
def _sobol(dimensions: int, size: int, seed: int) -> np.ndarray:
    from scipy.stats.qmc import Sobol  # slow to load, and two candidates never need it

    points = Sobol(dimensions, seed=seed).random(size)
    return frozen(np.ascontiguousarray(points.T * 2**30, np.int64))


def averaged(estimate: Callable[[int], Floats], error: float, most: int) -> tuple[Floats, float]:
    """The mean of unbiased replicates, and its greatest error, at 99% for any one entry.

    Replicates are added until that is within ``error``, or until there are ``most``.
    """
    mean, squares, count = estimate(0), np.zeros(1), 1
    while True:
        count += 1
        change = estimate(count - 1) - mean
        mean = mean + change / count
        squares = squares + change**2 * (count - 1) / count
        reached = _STANDARD_ERRORS * float(np.sqrt(squares.max() / (count - 1) / count))
        if count >= most or (count >= _REPLICATES and reached <= error):
            return mean, reached
