"""Standard errors, and when they are not to be had.

The covariance of the free weights is the inverse of the observed information plus the prior's
precision, with the weights that sit on a bound held there. That needs the size of the sample, so
frequencies that are not counts get none.

Weights that the data cannot tell apart, such as a general constraint and its indexed copies, still
have a well-defined posterior if a prior decides between them. Any variance under the default
counts as such a prior. The default is only there to keep the weights finite.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from otsolve.maxent.optimize.identifiability import confounded, principal_axes
from otsolve.maxent.optimize.objective import Point
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood
from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.model.prior import DEFAULT_PRIOR
from otsolve.model.results.variation.maxent import Estimate, Standing

MOST_CONSTRAINTS = 1000
"""The work here is cubic in the number of constraints, and is skipped past this."""
_LONG_STEP = 1e-3
"""A Newton step, in units of harmony, that is too long to be left over at a finite optimum."""
_Z95 = 1.959963984540054


@dataclass(frozen=True)
class Uncertainty:
    """What the curvature at an optimum says about each weight.

    Attributes:
        errors: Standard errors, NaN where there is none.
        pull: How far each weight would move, to first order, if the penalty were dropped.
        step: Newton's step with the penalty kept, which is all but zero at a finite optimum.
        effective_parameters: The trace of information × covariance.
        confounds: Groups of columns that the data cannot tell apart, each with its freedom.
        unresolved: The groups that remain when the prior is taken into account too.
    """

    errors: Floats
    pull: Floats
    step: Floats
    effective_parameters: float | None = None
    confounds: list[tuple[Ints, int]] = field(default_factory=list)
    unresolved: list[tuple[Ints, int]] = field(default_factory=list)


def uncertainty(likelihood: Likelihood, penalty: Penalty, point: Point) -> Uncertainty:
    """Examine the curvature at an optimum."""
    width = len(point.weights)
    errors, pull, step = np.full(width, np.nan), np.zeros(width), np.zeros(width)
    if width > MOST_CONSTRAINTS:
        return Uncertainty(errors, pull, step)
    hessian = point.loss.hessian(1e-18)
    information = hessian if isinstance(hessian, np.ndarray) else hessian.toarray()
    confounds = confounded(likelihood, np.flatnonzero(penalty.fitted), information)
    idle = np.zeros(width, bool)
    for columns, freedom in confounds:
        idle[columns] = freedom == len(columns)
    vague = idle | (penalty.precision <= 1 / DEFAULT_PRIOR.sigma2)
    unresolved = confounds
    if not all(vague[columns].all() for columns, _ in confounds):
        unresolved = confounded(likelihood, np.flatnonzero(penalty.fitted & vague), information)
    free = ~penalty.on_bound(point.weights) & ~idle  # an idle weight's curvature is rounding error
    information = information[free][:, free]
    covariance, flat = _invert(information + np.diag(penalty.precision[free]))
    errors[free] = np.where(flat, np.nan, np.sqrt(covariance.diagonal()))
    pull[free] = -covariance @ point.loss.gradient[free]
    step[free] = -covariance @ point.gradient[free]
    effective_parameters = float((information * covariance).sum())
    return Uncertainty(errors, pull, step, effective_parameters, confounds, unresolved)


def unbounded(
    likelihood: Likelihood, penalty: Penalty, curvature: Callable[[], Uncertainty]
) -> Bools:
    """The weights that grow without limit: the gradient has vanished, but Newton's step has not."""
    unheld = (penalty.precision == 0) & (penalty.bias == 0) & (penalty.l1 == 0) & penalty.fitted
    if unheld.any():
        step = curvature().step
        unheld &= np.isinf(np.where(step > 0, penalty.upper, penalty.lower))
        unheld &= np.abs(step) * likelihood.scales > _LONG_STEP
    return np.asarray(unheld)


def estimates(
    names: Sequence[str], weights: Floats, penalty: Penalty, found: Uncertainty, counted: bool
) -> tuple[Estimate, ...]:
    """Each weight with its standing and, if the data were ``counted``, its Wald interval."""
    at_bound = penalty.on_bound(weights)
    standings: list[Standing] = ["at-bound" if held else "free" for held in at_bound]
    for columns, _ in found.unresolved:
        for column in columns:
            standings[column] = "confounded"
    for column in np.flatnonzero(~penalty.fitted):
        standings[column] = "fixed"
    low, high = (penalty.confine(weights + z * found.errors) for z in (-_Z95, _Z95))
    numbers = np.column_stack([weights + 0.0, found.errors, low, high]).tolist()
    listed = []
    for name, standing, (weight, *spread) in zip(names, standings, numbers, strict=True):
        has_interval = counted and standing == "free" and math.isfinite(spread[0])
        listed.append(Estimate(name, weight, standing, *(spread if has_interval else ())))
    return tuple(listed)


def _invert(curvature: Floats) -> tuple[Floats, Bools]:
    """The inverse where the objective curves upwards, and the weights that can move elsewhere."""
    lengths, sizes, axes = principal_axes(curvature)
    curved = sizes > 1e-13
    root = axes[:, curved] / np.sqrt(sizes[curved]) / lengths[:, None]
    return root @ root.T, (axes[:, ~curved] ** 2).sum(axis=1) > 1e-9
