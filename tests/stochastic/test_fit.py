from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

import otsolve
from otsolve import InputError, NoiseVariant, StochasticGrammar, Tableaux, fit_stochastic
from otsolve.runtime.limits import limited
from tests.running import EXAMPLES
from tests.stochastic.noisy_problems import (
    VARIANTS,
    probabilities,
    random_grammar,
    random_tableaux,
)

TWO = Tableaux.from_dict("AB", {"x": {"a": [1, 0], "b": [0, 1], "bounded": [1, 1]}})
CLASSICAL = NoiseVariant()


def simulated(tableaux, grammar, n, seed=0):
    drawn = otsolve.simulate_stochastic(tableaux, grammar, n=n, seed=seed)
    return tableaux.observe(drawn.observations)


def values(grammar):
    return np.array(list(grammar.values.values()))


@pytest.mark.parametrize(
    ("name", "model", "least"),
    [
        ("finnish", "ot", -903.6),
        ("finnish", "hg", -925),
        ("hungarian", "ot", -792.2),
        ("hungarian", "hg", -693.2),
    ],
)
def test_real_data_reach_the_best_likelihood_of_the_online_learners(corpus, name, model, least):
    fit = fit_stochastic(otsolve.read_tableaux(corpus / f"otsoft/{name}.txt"), model)
    assert fit.converged
    assert fit.log_likelihood >= least


def test_one_ranking_has_the_probits_estimate_and_standard_error():
    fit = fit_stochastic(TWO.with_frequencies(np.array([30, 70, 0])))
    z = norm.ppf(0.7)
    error = (0.3 * 0.7 / 100) ** 0.5 / norm.pdf(z)
    assert values(fit) == pytest.approx([100 + z * 2**0.5, 100 - z * 2**0.5], abs=1e-4)
    assert fit.estimates[0].standard_error == pytest.approx(error * 2**0.5, rel=1e-3)
    assert (fit.parameters, fit.groups, fit.slip) == (1, (("A", "B"),), 0)
    assert fit.aic == pytest.approx(2 - 2 * (30 * np.log(0.3) + 70 * np.log(0.7)))


def test_two_candidates_in_noisy_hg_are_a_probit_regression():
    tableaux = otsolve.read_tableaux(EXAMPLES / "deletion.txt")
    rows = tableaux.dense[1::2] - tableaux.dense[::2]
    rows, counts = rows / np.linalg.norm(rows, axis=1)[:, None], tableaux.frequencies

    def loss(weights):
        return -counts[::2] @ norm.logcdf(rows @ weights) - counts[1::2] @ norm.logcdf(
            -rows @ weights
        )

    fit = fit_stochastic(tableaux, "hg", variant=CLASSICAL, negative=True)
    assert fit.log_likelihood == pytest.approx(-minimize(loss, np.zeros(5)).fun, abs=1e-4)


@pytest.mark.parametrize("model", ["ot", "hg"])
def test_values_are_recovered_and_95_percent_intervals_cover_them(model):
    tableaux = random_tableaux(7, sizes=(2, 3) * 8, constraints=4, hidden=False)
    truth = [101.5, 100.5, 99.5, 98.5] if model == "ot" else [2.0, 1.5, 1.0, 0.7]
    grammar = StochasticGrammar(dict(zip(tableaux.constraints, truth, strict=True)), model)
    options = {"restarts": 0} if model == "ot" else {"variant": CLASSICAL}
    fits = [
        fit_stochastic(simulated(tableaux, grammar, 60, s), model, **options) for s in range(60)
    ]
    covered = [
        [e.low <= x <= e.high for e, x in zip(f.estimates, truth, strict=True)] for f in fits
    ]
    assert 0.91 <= np.mean(covered) <= 0.985
    assert np.mean([values(fit) for fit in fits], axis=0) == pytest.approx(truth, abs=0.05)


