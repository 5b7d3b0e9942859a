import json
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.baselines import scipy_objective
from otsolve.formats.files import read_priors, read_tableaux
from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.maxent.softmax import covariance
from otsolve.model.constraints import Constraints
from otsolve.model.prior import Prior
from otsolve.model.results.outcome import Outcome
from otsolve.runtime.errors import InputError
from otsolve.selection.distribution import Distribution
from tests.maxent.maxent_problems import coin, contest, plain_objective, problem, weights

PRIORS = [
    Prior(),
    Prior(sigma2=0.1, mu=2),
    Prior(sigma2=math.inf, lower=-math.inf),
    Prior(sigma2=46, bias=1),
    Prior(l1=8, lower=-math.inf),
    Prior(l1=5, mu=0.5, upper=0.9),
    Prior(sigma2_of={"C1": 0.01}, mu_of={"C1": 3}, lower_of={"C2": 1.5}, fixed={"C3": -1}),
]


def test_every_corpus_objective_is_reached(corpus):
    expected = json.loads((corpus / "expected.json").read_text())
    answers = {name: entry["maxent"] for name, entry in expected.items() if "maxent" in entry}
    assert {"csv/persian.csv", "csv/shona.csv"} <= answers.keys()
    for name, answer in answers.items():
        tableaux = read_tableaux(corpus / name)
        means = np.broadcast_to(answer["mu"], len(tableaux.constraints))
        mu_of = dict(zip(tableaux.constraints, means, strict=True))
        fit = fit_maxent(tableaux, Prior(answer["sigma2"], mu_of=mu_of))
        assert fit.converged, name
        assert fit.objective == pytest.approx(answer["objective"], abs=1e-4), name
        assert fit.log_likelihood == pytest.approx(answer["log_likelihood"], abs=1e-3), name
        if "weights" in answer:
            assert weights(fit) == pytest.approx(answer["weights"], abs=1e-3), name


def test_a_file_of_priors_is_matched_by_name(tmp_path):
    (path := tmp_path / "priors.csv").write_text("name,mu,sigma\nC4,7,0.001\nC0,3,0.001\n")
    fit = fit_maxent(problem(0), read_priors(path))
    assert (fit.weights["C0"], fit.weights["C4"]) == pytest.approx((3, 7), abs=0.01)


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("kind", [{}, {"real": True, "sparse": True}, {"hidden": True}])
def test_no_nearby_weights_are_better(prior, kind):
    tableaux = problem(7, **kind)
    fit = fit_maxent(tableaux, prior)
    names, best = tableaux.constraints.names, weights(fit)
    low = [prior.fixed.get(c, prior.lower_of.get(c, prior.lower)) for c in names]
    high = [prior.fixed.get(c, prior.upper) for c in names]
    assert fit.converged
    assert np.array_equal(best, best.clip(low, high))
    assert fit.objective == pytest.approx(plain_objective(tableaux, prior, best))
    for step in 1e-4 * np.vstack([np.eye(5), -np.eye(5)]):
        nearby = (best + step).clip(low, high)
        assert plain_objective(tableaux, prior, nearby) >= fit.objective - 1e-10


@pytest.mark.parametrize(
    "size", [{"inputs": 3000, "width": 25}, {"inputs": 600, "width": 400, "rate": 0.01}]
)
def test_large_problems_reach_scipys_optimum(size):
    tableaux = problem(8, sparse="rate" in size, **size)
    likelihood = TableauLikelihood(tableaux, tableaux.forms.frequencies)

    def objective(w):
        at = likelihood.at(w)
        return at.value + w @ w / 200, at.gradient + w / 100

    bounds = [(0, None)] * size["width"]
    peer = minimize(objective, np.ones(size["width"]), jac=True, bounds=bounds, tol=1e-15)
    fit = fit_maxent(tableaux, Prior(100))
    assert fit.converged
    assert fit.objective == pytest.approx(peer.fun, abs=1e-5)
    assert "dense" not in vars(tableaux)


@pytest.mark.parametrize("seed", range(40))
def test_awkward_problems_converge(seed):
    random = np.random.default_rng(seed)
    tableaux = problem(seed, inputs=4, width=8, tokens=random.choice([1, 10**8]))
    tableaux = replace(tableaux, violations=tableaux.dense * 10.0 ** random.integers(-3, 4, 8))
    prior = Prior(*map(random.choice, ([0.01, 1e5], [0, 500], [0, 1], [0, 2], [0, -math.inf])))
    assert fit_maxent(tableaux, prior).converged


def test_l1_holds_a_weak_constraint_at_exactly_its_mean():
    assert fit_maxent(coin(12, 8), Prior(l1=2.1, lower=-math.inf)).weights == {"A": 0}
    shrunk = fit_maxent(coin(12, 8), Prior(math.inf, l1=1))
    assert shrunk.weights["A"] == pytest.approx(math.log(11 / 9))


def test_weights_are_negative_only_if_allowed():
    assert fit_maxent(coin(10, 30)).weights == {"A": 0}
    free = fit_maxent(coin(10, 30), Prior(lower=-math.inf))
    assert free.weights["A"] == pytest.approx(-math.log(3), abs=1e-4)


