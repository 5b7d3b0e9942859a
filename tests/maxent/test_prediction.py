import math

import numpy as np
import pytest

from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.prediction import predict_maxent
from otsolve.maxent.selection import simulate_maxent
from otsolve.runtime.errors import InputError
from tests.maxent.maxent_problems import coin, contest, plain_loss, problem, weights


def test_a_grammar_predicts_what_it_was_fitted_to():
    tableaux = problem(20, hidden=True)
    fit = fit_maxent(tableaux)
    assert predict_maxent(tableaux, fit.weights).predictions == fit.predictions
    warm = predict_maxent(tableaux, fit.weights, temperature=2.5)
    assert warm.log_likelihood == pytest.approx(-plain_loss(tableaux, weights(fit) / 2.5))


def test_new_tableaux_need_no_frequencies_nor_the_same_column_order():
    new = contest("BA", [("a", [1, 0], 0), ("b", [0, 1], 0)])
    prediction = predict_maxent(new, {"A": math.log(3), "B": 0})
    assert [form.predicted for form in prediction.predictions] == pytest.approx([0.75, 0.25])
    assert prediction.log_likelihood is None


@pytest.mark.parametrize(("weight", "temperature"), [(1e308, 1), (1e3, 1e-308)])
def test_nothing_overflows(weight, temperature):
    tableaux = contest("A", [("a", [5], 1), ("b", [9], 1), ("b", [20], 1)])
    with np.errstate(over="raise", invalid="raise"):
        prediction = predict_maxent(tableaux, {"A": weight}, temperature=temperature)
        assert [form.predicted for form in prediction.predictions] == [1, 0]
        assert sum(parse.probability for parse in prediction.parses) == pytest.approx(1)
    assert math.isfinite(prediction.log_likelihood)


def test_simulated_data_recovers_its_grammar():
    tableaux = problem(21, inputs=30)
    truth = dict(zip(tableaux.constraints, [0.2, 0.5, 1, 1.5, 2], strict=True))
    sample = simulate_maxent(tableaux, truth, n=100_000)
    assert fit_maxent(tableaux.observe(sample.observations)).weights == pytest.approx(
        truth, abs=0.02
    )
    assert sample == simulate_maxent(tableaux, truth, n=100_000)
    assert sample != simulate_maxent(tableaux, truth, n=100_000, seed=1)


@pytest.mark.parametrize(
    ("tableaux", "size"), [(coin(7, 5), 12), (coin(0, 0), 100), (coin(0.5, 0.5), 100)]
)
def test_a_simulation_is_as_large_as_the_counts(tableaux, size):
    assert sum(heard.count for heard in simulate_maxent(tableaux, {"A": 1}).observations) == size


@pytest.mark.parametrize(
    ("grammar", "options", "message"),
    [
        ({}, {}, 'no weight for "A"'),
        ({"A": 1, "Aa": 1}, {}, 'no constraint "Aa" .did you mean "A"'),
        ({"A": math.nan}, {}, "must be finite"),
        ({"A": 1}, {"temperature": 0}, "temperature must be"),
    ],
)
@pytest.mark.parametrize("operation", [predict_maxent, simulate_maxent])
def test_bad_input_is_refused(operation, grammar, options, message):
    with pytest.raises(InputError, match=message):
        operation(coin(0, 0), grammar, **options)
