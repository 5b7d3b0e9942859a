import numpy as np
import pytest
from numpy.random import default_rng

from otsolve.mixture.fitting.constants import DIALECT_CORRELATIONS
from otsolve.mixture.varying.grammars import FittedGrammar
from otsolve.mixture.varying.prior import log_occam_factor


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_occam_factor_is_the_mean_likelihood_of_draws_from_the_prior(size):
    random, grammars, means = default_rng(size), [], []
    for _ in range(size):
        axes, weights = np.linalg.qr(random.normal(size=(2, 2)))[0], random.uniform(0, 1, 2)
        grammars.append(FittedGrammar(weights, None, None, weights, random.uniform(0, 6, 2), axes))
    for correlation in DIALECT_CORRELATIONS:
        centres, logs = random.normal(0, correlation**0.5, (100_000, 2)), 0
        for grammar in grammars:
            away = random.normal(centres, (1 - correlation) ** 0.5) - grammar.weights
            # At the fit, the likelihood's slope balances the prior's.
            logs += away @ grammar.weights - (away @ grammar.axes) ** 2 @ grammar.curvatures / 2
        means.append(np.exp(logs).mean())
    assert log_occam_factor(grammars) == pytest.approx(np.log(np.mean(means)), abs=0.03)
