"""The objective, loss plus penalty, at one point.

The L1 term is linear on each side of μ. So a point picks the downhill side for every weight and
treats μ as one more bound (Andrew and Gao 2007), and the optimiser sees a smooth function on a box.
"""

from dataclasses import dataclass

import numpy as np

from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.model.arrays import Floats

_ROUNDING = 1e-15


@dataclass(frozen=True)
class Point:
    """Some weights, and the objective there.

    Attributes:
        smooth: The gradient of all but the L1 term.
        gradient: The gradient on the box from ``lower`` to ``upper``.
        projected: The same, but zero where the box stops a weight: the least subgradient.
        slope: Its greatest magnitude.
        objective_error, gradient_error: Generous estimates of their rounding errors.
    """

    weights: Floats
    loss: Loss
    objective: float
    smooth: Floats
    gradient: Floats
    lower: Floats
    upper: Floats
    projected: Floats
    slope: float
    objective_error: float
    gradient_error: Floats

    def is_stationary(self, tolerance: float) -> bool:
        """Whether every weight's slope is within ``tolerance``, or is lost in rounding."""
        return bool((np.abs(self.projected) <= np.maximum(tolerance, self.gradient_error)).all())

    def fall_to(self, other: "Point") -> float:
        """How much lower another point is: read off the gradients if rounding would swamp it."""
        fall = self.objective - other.objective
        if abs(fall) > self.objective_error:
            return fall
        midway = self.gradient + (other.smooth - self.smooth) / 2
        return float((self.weights - other.weights) @ midway)


def point_at(likelihood: Likelihood, penalty: Penalty, weights: Floats) -> Point:
    """The objective at some weights, which are within the bounds."""
    loss = likelihood.at(weights)
    objective = loss.value + penalty.at(weights)
    gradient = smooth = loss.gradient + penalty.gradient(weights)
    lower, upper = penalty.lower, penalty.upper
    if np.any(penalty.l1):
        above = np.where(weights == penalty.mu, smooth < 0, weights > penalty.mu)
        gradient = smooth + np.where(above, penalty.l1, -penalty.l1)
        cornered = penalty.l1 > 0
        lower = np.where(cornered & above, np.maximum(lower, penalty.mu), lower)
        upper = np.where(cornered & ~above, np.minimum(upper, penalty.mu), upper)
    projected = gradient * np.where(gradient > 0, weights > lower, weights < upper)
    # Each probability is as inexact as a typical harmony, and counts once for each observation.
    sizes = np.abs(weights)
    error = _ROUNDING * likelihood.observations * (100 + float(likelihood.scales @ sizes))
    return Point(
        weights,
        loss,
        objective,
        smooth,
        gradient,
        lower,
        upper,
        projected,
        slope=float(np.abs(projected).max()),
        objective_error=10 * (error + _ROUNDING * abs(objective)),
        gradient_error=error * likelihood.scales + _ROUNDING * penalty.precision * sizes,
    )
