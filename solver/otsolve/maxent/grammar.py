"""A MaxEnt grammar: at temperature T, a candidate has probability ∝ exp(−w·v / T)."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, isfinite
from typing import overload

import numpy as np

from otsolve.maxent.declared import LatticeDistribution
from otsolve.maxent.optimize.penalty import by_column
from otsolve.maxent.softmax import Groups
from otsolve.model.arrays import Floats
from otsolve.model.constraints import System
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require
from otsolve.selection.declared import DeclaredSample
from otsolve.selection.distribution import Distribution
from otsolve.selection.frequencies import AnySample

_MOST_ON_A_LATTICE = 1e9
"""Past this, rounding error in the sums of harmonies would show in the probabilities."""


@dataclass(frozen=True)
class MaxentGrammar:
    """A weight for every constraint. A higher temperature flattens the probabilities."""

    weights: Mapping[str, float]
    temperature: float = 1.0

    @overload
    def probabilities(self, sample: Tableaux) -> Distribution: ...
    @overload
    def probabilities(self, sample: DeclaredSample) -> LatticeDistribution: ...
    def probabilities(
        self, sample: Tableaux | DeclaredSample
    ) -> Distribution | LatticeDistribution:
        """The probability of each candidate."""
        require(0 < self.temperature < inf, "temperature", "a positive number")
        weights = weights_of(sample, self.weights)
        if isinstance(sample, Tableaux):
            return self._of_tableaux(sample, weights)
        moderate = np.abs(weights).max() <= _MOST_ON_A_LATTICE * self.temperature
        expectation = f"at most {_MOST_ON_A_LATTICE:g} times the temperature, for a project"
        require(moderate, "weights", expectation)
        return LatticeDistribution(sample, weights / self.temperature)

    def _of_tableaux(self, tableaux: Tableaux, weights: Floats) -> Distribution:
        groups = Groups(np.diff(tableaux.starts))
        # Weights are scaled down first, so that harmonies are finite until they are differences.
        scale = max(1.0, float(np.abs(weights).max()))
        scores = np.asarray(tableaux.violations @ (weights / -scale))
        scores -= groups.spread(np.maximum.reduceat(scores, groups.starts))
        with np.errstate(over="ignore"):
            scores *= scale
            scores /= self.temperature
        np.maximum(scores, -1e200, out=scores)
        scores -= groups.spread(np.log(groups.sum(np.exp(scores))))
        return Distribution(tableaux, scores)


def weights_of(sample: AnySample | System, weights: Mapping[str, float]) -> Floats:
    """Weights by column. Every constraint needs one."""
    for name, weight in weights.items():
        require(isfinite(weight), "weights", f'finite, but that of "{name}" is {weight}')
    columns = by_column(sample.constraints, weights, np.nan, "weights")
    for column in np.flatnonzero(np.isnan(columns)):
        name = sample.constraints.names[column]
        raise InputError(
            f'the grammar has no weight for "{name}" (give it one, such as --weight "{name}=0")',
            "weights",
        )
    return columns
