"""MaxEnt on projects, judged by tableaux that a plain recursion lists in full."""

import pickle
from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

import otsolve
from otsolve import Candidate, Markedness, MaxentModel, Observation, Prior, Tableau, Tableaux
from otsolve.maxent.declared import LEAST, MOST, LatticeLikelihood
from otsolve.maxent.fit import MaxentLearner
from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.selection.declared import sample_of
from otsolve.selection.validation import cross_validate
from tests.phonology.systems import every_candidate, random_project
from tests.running import EXAMPLES

PRIOR = Prior(4)
SEEDS = range(16)


@cache
def both(seed, tokens=40):
    """A project, its tableaux, and the weights that drew their observations."""
    project, random = random_project(seed), Random(seed)
    listed = (
        Tableau(
            w, [Candidate(o, marks, 0, parse) for o, parse, marks in every_candidate(project, w)]
        )
        for w in project.inputs
    )
    tableaux = Tableaux.of(project.constraints, listed)
    weights = {name: random.uniform(0.5, 3) for name in project.constraints}
    heard = otsolve.simulate_maxent(tableaux, weights, n=tokens, seed=seed).observations
    return project.observe(heard), tableaux.observe(heard), weights


def by_form(result):
    return {(form.input, form.output): form for form in result.predictions}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_loss_and_its_derivatives(seed):
    project, tableaux, weights = both(seed)
    sample, point = sample_of(project), np.array(list(weights.values())) - 1
    ours = LatticeLikelihood(sample, sample.forms.frequencies)
    judge = TableauLikelihood(tableaux, tableaux.forms.frequencies).at(point)
    assert ours.at(point).value == pytest.approx(judge.value)
    assert ours.at(point).gradient == pytest.approx(judge.gradient, abs=1e-9)
    assert ours.at(point).hessian(0) == pytest.approx(judge.hessian(0), abs=1e-8)
    forms = map(tableaux.forms.parses, np.flatnonzero(tableaux.forms.frequencies))
    assert ours.convex == (not any(np.ptp(tableaux.dense[f], axis=0).any() for f in forms))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fit_has_the_weights_errors_and_confounds_of_the_full_tableaux(seed):
    project, tableaux, _ = both(seed)
    prior = Prior() if seed % 2 else PRIOR
    ours, judge = otsolve.fit_maxent(project, prior), otsolve.fit_maxent(tableaux, prior)
    assert ours.converged
    assert (ours.objective, ours.bic) == pytest.approx((judge.objective, judge.bic))
    assert ours.confounds == judge.confounds
    for found, expected in zip(ours.estimates, judge.estimates, strict=True):
        assert found.weight == pytest.approx(expected.weight, abs=0.02 if seed % 2 else 1e-5)
        if not seed % 2:
            assert (found.standard_error or 0) == pytest.approx(expected.standard_error or 0, 1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_predictions_are_the_observed_forms_and_the_likeliest_others(seed):
    project, tableaux, weights = both(seed, 3)
    ours, judge = (otsolve.predict_maxent(d, weights, temperature=0.7) for d in (project, tableaux))
    assert ours.log_likelihood == pytest.approx(judge.log_likelihood)
    found, expected = by_form(ours), by_form(judge)
    assert len(found) == len(ours.predictions)
    others = Counter(form.input for form in found.values() if not form.frequency)
    for key, form in expected.items():
        if key in found:
            assert found[key] == replace(form, predicted=pytest.approx(form.predicted))
        else:
            assert not form.frequency
            assert form.predicted < LEAST or others[form.input] == MOST
    posteriors = Counter()
    for parse in judge.parses:
        posteriors[parse.input, parse.output, parse.hidden] += parse.probability
    likely = {key: p for key, p in posteriors.items() if key[:2] in found and LEAST <= p < 1 - 1e-9}
    listed = {(p.input, p.output, p.hidden): p.probability for p in ours.parses}
    assert listed == pytest.approx(likely)


@pytest.mark.parametrize("seed", range(4))
def test_simulation_draws_from_all_the_candidates(seed):
    project, tableaux, weights = both(seed)
    drawn = otsolve.simulate_maxent(project, weights, n=100_000).observations
    for form in otsolve.predict_maxent(tableaux.observe(drawn), weights).predictions:
        assert form.observed == pytest.approx(form.predicted, abs=0.007)
    as_observed = otsolve.simulate_maxent(project, weights).observations
    assert sum(heard.count for heard in as_observed) == 40 * len(project.inputs)


@pytest.mark.parametrize("split", ["tokens", "inputs"])
def test_a_project_and_its_tableaux_score_alike_on_the_same_folds(split):
    learners = [MaxentLearner(data, PRIOR, SearchOptions()) for data in both(1)[:2]]
    ours, judge = cross_validate(learners, 3, split, seed=0).scores
    assert ours.folds == pytest.approx(judge.folds)


def test_dropping_each_constraint():
    ours, judge = (otsolve.drop_one_maxent(data, PRIOR).tests for data in both(1)[:2])
    assert [t.statistic for t in ours] == pytest.approx([t.statistic for t in judge], abs=1e-5)


def test_projects_are_nested_only_if_gen_and_the_shared_constraints_are_the_same():
    large = both(1)[0]
    first, *rest = large.phonology.markedness

    def tests(**changes):
        other = replace(large, phonology=replace(large.phonology, **changes))
        models = [MaxentModel("large", large), MaxentModel("other", other)]
        return [(test.smaller, test.larger) for test in otsolve.compare_maxent(models).tests]

    assert tests(markedness=tuple(rest)) == [("other", "large")]
    assert tests(markedness=(Markedness(first.name, "# i"),)) == []
    wider = replace(large.phonology.changes, insert="a i t d")
    assert tests(markedness=tuple(rest), changes=wider) == []


@pytest.mark.parametrize("resample", ["tokens", "model"])
def test_the_bootstrap_agrees_with_the_standard_errors(resample):
    project = both(1, 300)[0]
    options = {"restarts": 0, "solver_start": False}
    spreads = otsolve.bootstrap_maxent(project, PRIOR, replicates=30, resample=resample, **options)
    estimates = otsolve.fit_maxent(project, PRIOR).estimates
    pairs = [
        (spread.standard_error, estimate.standard_error)
        for spread, estimate in zip(spreads.spreads, estimates, strict=True)
        if (estimate.standard_error or 1) < 0.3
    ]
    assert len(pairs) > 1
    assert [a for a, _ in pairs] == pytest.approx([b for _, b in pairs], rel=0.4)


def test_a_learner_can_go_to_another_process():
    learner = MaxentLearner(both(1)[0], PRIOR, SearchOptions())
    fitted = learner.fit()
    assert pickle.loads(pickle.dumps(learner)).fit() == fitted


def test_feet_are_found_for_words_too_long_to_list():
    project = otsolve.read_project(EXAMPLES / "ngx.toml")
    heard = project.observe(Observation("σσ" * n, "σˈσ" * n) for n in (1, 2, 3))
    fit = otsolve.fit_maxent(heard, Prior(fixed={"AFL": 0, "AFR": 0}))
    best = otsolve.predict_maxent(replace(project, inputs=("σσ" * 20,)), fit.weights).predictions[0]
    assert (best.output, best.predicted) == ("σˈσ" * 20, pytest.approx(1, abs=0.05))


def test_what_cannot_be_fitted_is_refused():
    project = both(1)[0]
    with pytest.raises(otsolve.InputError, match="no output is observed"):
        otsolve.fit_maxent(project.observe([]), restarts=1)
    with pytest.raises(otsolve.InputError, match="GEN cannot make this"):
        otsolve.fit_maxent(project.observe({project.inputs[0]: "dadadadadada"}))
