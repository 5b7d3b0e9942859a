"""Minimising loss plus penalty within bounds, by a damped projected Newton method.

Each step minimises a quadratic model over the weights that no bound holds back (Bertsekas 1982).
The L1 term is linear on each side of μ, so a step picks a side for every weight and treats μ as
one more bound (Andrew and Gao 2007). A weight with slope g is damped by about |g| / radius, which
keeps its step near the radius where the model is flat and vanishes at an optimum. The radius
follows how well the model predicted the last step, as in a trust region. Where a Hessian costs
many gradients, BFGS updates stand in for it between recomputations.

The search stops on the projected gradient, never on a small step.
"""

from dataclasses import dataclass

import numpy as np

from otsolve.maxent.likelihood import Evaluation, Likelihood
from otsolve.maxent.penalty import Penalty
from otsolve.maxent.step import FACTORISED, box_step
from otsolve.model.forms import Floats
from otsolve.model.tableaux import Violations

_FIRST_RADIUS = 4.0
_SMALLEST_RADIUS = 1e-12
_NEGLIGIBLE = 1e-10
"""A candidate less probable than this does not steer the search."""


@dataclass(frozen=True)
class Point:
    """Some weights, with the objective as it is on the smooth piece that lies downhill of them.

    ``gradient`` holds on the box from ``lower`` to ``upper``. ``projected`` is zero where the box
    stops a weight from following it, and is the least subgradient of the whole objective.
    """

    weights: Floats
    evaluation: Evaluation
    objective: float
    gradient: Floats
    projected: Floats
    slope: float
    lower: Floats
    upper: Floats


@dataclass(frozen=True)
class Descent:
    """Where a search ended, the slope that it aimed for, and the steps that it tried."""

    point: Point
    tolerance: float
    iterations: int

    @property
    def converged(self) -> bool:
        """Whether the search reached its aim."""
        return self.point.slope <= self.tolerance


def minimise(
    likelihood: Likelihood, penalty: Penalty, start: Floats, tolerance: float, iterations: int
) -> Descent:
    """Descend from ``start`` until no slope is above ``tolerance``, or above rounding error."""
    mass = likelihood.observations * likelihood.largest_violation
    tolerance = max(tolerance * min(1, likelihood.observations), 1e-13 * mass)
    point = locate(likelihood, penalty, penalty.confine(start))
    model = _Curvature(likelihood, point)
    radius, tried = _FIRST_RADIUS, 0
    while point.slope > tolerance and tried < iterations and radius > _SMALLEST_RADIUS:
        tried += 1
        weights, promised = _propose(point, model.hessian(), penalty, radius)
        if promised > 0:
            trial = locate(likelihood, penalty, weights)
            noise = 1e-14 * (abs(point.objective) + mass * np.abs(weights).max())
            kept = _gain(point, trial, noise) / promised
        else:
            trial, kept = point, 0
        if kept > 1e-4:
            point = model.point = model.moved(trial)
        elif model.refresh():
            continue
        if kept > 0.7:
            radius = min(3 * radius, 1e12)
        elif kept < 0.2:
            radius /= 4
    return Descent(point, tolerance, tried)


def locate(likelihood: Likelihood, penalty: Penalty, weights: Floats) -> Point:
    """Evaluate the objective."""
    evaluation = likelihood.at(weights)
    gradient = evaluation.gradient + penalty.gradient(weights)
    lower, upper = penalty.lower, penalty.upper
    if penalty.l1:
        above = np.where(weights == penalty.mu, gradient < 0, weights > penalty.mu)
        gradient += np.where(above, penalty.l1, -penalty.l1)
        lower = np.where(above, np.maximum(lower, penalty.mu), lower)
        upper = np.where(above, upper, np.minimum(upper, penalty.mu))
    projected = gradient * np.where(gradient > 0, weights > lower, weights < upper)
    objective = evaluation.loss + penalty.at(weights)
    slope = float(np.abs(projected).max())
    return Point(weights, evaluation, objective, gradient, projected, slope, lower, upper)


def _propose(
    point: Point, hessian: Violations, penalty: Penalty, radius: float
) -> tuple[Floats, float]:
    """The next weights to try, and how far the quadratic model says the objective will fall."""
    low, high = point.lower - point.weights, point.upper - point.weights
    free = (point.projected != 0) | ((low < 0) & (high > 0))
    damping = (np.abs(point.projected) + 0.01 * point.slope) / radius
    step = box_step(hessian, penalty.precision + damping, point.gradient, low, high, free)
    promised = -step @ (point.gradient + (hessian @ step + penalty.precision * step) / 2)
    inside = np.where(step >= high, point.upper, point.weights + step)
    return np.where(step <= low, point.lower, inside), float(promised)


def _gain(point: Point, trial: Point, noise: float) -> float:
    """The fall in the objective: read off the two gradients when rounding would swamp it."""
    gain = point.objective - trial.objective
    if abs(gain) > noise:
        return gain
    change = trial.evaluation.gradient - point.evaluation.gradient
    return float((point.weights - trial.weights) @ (point.gradient + change / 2))


class _Curvature:
    """The Hessian of the loss near the current point.

    It is recomputed once the steps taken on it have cost as much as a new one would.
    """

    def __init__(self, likelihood: Likelihood, point: Point) -> None:
        self._likelihood, self.point = likelihood, point
        self._matrix: Violations | None = None
        self._age = 0
        violations = likelihood.violations
        costly = isinstance(violations, np.ndarray) and violations.size > 50_000
        self._life = 2 + violations.shape[1] // 12 if costly and likelihood.convex else 1

    def hessian(self) -> Violations:
        if self._matrix is None:
            matrix = self._likelihood.hessian(self.point.evaluation, _NEGLIGIBLE)
            if not isinstance(matrix, np.ndarray) and matrix.shape[0] <= FACTORISED:
                matrix = matrix.toarray()
            self._matrix, self._age = matrix, 0
        return self._matrix

    def moved(self, to: Point) -> Point:
        """Follow a step, with a self-scaling BFGS update (Oren and Luenberger 1974)."""
        self._age += 1
        matrix, self._matrix = self._matrix, None
        if self._age < self._life and isinstance(matrix, np.ndarray):
            step = to.weights - self.point.weights
            change, expected = (
                to.evaluation.gradient - self.point.evaluation.gradient,
                matrix @ step,
            )
            met, foreseen = step @ change, step @ expected
            if met > 0 and foreseen > 0:
                rest = matrix - np.outer(expected, expected / foreseen)
                self._matrix = rest * min(1, met / foreseen) + np.outer(change, change / met)
        return to

    def refresh(self) -> bool:
        """Discard the Hessian if it is only an update, and say whether it was."""
        if self._age:
            self._matrix = None
        return self._age > 0
