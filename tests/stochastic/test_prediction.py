from dataclasses import replace
from itertools import permutations
from math import factorial

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import otsolve
from otsolve import (
    InputError,
    LimitError,
    Observation,
    StochasticGrammar,
    Tableaux,
    predict_stochastic,
)
from otsolve.formats.grammar import write_praat_grammar
from otsolve.runtime.limits import limited
from tests.praat import run_praat
from tests.running import EXAMPLES
from tests.stochastic.noisy_problems import (
    VARIANTS,
    assert_within_sampling_error,
    brute_force,
    probabilities,
    random_grammar,
    random_tableaux,
)

TWO = Tableaux.from_dict("AB", {"x": {"a": [1, 0], "b": [0, 1], "bounded": [1, 1]}})


@pytest.mark.parametrize("seed", range(4))
def test_stochastic_ot_agrees_with_brute_force(seed):
    tableaux = random_tableaux(seed, constraints=4 + seed)
    grammar = random_grammar(tableaux, seed)
    found = predict_stochastic(tableaux, grammar)
    assert (found.method, found.converged) == ("quadrature", True)
    assert_within_sampling_error(probabilities(found), brute_force(tableaux, grammar), 40_000)


@pytest.mark.parametrize("name", VARIANTS)
def test_each_variety_of_noisy_hg_agrees_with_brute_force(name):
    tableaux = random_tableaux(len(name), constraints=4)
    grammar = random_grammar(tableaux, 0, "hg", VARIANTS[name])
    found, counted = predict_stochastic(tableaux, grammar), brute_force(tableaux, grammar)
    assert found.converged
    assert_within_sampling_error(probabilities(found), counted, 40_000, found.error)


@pytest.mark.parametrize("error", [1e-4, 1e-10])
def test_equal_values_give_each_candidate_its_share_of_the_rankings(error):
    tableaux = random_tableaux(3, sizes=(12, 20), constraints=6, hidden=False)
    shares = np.zeros(len(tableaux.outputs))
    for span in tableaux.spans:
        for order in permutations(range(6)):
            rows = tableaux.dense[span.start : span.stop, order].tolist()
            won = np.array([row == min(rows) for row in rows])
            shares[span.start : span.stop] += won / won.sum() / factorial(6)
    grammar = StochasticGrammar(dict.fromkeys(tableaux.constraints, 100))
    found = predict_stochastic(tableaux, grammar, error=error)
    assert np.abs(probabilities(found) - shares).max() <= found.error <= error


@pytest.mark.parametrize("gap", [0.5, 6, 20])
def test_two_constraints_reverse_as_the_normal_distribution_says(gap):
    found = predict_stochastic(TWO, StochasticGrammar({"A": 100 + gap, "B": 100}))
    assert probabilities(found)[0] == pytest.approx(norm.cdf(-gap / 8**0.5), rel=1e-6)
    assert probabilities(found)[2] == 0