def test_normalizing_makes_each_input_count_once():
    tableaux = contest("A", *([("a", [0], a), ("b", [1], b)] for a, b in [(900, 100), (1, 1)]))
    fit = fit_maxent(tableaux, normalize=True)
    assert fit.predictions[0].predicted == pytest.approx(0.7, abs=1e-4)
    assert (fit.predictions[0].observed, fit.predictions[0].frequency) == (0.9, 900)


def test_categorical_data_has_an_optimum_only_under_a_prior():
    assert fit_maxent(coin(5, 0)).converged
    endless = fit_maxent(coin(5, 0), Prior(math.inf))
    assert endless.outcome is Outcome.STOPPED
    assert "no finite optimum" in endless.notes[0]
    assert fit_maxent(coin(5, 0), Prior(math.inf, upper=4)).converged


@pytest.mark.parametrize("violations", [1e-3, 1e4])
def test_an_infinite_optimum_is_recognised_at_any_scale(violations):
    def fit(losses):
        rows = [("a", [0, 0.1], 5), ("b", [violations, 0.1], losses)]
        return fit_maxent(contest("AB", rows), Prior(math.inf, lower=-math.inf))

    assert fit(1).converged
    assert not fit(0).converged


def test_a_fit_cut_short_says_so_and_bounds_its_distance_from_the_optimum():
    tableaux, prior = problem(9), Prior(0.05)
    short, whole = fit_maxent(tableaux, prior, max_iterations=1), fit_maxent(tableaux, prior)
    assert short.outcome is Outcome.STOPPED
    assert short.certificate.projected_gradient > short.certificate.tolerance
    assert 0 < short.objective - whole.objective <= short.certificate.gap
    assert {estimate.standard_error for estimate in short.estimates} == {None}
    assert whole.certificate.gap < 1e-12


def test_a_fit_pickles():
    fit = fit_maxent(problem(10, hidden=True))
    assert pickle.loads(pickle.dumps(fit)) == fit


def test_priors_take_abbreviations():
    tableaux = replace(coin(3, 1), constraints=Constraints(("No Coda",), ("NC",)))
    assert fit_maxent(tableaux, Prior(fixed={"NC": 4})).weights == {"No Coda": 4}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_maxent(coin(0, 0)), "no output is observed"),
        (lambda: fit_maxent(coin(1e60, 1)), "rescale"),
        (lambda: fit_maxent(coin(1, 1), Prior(mu_of={"a": 1})), 'the prior: .*mean "A"'),
        (lambda: fit_maxent(coin(1, 1), Prior(bias=1)), "which constraints are faithfulness"),
        (lambda: fit_maxent(problem(0), Prior(math.inf, bias=1)), '"C1" to infinity'),
        (lambda: fit_maxent(coin(1, 1), Prior(upper_of={"A": -1})), 'bounds of "A" cross'),
        (lambda: fit_maxent(coin(1, 1), restarts=-1), "restarts must be"),
        (lambda: fit_maxent(coin(1, 1), seed=-1), "seed must be"),
        (lambda: fit_maxent(coin(1, 1), tolerance=math.nan), "tolerance must be"),
        (lambda: Prior(sigma2=0), "sigma2 must be"),
        (lambda: Prior(l1=-1), "l1 must be"),
        (lambda: Prior(lower=math.inf), "lower must be"),
        (lambda: Prior(mu_of={"A": math.nan}), 'for "A", not nan'),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_fit_outlasts_changes_to_the_callers_arrays():
    given = problem(10, hidden=True)
    arrays = {n: getattr(given, n).copy() for n in ("violations", "frequencies", "starts")}
    fit = fit_maxent(replace(given, **arrays))
    for array in arrays.values():
        array[...] = 0
    assert fit == fit_maxent(given)


def test_standard_errors_and_predictions_wait_until_they_are_read(monkeypatch):
    calls = []
    fit, twin = (fit_maxent(problem(0)) for _ in range(2))
    monkeypatch.setattr(
        "otsolve.maxent.likelihood.covariance", lambda *a: calls.append(a) or covariance(*a)
    )
    monkeypatch.setattr(Distribution, "predictions", lambda _: calls.append("predictions") or ())
    assert fit.converged
    assert not calls
    assert fit.estimates[0].standard_error > 0
    assert (fit.confounds, fit.notes, len(calls)) == ((), (), 1)
    assert (fit.predictions, fit.predictions, calls[1:]) == ((), (), ["predictions"])
    assert pickle.loads(pickle.dumps(twin)) == fit


def test_many_tableaux_of_very_unequal_frequency_reach_the_optimum():
    tableaux = problem(6, inputs=6000, width=10)
    tableaux = tableaux.with_frequencies(
        tableaux.frequencies * (1 + 5000 // (1 + tableaux.tableau_of))
    )
    fit = fit_maxent(tableaux, Prior(100))
    assert fit.converged
    assert fit.objective == pytest.approx(scipy_objective(tableaux, 100, 1e-15), abs=1e-4)
