"""Minimising the objective within bounds, by a damped projected Newton method.

Each step minimises a quadratic model over the weights that no bound holds back (Bertsekas 1982).
A weight with slope g is damped by about |g| / radius, which keeps its step near the radius where
the model is flat and vanishes at an optimum. The radius follows how well the model predicted the
last step, as in a trust region, and a step that overshoots is cut back by a line search. Where a
Hessian costs many gradients, BFGS updates stand in for it between recomputations.

The search stops on the projected gradient, never on a small step.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from otsolve.maxent.optimize.objective import Point, point_at
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Hessian, Likelihood
from otsolve.maxent.optimize.step import FACTORISED, box_step
from otsolve.model.arrays import Floats
from otsolve.model.results.variation.maxent import Certificate

_FIRST_RADIUS = 4.0
_RADIUS_RANGE = 1e15
"""How far the radius may grow or shrink."""
_LINE_SEARCH_STEPS = 12


@dataclass(frozen=True)
class Minimum:
    """Where a search ended, the slope that it aimed for, and the steps that it tried."""

    point: Point
    tolerance: float
    iterations: int

    @property
    def converged(self) -> bool:
        """Whether the search reached its aim."""
        return self.point.is_stationary(self.tolerance)


def certificate(minimum: Minimum, likelihood: Likelihood, penalty: Penalty) -> Certificate:
    """A convex loss plus a Gaussian prior is within Σ σ² g² / 2 of its minimum at slope g."""
    point, fitted = minimum.point, penalty.fitted
    gap = None
    if likelihood.convex and penalty.precision[fitted].all():
        gap = float((point.projected[fitted] ** 2 / penalty.precision[fitted]).sum() / 2)
    tolerance = max(minimum.tolerance, float(point.gradient_error.max()))
    return Certificate(point.slope, tolerance, likelihood.convex, gap, minimum.iterations)


def minimise(
    likelihood: Likelihood, penalty: Penalty, start: Floats, tolerance: float, iterations: int
) -> Minimum:
    """Descend from ``start`` until no slope is above ``tolerance``, or above rounding error."""
    tolerance *= min(1, likelihood.observations)
    at = partial(point_at, likelihood, penalty)
    point, curvature = at(penalty.confine(start)), _Curvature(likelihood)
    # A constraint with hundreds of violations takes steps that are so much the smaller.
    units = np.maximum(1, likelihood.scales / 5)
    radius, tried = _FIRST_RADIUS, 0
    while not point.is_stationary(tolerance) and tried < iterations and radius > 1 / _RADIUS_RANGE:
        tried += 1
        weights, predicted = _propose(point, curvature.at(point), penalty, radius, units)
        trial, ratio = point, 0.0
        if predicted > 0:
            trial = at(weights)
            ratio = point.fall_to(trial) / predicted  # of the actual fall to the model's
            if ratio < 0.1:
                trial = _line_search(at, point, trial)
        curvature.follow(point, trial)
        point = trial
        if ratio > 0.7:
            radius = min(3 * radius, _RADIUS_RANGE)
        elif ratio < 0.2:
            radius /= 3
    return Minimum(point, tolerance, tried)


def _propose(
    point: Point, hessian: Hessian, penalty: Penalty, radius: float, units: Floats
) -> tuple[Floats, float]:
    """The next weights to try, and how far the quadratic model says the objective will fall."""
    low, high = point.lower - point.weights, point.upper - point.weights
    free = (point.projected != 0) | ((low < 0) & (high > 0))
    slopes = np.abs(point.projected) / units
    damping = (slopes + 0.01 * slopes.max()) * units**2 / radius
    step = box_step(hessian, penalty.precision + damping, point.gradient, low, high, free)
    predicted = -step @ (point.gradient + (hessian @ step + penalty.precision * step) / 2)
    inside = np.where(step >= high, point.upper, point.weights + step)
    return np.where(step <= low, point.lower, inside), float(predicted)


def _line_search(at: Callable[[Floats], Point], point: Point, far: Point) -> Point:
    """A point near the lowest on a step that overshot, or ``point`` if none is lower.

    The usual cause is a candidate, too improbable to show in the Hessian, that the step made
    probable. The objective is then nearly two straight lines, so each guess is where the tangents
    meet. Ending there, and not short of it, lets the next Hessian see that candidate.
    """
    step = far.weights - point.weights

    def slope(there: Point) -> float:
        return float(step @ (point.gradient + there.smooth - point.smooth))

    near, low, high = point, 0.0, 1.0
    for _ in range(_LINE_SEARCH_STEPS):
        share = 0.5
        if slope(far) > 0 > slope(near):
            chord = -near.fall_to(far) / (high - low)
            share = min(max((slope(far) - chord) / (slope(far) - slope(near)), 0.01), 0.99)
        middle = low + share * (high - low)
        guess = at((point.weights + middle * step).clip(point.lower, point.upper))
        lower = near.fall_to(guess) > 0
        if lower and abs(slope(guess)) < 0.9 * abs(slope(point)):
            return guess
        if lower and slope(guess) < 0:
            near, low = guess, middle
        else:
            far, high = guess, middle
        if low >= high:
            break
    return near


class _Curvature:
    """The Hessian of the loss, or an update of an earlier one.

    It is recomputed once the steps taken on it have cost as much as a new one would, unless they
    are still closing in fast. The first may be an estimate, which is kept only while they are.
    """

    def __init__(self, likelihood: Likelihood) -> None:
        self._likelihood = likelihood
        self._matrix: Hessian | None = None
        self._age = 0

    def at(self, point: Point) -> Hessian:
        if self._matrix is None and not self._age and point.loss.estimate:
            self._matrix, self._age = point.loss.estimate(), self._likelihood.hessian_cost
        if self._matrix is None:
            negligible = min(1e-8, 1e-3 * point.slope / self._likelihood.observations)
            matrix = point.loss.hessian(negligible)
            if not isinstance(matrix, np.ndarray) and len(point.weights) <= FACTORISED:
                matrix = matrix.toarray()
            self._matrix, self._age = matrix, 0
        return self._matrix

    def follow(self, point: Point, to: Point) -> None:
        """Update the Hessian for a step, or else discard it."""
        self._age += 1
        matrix, self._matrix = self._matrix, None
        cost = self._likelihood.hessian_cost
        wanted = cost and (self._age < cost or to.slope < point.slope / 4)
        if wanted and isinstance(matrix, np.ndarray):
            step = to.weights - point.weights
            seen, expected = to.loss.gradient - point.loss.gradient, matrix @ step
            if step @ seen > 0 and step @ expected > 0:
                matrix = matrix - np.outer(expected, expected / (step @ expected))
                self._matrix = matrix + np.outer(seen, seen / (step @ seen))
