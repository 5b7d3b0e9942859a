"""A prior laid out over the columns of a constraint set."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from otsolve.model.arrays import Bools, Floats
from otsolve.model.constraints import Constraints
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.runtime.errors import InputError

_SOURCES = {"weights": "the grammar", "fixed": "the fixed weights"}


@dataclass(frozen=True)
class Penalty:
    """Σ precision (w − μ)² / 2 + Σ l1 |w − μ| + bias · w, for lower ≤ w ≤ upper.

    A fixed weight is one whose bounds meet.

    >>> Penalty.of(Prior(sigma2=2, mu_of={"Max": 1}), Constraints(("Max", "Dep"))).at(np.ones(2))
    0.25
    """

    precision: Floats
    mu: Floats
    l1: float | Floats
    bias: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, prior: Prior, constraints: Constraints) -> Self:
        """Match the prior's names to columns."""
        lower = by_column(constraints, prior.lower_of, prior.lower, "lower_of")
        upper = by_column(constraints, prior.upper_of, prior.upper, "upper_of")
        fixed = by_column(constraints, prior.fixed, np.nan, "fixed")
        lower, upper = (np.where(np.isnan(fixed), bound, fixed) for bound in (lower, upper))
        for column in np.flatnonzero(lower > upper):
            raise InputError(
                f'the bounds of "{constraints.names[column]}" cross: at least {lower[column]:g} '
                f"but at most {upper[column]:g} (change one)",
                "upper_of",
            )
        precision = 1 / by_column(constraints, prior.sigma2_of, prior.sigma2, "sigma2_of")
        bias = np.zeros(len(constraints))
        if prior.bias:
            bias = np.where(constraints.faithful("the bias"), prior.bias, -prior.bias)
        endless = np.isinf(np.where(bias < 0, upper, lower)) & (np.abs(bias) > prior.l1)
        for column in np.flatnonzero(endless & (precision == 0)):
            raise InputError(
                f'nothing stops the bias from driving "{constraints.names[column]}" to infinity '
                "(give it a finite sigma2, or a bound)",
                "bias",
            )
        mu = by_column(constraints, prior.mu_of, prior.mu, "mu_of")
        return cls(precision, mu, prior.l1, bias, lower, upper)

    def extended(self, more: int) -> "Penalty":
        """The same, for some more parameters that have no bounds and only the default prior."""

        def longer(own: float | Floats, added: float) -> Floats:
            return np.append(np.broadcast_to(own, self.mu.shape), np.full(more, added))

        return Penalty(
            longer(self.precision, 1 / DEFAULT_PRIOR.sigma2),
            longer(self.mu, 0),
            longer(self.l1, 0),
            longer(self.bias, 0),
            longer(self.lower, -np.inf),
            longer(self.upper, np.inf),
        )

    @property
    def fitted(self) -> Bools:
        """The weights that are not fixed."""
        return self.lower < self.upper

    def at(self, weights: Floats) -> float:
        """The penalty for some weights."""
        away = weights - self.mu
        smooth = self.precision @ away**2 / 2 + self.bias @ weights
        return float(smooth + (self.l1 * np.abs(away)).sum())

    def gradient(self, weights: Floats) -> Floats:
        """The gradient of all but the L1 term."""
        return self.precision * (weights - self.mu) + self.bias

    def confine(self, weights: Floats) -> Floats:
        """The nearest weights within the bounds."""
        return np.minimum(np.maximum(weights, self.lower), self.upper)

    def on_bound(self, weights: Floats) -> Bools:
        """The weights that sit on a bound, or on the corner of the L1 term."""
        cornered = (weights == self.mu) & (self.l1 > 0)
        return np.asarray((weights <= self.lower) | (weights >= self.upper) | cornered)


def by_column(
    constraints: Constraints, named: Mapping[str, float], default: float, field: str
) -> Floats:
    """A number for each constraint: its own where it is named, and otherwise the default."""
    numbers = np.full(len(constraints), default)
    try:
        numbers[constraints.columns(named, field)] = list(named.values())
    except InputError as error:
        raise InputError(f"{_SOURCES.get(field, 'the prior')}: {error}", field) from None
    return numbers


def by_name(constraints: Constraints, numbers: Floats) -> dict[str, float]:
    """A number for each column, under its constraint's name."""
    return dict(zip(constraints, (numbers + 0.0).tolist(), strict=True))  # −0.0 + 0.0 is 0.0
