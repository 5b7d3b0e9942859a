from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import issparse

from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.model.tableaux import Tableaux
from tests.maxent.maxent_problems import contest, plain_loss, problem


def likelihood_of(tableaux):
    return TableauLikelihood(tableaux, tableaux.forms.frequencies)


def differences(function, at, h=1e-5):
    return np.array([(function(at + d) - function(at - d)) / (2 * h) for d in h * np.eye(len(at))])


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("scale", [1, 40])  # at 40, most candidates are too improbable to count
def test_derivatives_agree_with_finite_differences(scale, hidden, sparse):
    tableaux = problem(1, hidden=hidden, sparse=sparse, real=True)
    likelihood, weights = likelihood_of(tableaux), scale * np.array([0.3, 1.2, -0.4, 0, 2])
    at = likelihood.at(weights)
    hessian = at.hessian(1e-18)
    assert issparse(hessian) == sparse
    assert at.value == pytest.approx(plain_loss(tableaux, weights))
    slopes = differences(lambda w: plain_loss(tableaux, w), weights)
    assert at.gradient == pytest.approx(slopes, abs=1e-5)
    curves = differences(lambda w: likelihood.at(w).gradient, weights)
    assert (hessian.toarray() if sparse else hessian) == pytest.approx(curves, abs=1e-5)


def test_a_hessian_of_many_blocks_agrees_with_finite_differences():
    likelihood, weights = likelihood_of(problem(2, inputs=1500, width=20)), np.full(20, 0.2)
    curves = differences(lambda w: likelihood.at(w).gradient, weights)
    assert likelihood.at(weights).hessian(1e-18) == pytest.approx(curves, abs=1e-3)


@pytest.mark.parametrize("hidden", [False, True])
def test_equal_tableaux_are_merged_with_no_change_to_the_loss(hidden):
    once = problem(3, hidden=hidden)
    thrice = Tableaux.of(once.constraints, [*once] * 3)
    thrice = thrice.with_frequencies(np.random.default_rng(0).poisson(1, len(thrice.forms)))
    likelihood, weights = likelihood_of(thrice), np.arange(5.0)
    assert len(likelihood.tableaux) <= len(once)
    assert likelihood.at(weights).value == pytest.approx(plain_loss(thrice, weights))


def test_tableaux_that_only_hash_alike_are_not_merged():
    rows = [[("a", [1e20, second], 1), ("b", [1e20, 0], 2)] for second in (1, 2)]
    assert len(likelihood_of(contest("AB", *rows)).tableaux) == 2


@pytest.mark.parametrize("weight", [1e3, -1e3, 1e100])
def test_no_weight_overflows(weight):
    tableaux = problem(4, hidden=True)
    likelihood, weights = likelihood_of(tableaux), weight * np.arange(5.0)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        at = likelihood.at(weights)
        assert np.isfinite(at.hessian(1e-18)).all()
    assert at.value == pytest.approx(plain_loss(tableaux, weights))


def test_a_wide_and_nearly_empty_table_is_made_sparse():
    tableaux = problem(5, inputs=100, width=250, rate=0.01, sparse=True)
    assert issparse(likelihood_of(replace(tableaux, violations=tableaux.dense)).violations)


def test_a_loss_of_many_blocks_is_that_of_one():
    dense, sparse = (
        problem(7, inputs=2500, width=50, hidden=True, sparse=s) for s in (False, True)
    )
    ours, whole = (likelihood_of(each).at(np.full(50, 0.1)) for each in (dense, sparse))
    assert ours.value == pytest.approx(whole.value)
    assert ours.gradient == pytest.approx(whole.gradient)


def test_copies_are_found_among_many_tableaux():
    once = problem(8, inputs=2500, width=9)
    assert len(likelihood_of(Tableaux.of(once.constraints, [*once] * 2)).tableaux) <= len(once)