def test_values_far_apart_need_no_larger_grid():
    tableaux = random_tableaux(0)
    near, far = ({f"C{c}": step * (c // 2) for c in range(5)} for step in (40, 1e9))
    found = [probabilities(predict_stochastic(tableaux, StochasticGrammar(v))) for v in (near, far)]
    assert found[0] == pytest.approx(found[1], abs=1e-6)


def test_a_probit_is_within_its_stated_error_of_scipys():
    tableaux = random_tableaux(5, sizes=(4,), constraints=6, hidden=False)
    grammar = random_grammar(tableaux, 1, "hg")
    found = predict_stochastic(tableaux, grammar, error=2e-4)
    weights, marks = np.array(list(grammar.values.values())), tableaux.dense
    for own, probability in enumerate(probabilities(found)):
        rows = np.delete(marks, own, axis=0) - marks[own]
        exact = multivariate_normal(cov=rows @ rows.T, seed=0).cdf(rows @ weights)
        assert probability == pytest.approx(exact, abs=found.error + 2e-5)


def test_a_wide_tableau_of_noisy_hg_is_sampled():
    tableaux = random_tableaux(0, sizes=(40,))
    grammar = random_grammar(tableaux, 0, "hg")
    found, counted = predict_stochastic(tableaux, grammar), brute_force(tableaux, grammar)
    assert found.method == "sampling"
    assert_within_sampling_error(probabilities(found), counted, 40_000, found.error)


@pytest.mark.parametrize("name", ["ot", "classical", "clipped", "exponential"])
def test_probabilities_agree_with_praats_output_distributions(name, tmp_path):
    tableaux = random_tableaux(2, sizes=(2, 4, 6, 8), hidden=False)
    kind = ["ot"] if name == "ot" else ["hg", VARIANTS[name]]
    grammar = replace(random_grammar(tableaux, 2, *kind), noise=2)
    write_praat_grammar(grammar, tableaux, tmp_path / "g.OTGrammar")
    printed = run_praat(
        tmp_path,
        "random_initializeWithSeedUnsafelyButPredictably (1)",
        'Read from file: "g.OTGrammar"',
        "To output Distributions: 50000, 2",
        f"for row to {len(tableaux.outputs)}",
        "count = Get value: row, 1",
        "appendInfoLine: count",
        "endfor",
    )
    found = predict_stochastic(tableaux, grammar)
    counted = np.array(printed, float) / 50_000
    assert_within_sampling_error(probabilities(found), counted, 50_000, found.error)


def test_a_graph_past_the_limit_is_refused_or_sampled_on_request():
    tableaux = random_tableaux(1)
    grammar = random_grammar(tableaux, 1)
    exact = predict_stochastic(tableaux, grammar, sample=True)
    with limited(states=3):
        with pytest.raises(LimitError, match=r'survivor graph of "i\d".*--sample'):
            predict_stochastic(tableaux, grammar)
        sampled = predict_stochastic(tableaux, grammar, sample=True)
    assert (exact.method, sampled.method) == ("quadrature", "sampling")
    assert np.abs(probabilities(sampled) - probabilities(exact)).max() < sampled.error


def test_an_error_out_of_reach_is_not_passed_off_as_reached():
    grammar = StochasticGrammar({"A": 1, "B": 0.5}, "hg", variant=VARIANTS["clipped"])
    found = predict_stochastic(TWO, grammar, error=1e-9)
    assert not found.converged
    assert 1e-9 < found.error < 1e-3


def test_forms_that_no_ranking_gives_are_named_and_left_out_or_slips():
    heard, grammar = TWO.with_frequencies(np.array([3, 4, 2])), StochasticGrammar({"A": 0, "B": 0})
    found = predict_stochastic(heard, grammar)
    assert [(form.output, form.count) for form in found.impossible] == [("bounded", 2)]
    assert found.log_likelihood == pytest.approx(7 * np.log(0.5))
    slipping = predict_stochastic(heard, replace(grammar, slip=0.3))
    assert probabilities(slipping) == pytest.approx([0.45, 0.45, 0.1])
    assert slipping.log_likelihood == pytest.approx(7 * np.log(0.45) + 2 * np.log(0.1))


def test_a_form_too_improbable_to_compute_leaves_the_likelihood_finite():
    heard = TWO.with_frequencies(np.array([1, 4, 0]))
    found = predict_stochastic(heard, StochasticGrammar({"A": 1000, "B": 0}))
    assert found.log_likelihood == pytest.approx(np.log(1e-30))
    assert '"x" → "a"' in found.notes[0]


def test_values_must_keep_the_a_priori_rankings():
    ranked = TWO.declare(a_priori="A >> B")
    with pytest.raises(InputError, match='"A" must be at least 20 above "B", not 5'):
        predict_stochastic(ranked, StochasticGrammar({"A": 105, "B": 100}))
    kept = predict_stochastic(ranked, StochasticGrammar({"A": 120, "B": 100}))
    assert probabilities(kept).tolist() == [0, 1, 0]


@pytest.mark.parametrize("name", ["ot", "classical", "clipped", "exponential"])
@pytest.mark.parametrize("slip", [0, 0.1])
def test_a_project_gives_what_all_its_candidates_would(name, slip):
    project = otsolve.read_project(EXAMPLES / "codas.toml").observe([Observation("bad", "bat")])
    listed = otsolve.generate_tableaux(project, candidates="all")
    grammar = random_grammar(listed, 0, *(["ot"] if name == "ot" else ["hg", VARIANTS[name]]))
    grammar = replace(grammar, slip=slip)
    found, whole = (predict_stochastic(data, grammar) for data in (project, listed))
    given = {(form.input, form.output): form.predicted for form in found.predictions}
    for form in whole.predictions:
        assert given.get((form.input, form.output), 0) == pytest.approx(form.predicted, abs=1e-6)


def test_simulated_data_follow_the_probabilities_and_the_seed():
    tableaux = random_tableaux(0)
    grammar = random_grammar(tableaux, 0)
    drawn = otsolve.simulate_stochastic(tableaux, grammar, n=40_000, seed=5)
    assert drawn == otsolve.simulate_stochastic(tableaux, grammar, n=40_000, seed=5)
    shares = tableaux.observe(drawn.observations).forms.frequencies / 40_000
    assert_within_sampling_error(shares, brute_force(tableaux, grammar), 20_000)


@pytest.mark.parametrize(
    ("grammar", "options", "message"),
    [
        (StochasticGrammar({"A": 1}), {}, 'no value for "B"'),
        (StochasticGrammar({"A": 1, "B": 1, "Bb": 1}), {}, 'no constraint "Bb"'),
        (StochasticGrammar({"A": 1, "B": 1}), {"error": 0}, "error must be"),
        (StochasticGrammar({"A": 1, "B": 1}, "hg"), {"sample": True}, "sample must be"),
    ],
)
def test_bad_arguments_are_named(grammar, options, message):
    with pytest.raises(InputError, match=message):
        predict_stochastic(TWO, grammar, **options)
