"""Violations as the field writes them: asterisks while they can be counted, and else numbers."""

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.tableaux import Tableaux

_MOST_ASTERISKS = 6


def violations_of(tableaux: Tableaux, tableau: int) -> Floats:
    """One tableau's violations, with no need for the whole of a sparse table to be dense."""
    span = tableaux.spans[tableau]
    violations = tableaux.violations[span.start : span.stop]
    return violations if isinstance(violations, np.ndarray) else violations.toarray()


def countable(violations: Floats) -> list[bool]:
    """Whether each column can be written in asterisks."""
    fits = (violations >= 0) & (violations <= _MOST_ASTERISKS) & (violations % 1 == 0)
    return list(map(bool, fits.all(axis=0)))


def marks(count: float, asterisks: bool) -> str:
    """A cell of a tableau.

    >>> marks(2, True), marks(0.25, False), marks(0, False)
    ('**', '0.25', '')
    """
    return "*" * int(count) if asterisks or not count else f"{count:.12g}"


def fatal_marks(count: float, best: float, asterisks: bool) -> str:
    """The cell that puts a candidate out, with ! after the first mark that the winner lacks.

    >>> fatal_marks(3, 1, True), fatal_marks(0, -1, False)
    ('**!*', '0!')
    """
    if asterisks:
        return marks(best + 1, True) + "!" + marks(count - best - 1, True)
    return f"{count:.12g}!"
