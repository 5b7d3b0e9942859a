"""Harmonies under each variety of Noisy HG, as OTSoft defines them (Hayes 2017)."""

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.stochastic import NoiseVariant, StochasticGrammar


def noise_shape(variant: NoiseVariant, candidates: int, constraints: int) -> tuple[int, ...]:
    """The draws that one evaluation of a tableau takes."""
    if variant.site == "cells":
        return candidates, constraints
    return (candidates if variant.site == "candidates" else constraints,)


def penalties(
    marks: Floats, values: Floats, z: Floats, kind: StochasticGrammar, rounding: float = 0.0
) -> tuple[Floats, Floats]:
    """Tableaux by candidates by evaluations: penalties, up to a common factor. The least wins.

    ``marks`` is tableaux by candidates by constraints, and ``z`` is ``noise_shape`` by evaluations.
    The second array has the derivative of one violation's penalty by its constraint's value, and
    ends in constraints by evaluations. Clipping has its corner rounded off within ``rounding``.

    >>> marks, z = np.array([[[2.0, 0.0], [0.0, 1.0]]]), np.array([[-3.0], [0.5]])
    >>> kind = StochasticGrammar({}, "hg", variant=NoiseVariant(clip=True))
    >>> penalties(marks, np.ones(2), z, kind)[0].tolist()
    [[[0.0], [1.5]]]
    """
    variant, slopes = kind.variant, np.ones((len(values), z.shape[-1]))
    z = z if variant.site == "constraints" else z[: marks.shape[1]]
    if variant.site == "candidates":
        return (marks @ values)[..., None] + z, slopes
    if variant.after_multiplying:
        signs = np.sign(marks)[..., None]
        cells = (marks * values)[..., None] + z * ((signs != 0) | variant.zero_cells)
        if variant.clip:
            clipped, slopes = _clipped(cells * signs, rounding)
            cells = np.where(signs == 0, cells, clipped * signs)
        return cells.sum(axis=2), slopes
    weights = values[:, None] + z
    if variant.exponential:
        weights = np.exp(kind.sigma * (weights - values.max()))
        slopes = kind.sigma * weights
    elif variant.clip:
        weights, slopes = _clipped(weights, rounding)
    if variant.site == "cells":
        return (marks.swapaxes(0, 1) @ weights).swapaxes(0, 1), slopes
    # Shared violations decide nothing, and under a huge weight they would swamp the rest.
    rows = (marks - marks.min(axis=1, keepdims=True)).reshape(-1, len(values))
    return (rows @ weights).reshape(*marks.shape[:2], -1), slopes


def _clipped(numbers: Floats, rounding: float) -> tuple[Floats, Floats]:
    """max(0, x) and its slope, with a parabola for the corner."""
    if not rounding:
        return np.maximum(numbers, 0), (numbers > 0).astype(np.float64)
    slopes = (numbers / (2 * rounding) + 0.5).clip(0, 1)
    return np.maximum(numbers, rounding * slopes**2), slopes