@pytest.mark.parametrize("name", ["ot", "classical", "clipped", "exponential", "cells, clipped"])
def test_hidden_structure_is_fitted_as_well_as_by_the_true_grammar_and_predicts_new_inputs(name):
    tableaux, unseen = (
        random_tableaux(4, sizes=(5,) * 10, constraints=3),
        random_tableaux(9, constraints=3),
    )
    kind = ["ot"] if name == "ot" else ["hg", VARIANTS[name]]
    grammar = random_grammar(tableaux, 1, *kind)
    heard = simulated(tableaux, grammar, 400)
    fit = fit_stochastic(
        heard, grammar.model, noise=grammar.noise, variant=grammar.variant, restarts=1
    )
    assert fit.converged
    assert fit.parses
    assert fit.log_likelihood > otsolve.predict_stochastic(heard, grammar).log_likelihood - 0.5
    ours, true = (otsolve.predict_stochastic(unseen, each) for each in (fit.grammar, grammar))
    assert probabilities(ours) == pytest.approx(probabilities(true), abs=0.05)


def test_a_sampled_fit_of_stochastic_ot_is_close_to_the_exact_one():
    tableaux = random_tableaux(2, constraints=4)
    heard = simulated(tableaux, random_grammar(tableaux, 0), 300)
    with limited(states=1):
        sampled = fit_stochastic(heard, sample=True, restarts=0)
    assert (sampled.method, sampled.converged) == ("sampling", True)
    judged = otsolve.predict_stochastic(heard, sampled.grammar).log_likelihood
    assert judged == pytest.approx(fit_stochastic(heard).log_likelihood, abs=0.3)


@pytest.mark.parametrize("name", ["classical", "clipped"])
def test_with_no_variety_named_the_one_behind_the_data_is_chosen(name):
    tableaux = random_tableaux(1, sizes=(2, 3) * 5, constraints=3, hidden=False)
    grammar = StochasticGrammar({"C0": 0.3, "C1": 1, "C2": 0.5}, "hg", variant=VARIANTS[name])
    fit = fit_stochastic(simulated(tableaux, grammar, 500), "hg")
    assert fit.variant == grammar.variant
    assert "clip" in fit.notes[0].lower()


def test_forms_that_no_ranking_gives_are_named_and_set_the_slip_rate():
    fit = fit_stochastic(TWO.with_frequencies(np.array([25, 70, 5])))
    assert [form.output for form in fit.impossible] == ["bounded"]
    assert (fit.slip, fit.parameters) == (pytest.approx(0.15), 2)
    assert probabilities(fit) == pytest.approx([0.25, 0.7, 0.05], abs=1e-5)


@pytest.mark.parametrize(("low", "middle", "high"), [(0, 1, 2), (0.1, 0.2, 0.3)])
def test_a_candidate_between_two_others_never_wins_in_classical_noisy_hg(low, middle, high):
    rows = {"a": [high, low], "b": [low, high], "between": [middle, middle]}
    line = Tableaux.from_dict("AB", {"x": rows})
    fit = fit_stochastic(line.with_frequencies(np.array([25, 70, 5])), "hg", variant=CLASSICAL)
    assert ([form.output for form in fit.impossible], fit.slip) == (
        ["between"],
        pytest.approx(0.15),
    )


def test_data_that_are_all_impossible_still_get_an_answer():
    fit = fit_stochastic(TWO.with_frequencies(np.array([0, 0, 5])))
    assert fit.log_likelihood == pytest.approx(5 * np.log(0.99 / 3))


