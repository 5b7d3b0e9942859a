"""What the weights of some dialects cost: their prior, integrated out by Laplace's approximation.

In units of the prior's standard deviation, dialect k has the weights wₖ ~ N(c, (1 − ρ) I) about a
centre c ~ N(0, ρ I). So any one grammar has w ~ N(0, I), and ρ is how alike the dialects are.
Near its fit ŵ, a dialect's log likelihood is bᵀw − wᵀHw / 2 plus a constant, where b = (H + I) ŵ.
Every integral is then Gaussian: first over each wₖ, along the axes of its H, and then over c.
"""

import math
from collections.abc import Sequence

import numpy as np

from otsolve.mixture.fitting.constants import DIALECT_CORRELATIONS
from otsolve.mixture.varying.grammars import FittedGrammar


def log_occam_factor(grammars: Sequence[FittedGrammar]) -> float:
    """The log of the likelihood's mean under the prior, less its log at the fitted weights."""
    logs = [_given(correlation, grammars) for correlation in DIALECT_CORRELATIONS]
    return float(np.logaddexp.reduce(logs)) - math.log(len(logs))


def _given(correlation: float, grammars: Sequence[FittedGrammar]) -> float:
    size, spread, total = len(grammars[0].weights), 1 - correlation, 0.0
    precision, pull = np.eye(size), np.zeros(size)  # of the centre, over its standard deviation
    for grammar in grammars:
        h, w = grammar.curvatures, grammar.standardized @ grammar.axes
        b, narrowing = (h + 1) * w, 1 + spread * h
        total += (spread * b**2 / narrowing - np.log(narrowing) - (h + 2) * w**2).sum() / 2
        precision += correlation * (grammar.axes * h / narrowing) @ grammar.axes.T
        pull += math.sqrt(correlation) * grammar.axes @ (b / narrowing)
    of_centre = pull @ np.linalg.solve(precision, pull) - np.linalg.slogdet(precision)[1]
    return float(total + of_centre / 2)
