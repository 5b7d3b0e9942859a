"""Fitting a likelihood that lists no candidates.

Any number of copies of each of some segments may be inserted, and each copy violates some
constraints. The count of a segment is then geometric, and the sum over candidates is closed.
"""

import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array

from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.maxent.optimize.search import search
from otsolve.maxent.optimize.uncertainty import uncertainty
from otsolve.model.constraints import Constraints
from otsolve.model.prior import Prior

WORDS = 200


class Insertions(Likelihood):
    def __init__(self, marks, inserted, sparse, convex=True):
        self.marks, self.inserted, self.sparse, self.convex = marks, inserted, sparse, convex
        self.observations, self.scales = WORDS, np.ones(marks.shape[1])

    def at(self, weights):
        costs = self.marks @ weights
        means = 1 / np.expm1(costs)
        variances = WORDS * means * (1 + means)

        def hessian(_):
            matrix = self.marks.T * variances @ self.marks
            return csr_array(matrix) if self.sparse else matrix

        value = self.inserted @ costs - WORDS * np.log(-np.expm1(-costs)).sum()
        return Loss(value, (self.inserted - WORDS * means) @ self.marks, hessian)


def penalty_of(width, sigma2=math.inf):
    return Penalty.of(Prior(sigma2, lower=0.01), Constraints(tuple(map(str, range(width)))))


@pytest.mark.parametrize("sparse", [False, True])
def test_weights_and_errors_are_those_of_a_geometric_distribution(sparse):
    means = np.array([0.1, 1, 3])
    likelihood, penalty = Insertions(np.eye(3), WORDS * means, sparse), penalty_of(3)
    [basin] = search(likelihood, penalty, SearchOptions(), {})
    assert basin.minimum.converged
    assert basin.minimum.point.weights == pytest.approx(np.log(1 + 1 / means))
    errors = uncertainty(likelihood, penalty, basin.minimum.point).errors
    assert errors == pytest.approx((WORDS * means * (1 + means)) ** -0.5)


def test_a_sparse_hessian_fits_hundreds_of_weights():
    random = np.random.default_rng(0)
    marks = np.eye(400) + (random.random((400, 400)) < 0.005)
    likelihood = Insertions(marks, random.integers(10, 100, 400), sparse=True)
    [basin] = search(likelihood, penalty_of(400, 10), SearchOptions(), {"ones": np.ones(400)})

    def objective(w):
        loss = likelihood.at(w)
        return loss.value + w @ w / 20, loss.gradient + w / 10

    judge = minimize(objective, np.ones(400), jac=True, bounds=[(0.01, None)] * 400, tol=1e-14)
    assert basin.minimum.converged
    assert basin.minimum.point.weights == pytest.approx(judge.x, abs=1e-4)


def test_restarts_and_confounds_need_no_candidates():
    marks = np.array([[1.0, 2, 0, 0], [0, 0, 1, 0]])
    likelihood = Insertions(marks, np.array([20, 50]), sparse=True, convex=False)
    penalty = penalty_of(4, 100_000)
    [basin] = search(likelihood, penalty, SearchOptions(restarts=2), {"mine": np.ones(4)})
    assert basin.starts == ("mine", "ones", "random 1", "random 2")
    confounds = uncertainty(likelihood, penalty, basin.minimum.point).confounds
    assert [(columns.tolist(), freedom) for columns, freedom in confounds] == [
        ([0, 1], 1),
        ([3], 1),
    ]