@pytest.mark.parametrize(("model", "gap"), [("ot", 20), ("hg", 1)])
def test_a_priori_rankings_hold_against_the_data(model, gap):
    tableaux = Tableaux.from_dict(
        "ABC", {"x": {"a": [1, 0, 0], "b": [0, 0, 1]}, "y": {"a": [0, 1, 0], "b": [0, 0, 1]}}
    )
    heard = tableaux.with_frequencies(np.array([80, 20, 30, 70])).declare(a_priori="A >> B")
    fit = fit_stochastic(heard, model, variant=CLASSICAL)
    assert fit.converged
    assert fit.values["A"] - fit.values["B"] == pytest.approx(gap)
    for change in -0.1, 0.1:
        moved = replace(fit.grammar, values={**fit.values, "C": fit.values["C"] + change})
        assert otsolve.predict_stochastic(heard, moved).log_likelihood < fit.log_likelihood


def test_a_ranking_that_never_varies_gets_no_standard_error():
    rows = {"x": {"a": [1, 0, 0], "b": [0, 1, 0]}, "y": {"a": [1, 0, 0], "b": [0, 0, 1]}}
    fit = fit_stochastic(Tableaux.from_dict("ABC", rows).with_frequencies(np.array([4, 6, 50, 0])))
    assert fit.converged
    assert [estimate.standing for estimate in fit.estimates] == ["free", "free", "confounded"]
    assert probabilities(fit) == pytest.approx([0.4, 0.6, 1, 0], abs=1e-4)


def test_proportions_are_fitted_but_have_no_errors_or_criteria():
    fit = fit_stochastic(TWO.with_frequencies(np.array([0.3, 0.7, 0])))
    assert probabilities(fit)[0] == pytest.approx(0.3, abs=1e-3)
    assert (fit.aic, fit.estimates[0].standard_error) == (None, None)


@pytest.mark.parametrize("model", ["ot", "hg"])
def test_the_noise_only_sets_the_scale(model):
    tableaux = otsolve.read_tableaux(EXAMPLES / "deletion.txt")
    small, large = (fit_stochastic(tableaux, model, noise=n, variant=CLASSICAL) for n in (0.01, 50))
    assert probabilities(small) == pytest.approx(probabilities(large), abs=2e-3)


def test_a_project_is_fitted_as_all_its_candidates_are_or_says_that_it_is_not():
    project = otsolve.read_project(EXAMPLES / "codas.toml")
    fit, whole = map(
        fit_stochastic, [project, otsolve.generate_tableaux(project, candidates="all")]
    )
    assert fit.slip > 0
    assert (fit.values, fit.log_likelihood) == (whole.values, whole.log_likelihood)
    with limited(cells=100_000):
        assert "too many to list" in fit_stochastic(project).notes[0]


def test_a_clipped_fit_does_not_depend_on_the_scale_of_the_violations():
    tableaux = otsolve.read_tableaux(EXAMPLES / "deletion.txt")
    scaled = replace(tableaux, violations=tableaux.dense / 1000)
    options = {"variant": NoiseVariant(clip=True), "restarts": 0}
    one, other = (fit_stochastic(each, "hg", **options) for each in (tableaux, scaled))
    assert one.log_likelihood == pytest.approx(other.log_likelihood, abs=0.01)


def test_noisy_hg_clips_where_a_projects_candidates_are_too_many_to_list():
    project = otsolve.read_project(EXAMPLES / "codas.toml")
    project = replace(project, inputs=("badagabadagabad",))
    with limited(cells=1_000_000):
        with pytest.raises(otsolve.LimitError, match=r"any candidate win.*--clip"):
            fit_stochastic(project, "hg", variant=CLASSICAL)
        assert "clipped at 0: without that" in fit_stochastic(project, "hg", restarts=0).notes[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"negative": True}, "negative must be"),
        ({"variant": NoiseVariant(clip=True)}, "variant must be"),
        ({"noise": 0}, "noise must be"),
        ({"restarts": -1}, "restarts must be"),
        ({"sigma2": 0}, "sigma2 must be"),
        ({"model": "maxent"}, "model must be one of ot, hg"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        fit_stochastic(TWO.with_frequencies(np.array([3, 7, 0])), **options)


def test_there_must_be_observations():
    with pytest.raises(InputError, match="no output is observed"):
        fit_stochastic(TWO)
