import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.selection import bootstrap_maxent
from otsolve.model.prior import Prior
from otsolve.model.results.variation.selection import Confound
from tests.maxent.maxent_problems import coin, contest, plain_objective, problem, weights


def test_one_weight_has_the_standard_error_of_a_log_odds():
    fit = fit_maxent(coin(30, 10))
    [estimate] = fit.estimates
    error = math.sqrt(1 / 30 + 1 / 10)
    assert estimate.standard_error == pytest.approx(error, rel=1e-4)
    assert estimate.high == pytest.approx(math.log(3) + 1.96 * error, rel=1e-4)
    deviance = -2 * (30 * math.log(0.75) + 10 * math.log(0.25))
    scores = deviance + 2, deviance + 2 + 4 / 38, deviance + math.log(40)
    assert (fit.aic, fit.aicc, fit.bic) == pytest.approx(scores)
    assert fit.notes == ()


@pytest.mark.parametrize("hidden", [False, True])
def test_errors_come_from_the_curvature_of_the_objective(hidden):
    tableaux, prior = problem(11, width=3, hidden=hidden), Prior(0.5, lower=-math.inf)
    fit, steps = fit_maxent(tableaux, prior), 1e-3 * np.eye(3)

    def second_difference(a, b):
        corners = [(a + b, 1), (a - b, -1), (b - a, -1), (-a - b, 1)]
        return sum(s * plain_objective(tableaux, prior, weights(fit) + d) for d, s in corners)

    curvature = np.array([[second_difference(a, b) for a in steps] for b in steps]) / 4e-6
    errors = [estimate.standard_error for estimate in fit.estimates]
    assert errors == pytest.approx(np.sqrt(np.linalg.inv(curvature).diagonal()), rel=1e-4)


@pytest.mark.parametrize(
    ("prior", "standing"),
    [
        (Prior(upper=0.5), "at-bound"),
        (Prior(lower=2), "at-bound"),
        (Prior(l1=50, mu=1), "at-bound"),
        (Prior(fixed={"A": 1}), "fixed"),
    ],
)
def test_a_weight_that_is_held_has_no_standard_error(prior, standing):
    [estimate] = fit_maxent(coin(30, 10), prior).estimates
    assert (estimate.standing, estimate.standard_error, estimate.low) == (standing, None, None)


def test_an_interval_stays_within_the_bounds():
    assert fit_maxent(coin(6, 5)).estimates[0].low == 0


@pytest.mark.parametrize(("tableaux", "normalize"), [(coin(0.75, 0.25), False), (coin(9, 0), True)])
def test_proportions_get_no_errors_or_criteria(tableaux, normalize):
    fit = fit_maxent(tableaux, normalize=normalize)
    assert {fit.estimates[0].standard_error, fit.aic, fit.aicc, fit.bic} == {None}
    assert "proportions" in fit.notes[-1]


def test_what_may_be_percentages_is_pointed_out():
    assert "percentages" in fit_maxent(coin(75, 25)).notes[0]


def test_a_prior_that_matters_is_pointed_out():
    fit = fit_maxent(coin(30, 10), Prior(0.1))
    assert "The prior" in fit.notes[0]
    assert 0.3 < fit.effective_parameters < 0.6
    assert "The prior" in fit_maxent(coin(5, 0)).notes[0]


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_constraints_that_cannot_be_told_apart_are_grouped(store):
    tableaux = problem(12, inputs=40, width=9)
    violations = tableaux.dense.copy()
    violations[:, 1] = 1000 * violations[:, 0]
    violations[:, 2] = 7 - violations[:, 0]
    violations[:, 5] = violations[:, 3] + 0.1 * violations[:, 4]
    violations[:, 6] = 0.1 * tableaux.tableau_of
    fit = fit_maxent(replace(tableaux, violations=store(violations)))
    assert fit.confounds == (
        Confound(("C0", "C1", "C2"), 2),
        Confound(("C3", "C4", "C5"), 1),
        Confound(("C6",), 1),
    )
    assert [e.standing == "confounded" for e in fit.estimates] == [True] * 7 + [False] * 2
    assert {estimate.standard_error for estimate in fit.estimates[:7]} == {None}


def test_fixing_one_of_two_twins_identifies_the_other():
    twins = contest("AB", [("a", [0, 0], 30), ("b", [1, 1], 10)])
    assert fit_maxent(twins).confounds == (Confound(("A", "B"), 1),)
    assert fit_maxent(twins, Prior(fixed={"B": 0})).confounds == ()


def test_a_huge_constraint_set_is_fitted_without_the_cubic_reports():
    fit = fit_maxent(problem(13, inputs=500, width=1200, rate=0.003, sparse=True), Prior(10))
    assert fit.converged
    assert (fit.confounds, fit.effective_parameters) == ((), None)
    assert "more than 1,000 constraints" in fit.notes[-1]


COUNTS = np.array([(30, 10), (25, 15), (35, 5), (22, 18)])
INDEXED = ["Max1", "Max2", "Max3", "Max4"]


def lexically_indexed(general=("Max",)):
    """Four words. Deletion violates each general constraint, and the word's own copy of Max."""
    marks = np.hstack([np.ones((4, len(general))), np.eye(4)])
    rows = [
        [("kept", 0 * row, kept), ("deleted", row, deleted)]
        for row, (kept, deleted) in zip(marks, COUNTS, strict=True)
    ]
    return contest([*general, *INDEXED], *rows), marks


@pytest.mark.parametrize("general", [math.inf, 100_000, 10])
def test_a_prior_on_indexed_constraints_gives_every_weight_its_posterior_error(general):
    tableaux, marks = lexically_indexed()
    prior = Prior(general, lower=-math.inf, sigma2_of=dict.fromkeys(INDEXED, 0.5))
    fit = fit_maxent(tableaux, prior)
    p = 1 / (1 + np.exp(marks @ weights(fit)))  # a logistic regression
    information = marks.T * (COUNTS.sum(axis=1) * p * (1 - p)) @ marks
    covariance = np.linalg.inv(information + np.diag([1 / general, 2, 2, 2, 2]))
    assert [e.standard_error for e in fit.estimates] == pytest.approx(covariance.diagonal() ** 0.5)
    assert (fit.converged, fit.confounds) == (True, ())
    assert any("Only the prior divides the weight among Max, Max1" in note for note in fit.notes)
    assert "rest on the prior" in bootstrap_maxent(tableaux, prior, replicates=2).notes[0]


def test_a_prior_on_indexed_constraints_leaves_general_twins_confounded():
    tableaux, _ = lexically_indexed(["Max", "Twin"])
    fit = fit_maxent(tableaux, Prior(lower=-math.inf, sigma2_of=dict.fromkeys(INDEXED, 0.5)))
    assert fit.confounds == (Confound(("Max", "Twin"), 1),)
    assert [e.standard_error is None for e in fit.estimates] == [True] * 2 + [False] * 4


def test_no_prior_gives_a_standard_error_to_a_constraint_that_decides_nothing():
    idle = contest("AB", [("a", [0, 1], 30), ("b", [1, 1], 10)])
    assert fit_maxent(idle, Prior(1, mu=1)).confounds == (Confound(("B",), 1),)
