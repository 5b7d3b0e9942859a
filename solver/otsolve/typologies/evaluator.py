"""EVAL, for many rankings at once.

Read as the digits of a number, highest constraint first, a candidate's violations are least in its
tableau exactly when it wins. Those numbers, for all rankings and candidates, are a matrix product.
"""

from collections.abc import Iterator

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints

_EXACT_BITS = 52
"""A float holds whole numbers of this many bits exactly."""


def optimal(violations: np.ndarray, starts: Ints, orders: Ints) -> Bools:
    """Rankings by candidates: whether the candidate wins. ``starts`` says where tableaux begin.

    >>> optimal(np.array([[0, 2], [1, 0]]), np.array([0, 2]), np.array([[0, 1], [1, 0]])).tolist()
    [[True, False], [False, True]]
    """
    surviving = np.ones((len(orders), len(violations)), np.bool_)
    for numbers in _as_numbers(violations.T, orders):
        numbers[~surviving] = np.inf
        surviving = numbers == least_in_tableau(numbers, starts)
        if np.count_nonzero(surviving) == len(orders) * (len(starts) - 1):
            break
    return surviving


def _as_numbers(columns: np.ndarray, orders: Ints) -> Iterator[Floats]:
    """Rankings by candidates: as many digits as a float holds, then the next, from the top down."""
    if not np.issubdtype(columns.dtype, np.integer):  # fractions are no digits
        yield from map(columns.__getitem__, orders.T)
        return
    base = int(columns.max(initial=1)) - int(columns.min(initial=0)) + 1
    digits, places = int(_EXACT_BITS / np.log2(base)), orders.argsort(axis=1)
    floats = columns.astype(np.float64)
    for top in range(0, len(columns), digits):
        exponents = top + digits - 1 - places
        in_reach = (exponents >= 0) & (exponents < digits)
        yield (in_reach * base ** exponents.clip(0, digits - 1)).astype(np.float64) @ floats


def least_in_tableau(values: Floats, starts: Ints) -> Floats:
    """For each candidate, along the last axis, the least value in its tableau."""
    return np.minimum.reduceat(values, starts[:-1], axis=-1).repeat(np.diff(starts), axis=-1)
