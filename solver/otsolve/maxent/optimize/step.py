"""One Newton step within a box: roughly minimise g·d + d·(H + D)d / 2 for low ≤ d ≤ high.

Solve for the weights that are free to move, go that way while the model falls, hold those that
reach a bound, and solve again for the rest. Small systems are factorised. Large ones go to
preconditioned conjugate gradients (Hestenes and Stiefel 1952), which need only Hessian products.
"""

import numpy as np

from otsolve.maxent.optimize.protocol import Hessian
from otsolve.model.arrays import Bools, Floats

FACTORISED = 300
"""The most constraints for which a dense factorisation is quicker than conjugate gradients."""
_MOST_ROUNDS = 30
_RESIDUAL = 1e-3


def box_step(
    hessian: Hessian, diagonal: Floats, gradient: Floats, low: Floats, high: Floats, free: Bools
) -> Floats:
    """The step, which leaves alone the weights that are not ``free``.

    >>> two = np.ones(2)
    >>> box_step(np.eye(2), two, np.array([4.0, -1.0]), -two, two, two > 0).round(6).tolist()
    [-1.0, 0.5]
    """
    step, free, slope = np.zeros(len(gradient)), free.copy(), gradient
    for _ in range(_MOST_ROUNDS):
        if isinstance(hessian, np.ndarray) and len(step) <= FACTORISED:
            change = np.zeros(len(step))
            change[free] = _factorise(hessian[free][:, free], diagonal[free], -slope[free])
        else:
            change = _conjugate_gradients(hessian, diagonal, -slope * free, free)
        bound = np.where(change > 0, high, low)
        outside = np.abs(change) > np.abs(bound - step)
        if not outside.any():
            return step + change
        reach = np.full(len(step), np.inf)
        reach[outside] = (bound - step)[outside] / change[outside]
        # Going as far as the first bound is sure to be downhill. Further is tried first.
        for share in np.maximum([1, 1 / 4, 1 / 16, 1 / 256, 0], reach.min()):
            moved = np.where(reach <= share, bound, step + share * change)
            there = gradient + hessian @ moved + diagonal * moved
            if (moved - step) @ (slope + there) < 0:
                break
        step, slope = moved, there
        free &= reach > share
        if not free.any():
            break
    return step


def _factorise(hessian: Floats, diagonal: Floats, target: Floats) -> Floats:
    """Solve the system. Where it curves downwards, take it to curve upwards as much."""
    system = hessian + np.diag(diagonal)
    try:
        np.linalg.cholesky(system)
        return np.asarray(np.linalg.solve(system, target), np.float64)
    except np.linalg.LinAlgError:
        curvatures, axes = np.linalg.eigh(system)
        return np.asarray(axes @ (target @ axes / np.maximum(np.abs(curvatures), diagonal.min())))


def _conjugate_gradients(hessian: Hessian, diagonal: Floats, target: Floats, free: Bools) -> Floats:
    """Solve the system approximately, stopping at any direction that curves downwards."""
    scale = free / (np.abs(hessian.diagonal()) + diagonal)
    solution, residual = np.zeros(len(target)), target.copy()
    direction = scale * residual
    size = first_size = residual @ direction
    for _ in range(2 * len(target)):
        if size <= _RESIDUAL**2 * first_size:
            break
        image = (hessian @ direction + diagonal * direction) * free
        curvature = direction @ image
        if curvature <= 0:
            return np.asarray(solution + direction * size / (direction**2 @ diagonal - curvature))
        solution += size / curvature * direction
        residual -= size / curvature * image
        size, previous = residual @ (scale * residual), size
        direction = scale * residual + size / previous * direction
    return solution
