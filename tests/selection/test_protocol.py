"""All five operations on a model that is not MaxEnt, judged by its closed forms.

The model is a variable rule: an input's first candidate has probability ``rate``, its second has
the rest, and any others never win.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.stats import power_divergence

from otsolve.maxent.fit import MaxentLearner
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.model.prior import Prior
from otsolve.render.notebook import to_html
from otsolve.runtime.errors import InputError
from otsolve.selection.bootstrap import bootstrap
from otsolve.selection.comparison import compare_models
from otsolve.selection.distribution import Distribution
from otsolve.selection.prediction import predict_forms, simulate_data
from otsolve.selection.protocol import Fitted, Learner
from otsolve.selection.validation import cross_validate
from tests.maxent.maxent_problems import contest


@dataclass
class Rule:
    weights: dict

    def probabilities(self, tableaux):
        rate = self.weights["rate"]
        place = np.arange(len(tableaux.outputs)) - tableaux.starts[tableaux.tableau_of]
        logs = np.select([place == 0, place == 1], np.log([rate, 1 - rate]), -np.inf)
        return Distribution(tableaux, logs)


class RuleLearner(Learner):
    model = "variable rule"

    def __init__(self, tableaux, low=0.001, high=0.999):
        self.sample, self.ranges = tableaux, {"rate": (low, high)}
        self.prior = Prior(math.inf, lower=low, upper=high)

    def refit(self, frequencies, near=None):
        applied = frequencies[self.sample.forms.starts[:-1]].sum()
        rate = float(np.clip(applied / frequencies.sum(), *self.ranges["rate"]))
        rule = Rule({"rate": rate})
        held = frozenset(["rate"] if rate in self.ranges["rate"] else [])
        return Fitted(rule, rule.probabilities(self.sample).log_likelihood(frequencies), True, held)


def heard(applied, not_applied):
    """``never`` has two parses, and no probability."""
    rows = [("ta", [0], applied), ("tak", [1], not_applied), ("never", [2], 0), ("never", [3], 0)]
    return contest("A", rows)


def test_prediction():
    result = predict_forms(heard(6, 3), Rule({"rate": 0.8}))
    assert [form.predicted for form in result.predictions] == pytest.approx([0.8, 0.2, 0])
    assert result.log_likelihood == pytest.approx(6 * math.log(0.8) + 3 * math.log(0.2))
    assert result.parses == ()
    assert "0.800" in to_html(result)
    assert "MaxEnt" not in to_html(result)


def test_simulation():
    result = simulate_data(heard(0, 0), Rule({"rate": 0.8}), 100_000, seed=0)
    counts = {each.output: each.count for each in result.observations}
    assert counts == pytest.approx({"ta": 80_000, "tak": 20_000}, abs=500)
    assert "tak" in to_html(result)


def test_cross_validation_beside_maxent():
    tableaux = heard(6, 3)
    maxent = MaxentLearner(tableaux, Prior(fixed={"A": 0}), SearchOptions())
    result = cross_validate([maxent, RuleLearner(tableaux)], 9, None, seed=0)
    assert sorted(result.scores[1].folds) == pytest.approx(np.log([2 / 8] * 3 + [5 / 8] * 6))
    assert result.scores[0].held_out == pytest.approx(math.log(1 / 4))
    assert "Best model: variable rule" in to_html(result)
    with pytest.raises(InputError, match="same counts"):
        cross_validate([maxent, RuleLearner(heard(3, 6))], 2, None, seed=0)


def test_comparison_nests_only_models_of_one_kind():
    tableaux = heard(30, 18)
    learners = {
        "free": RuleLearner(tableaux),
        "even": RuleLearner(tableaux, 0.5, 0.5),
        "uniform": MaxentLearner(tableaux, Prior(fixed={"A": 0}), SearchOptions()),
        "any rate": RuleLearner(tableaux, 0, 1),
    }
    result = compare_models(learners)
    judge = power_divergence([30, 18], lambda_="log-likelihood")
    assert [(t.smaller, t.larger) for t in result.tests] == [("even", "free"), ("even", "any rate")]
    assert result.tests[0].p_value == pytest.approx(judge.pvalue)
    assert result.models[1].aic == pytest.approx(96 * math.log(2))
    assert "uniform" in to_html(result)


@pytest.mark.parametrize("resample", ["tokens", "model"])
def test_the_bootstrap(resample):
    result = bootstrap(RuleLearner(heard(300, 100)), 400, resample, 0.95, seed=0)
    [spread] = result.spreads
    assert (spread.constraint, spread.weight, spread.at_bound) == ("rate", 0.75, 0)
    assert spread.standard_error == pytest.approx(math.sqrt(0.75 * 0.25 / 400), rel=0.1)
    assert "rate" in to_html(result)


def test_a_held_out_form_may_be_impossible():
    tableaux = replace(heard(6, 3), frequencies=np.array([6, 3, 1, 1]))
    [score] = cross_validate([RuleLearner(tableaux)], 2, None, seed=0).scores
    assert score.held_out == -math.inf
