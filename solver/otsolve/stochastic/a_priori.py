"""A priori rankings, as least distances between values.

In Stochastic OT the distance is OTSoft's, 10 standard deviations, which the noise reverses once in
10¹² evaluations. In Noisy HG the higher constraint is the heavier by one standard deviation.
"""

from graphlib import TopologicalSorter

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.constraints import Constraints
from otsolve.model.stochastic import StochasticGrammar
from otsolve.runtime.errors import InputError

_GAPS = {"ot": 10.0, "hg": 1.0}


class Gaps:
    """The distances that values, in standard deviations, must keep.

    Attributes:
        rows: For each domination, 1 at the higher constraint and −1 at the lower.
        least: The least that a row times the values may be.
    """

    def __init__(self, constraints: Constraints, kind: StochasticGrammar) -> None:
        self._constraints, self._kind, self.least = constraints, kind, _GAPS[kind.model]
        self._below: dict[int, list[int]] = {}
        self.rows = np.zeros((len(constraints.a_priori), len(constraints)))
        for row, given in zip(self.rows, constraints.a_priori, strict=True):
            higher, lower = constraints.index(given.higher), constraints.index(given.lower)
            row[[higher, lower]] = 1, -1
            self._below.setdefault(higher, []).append(lower)

    def raised(self, values: Floats, share: float = 1.0) -> Floats:
        """The values, with each raised until it is this share of the distance above the lower."""
        values = values.copy()
        for column in TopologicalSorter(self._below).static_order():
            for lower in self._below.get(column, ()):
                values[column] = max(values[column], values[lower] + share * self.least)
        return values

    def check(self, values: Floats) -> None:
        """Refuse values that are too close, by more than rounding them for print explains."""
        for row in np.flatnonzero(self.rows @ values < 0.99 * self.least):
            given, sigma = self._constraints.a_priori[row], self._kind.sigma
            raise InputError(
                f'{given} is given a priori, so "{given.higher}" must be at least '
                f'{self.least * sigma:g} above "{given.lower}", not '
                f"{self.rows[row] @ values * sigma:g} (change a value, or drop the ranking)",
                "a_priori",
            )
