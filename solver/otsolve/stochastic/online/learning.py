"""Online learning: the Gradual Learning Algorithm, the perceptron, and error-driven demotion."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from otsolve.maxent.optimize.penalty import by_column, by_name
from otsolve.maxent.prediction import predict_maxent
from otsolve.model.arrays import Floats, Ints
from otsolve.model.constraints import Constraints
from otsolve.model.grammar import Grammar
from otsolve.model.project import Project
from otsolve.model.results.variation.online import (
    LearningRun,
    OnlineLearning,
    OnlineModel,
    UpdateRule,
)
from otsolve.model.results.variation.selection import PredictedForms
from otsolve.model.results.variation.stochastic import StochasticPrediction
from otsolve.model.stochastic import CLASSICAL, NoiseVariant, StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require, require_choice
from otsolve.runtime.progress import report
from otsolve.selection.frequencies import require_observations
from otsolve.stochastic.a_priori import Gaps
from otsolve.stochastic.candidates import candidates_for
from otsolve.stochastic.grammar import NoisyTableaux, noisy_tableaux
from otsolve.stochastic.online.curves import Course
from otsolve.stochastic.online.evaluation import RankedEvaluation, WeightedEvaluation
from otsolve.stochastic.online.rules import RULES, Bounds
from otsolve.stochastic.online.runs import Training
from otsolve.stochastic.prediction import predicted

_PLASTICITIES = 1.0, 0.1, 0.01, 0.001
_PLASTICITY_NOISE = 0.1
_RANKING_VALUE = 100.0
_TIES_ONLY = 1e-6
"""The noise that stands in for none, so that equal values still fall in a random order."""
_LARGEST = 1e6
_MOST_TRIALS = 10**12


def learn_online(
    tableaux: Tableaux | Project,
    *,
    model: OnlineModel = "ot",
    rule: UpdateRule | None = None,
    start: Mapping[str, float] | None = None,
    bias: float = 0.0,
    noise: float | None = None,
    variant: NoiseVariant = CLASSICAL,
    negative: bool = False,
    plasticity: Sequence[float] | None = None,
    trials: Sequence[int] = (100_000,),
    plasticity_noise: float | None = None,
    runs: int = 10,
    seed: int = 0,
) -> OnlineLearning:
    """Learn from forms drawn one at a time by their frequencies, several times over.

    Args:
        tableaux: The candidates, or a project that declares them, with the observed frequencies.
        model: Stochastic OT, Noisy HG or MaxEnt.
        rule: By default ``boersma`` for OT. Weights are learned by the ``perceptron``.
        start: The first values. Those not named are 100 in OT, and otherwise 0.
        bias: How much higher than that the markedness constraints start.
        noise: The evaluation noise. By default it is that of ``StochasticGrammar``.
        variant: In Noisy HG, whether noisy weights are clipped or exponential.
        negative: Let weights go below zero.
        plasticity: That of each stage. By default 1, 0.1, 0.01 and 0.001, as in Praat.
        trials: The trials in each stage: one number for all, or one for each.
        plasticity_noise: The standard deviation of a step, relative to it. By default 0.1.
        runs: How many learners to run. Each has its own data and noise.
        seed: For those. A run does not depend on how many others there are.

    >>> tableaux = Tableaux.from_dict(
    ...     ["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}}, winners={"at": "at"})
    >>> learn_online(tableaux, rule="demotion", trials=[50]).values
    {'NoCoda': 80.0, 'Max': 100.0}
    """
    rule = _rule_for(model, rule)
    if rule == "demotion":
        given = {"noise": noise, "plasticity": plasticity, "plasticity_noise": plasticity_noise}
        for name, value in given.items():
            require(value is None, name, "left out for demotion, which moves by whole strata")
        plasticity, plasticity_noise = [1.0], 0.0
    plasticities, ends = _schedule(plasticity or _PLASTICITIES, trials)
    scatter = _PLASTICITY_NOISE if plasticity_noise is None else plasticity_noise
    require(0 <= scatter <= 1, "plasticity_noise", "between 0 and 1")
    require(runs > 0, "runs", "one or more")
    require(seed >= 0, "seed", "zero or more")
    kind = _kind(model, noise, variant)
    unbounded = model == "ot" or variant.exponential
    require(not (negative and unbounded), "negative", "left to weights that are not exponential")

    noisy = noisy_tableaux(tableaux, kind, model == "ot", seed) if kind else None
    listed = noisy.tableaux if noisy else candidates_for(tableaux, Grammar({}))
    constraints, frequencies = listed.constraints, listed.forms.frequencies
    require_observations(frequencies)
    first = _start(constraints, start or {}, _RANKING_VALUE if model == "ot" else 0.0, bias)
    least = np.zeros(len(constraints)) + (-np.inf if negative or unbounded else 0)
    require((first >= least).all(), "start", "zero or more for weights (or allow --negative)")
    gap = Gaps(constraints, kind).least * kind.sigma if kind else 0
    sigma = kind.sigma if kind else None
    training = Training(
        RankedEvaluation(listed, sigma)
        if sigma and model == "ot"
        else WeightedEvaluation(listed, sigma, variant),
        RULES[rule],
        Bounds(constraints, least, gap),
        first,
        frequencies[frequencies > 0] / frequencies.sum(),
        ends,
        plasticities,
        scatter,
    )
    return _scored(Course(training, runs, seed), listed, noisy, kind, rule)


def _rule_for(model: OnlineModel, rule: UpdateRule | None) -> UpdateRule:
    require_choice(model, OnlineModel, "model")
    if rule is None:
        return "boersma" if model == "ot" else "perceptron"
    require_choice(rule, UpdateRule, "rule")
    expectation = "perceptron for the models hg and maxent, and any other for ot"
    require((rule == "perceptron") == (model != "ot"), "rule", expectation)
    return rule


def _kind(
    model: OnlineModel, noise: float | None, variant: NoiseVariant
) -> StochasticGrammar | None:
    """The grammar to learn, without its values, or None for MaxEnt."""
    if model == "maxent":
        require(noise is None, "noise", "left out for MaxEnt, which has none")
        require(variant == CLASSICAL, "variant", "left to Noisy HG")
        return None
    require(
        variant.shares_weights, "variant", "one with the noise on the weights, to be learned online"
    )
    return StochasticGrammar({}, model, _TIES_ONLY if noise == 0 else noise, variant)


def _schedule(plasticity: Sequence[float], trials: Sequence[int]) -> tuple[Floats, Ints]:
    """The plasticity of each stage, and the number of trials by its end."""
    require(all(0 < p <= _LARGEST for p in plasticity), "plasticity", "above 0, and at most 1e6")
    require(all(0 < n <= _MOST_TRIALS for n in trials), "trials", "between 1 and 1e12")
    expectation = f"one number, or as many as there are stages ({len(plasticity)})"
    require(len(trials) in (1, len(plasticity)), "trials", expectation)
    return np.array(plasticity, float), np.resize(trials, len(plasticity)).cumsum()


def _start(
    constraints: Constraints, start: Mapping[str, float], usual: float, bias: float
) -> Floats:
    require(abs(bias) <= _LARGEST, "bias", "between -1e6 and 1e6")
    require(all(abs(v) <= _LARGEST for v in start.values()), "start", "between -1e6 and 1e6")
    values = by_column(constraints, start, usual, "start")
    if bias:
        values += bias * ~np.array(constraints.faithful("a bias"))
    return values


def _scored(
    course: Course,
    tableaux: Tableaux,
    noisy: NoisyTableaux | None,
    kind: StochasticGrammar | None,
    rule: UpdateRule,
) -> OnlineLearning:
    def predict(values: Mapping[str, float]) -> StochasticPrediction | PredictedForms:
        if kind and noisy:
            return predicted(noisy, replace(kind, values=values), None, observed_only=True)
        return predict_maxent(tableaux, values)

    runs: list[LearningRun] = []
    for last, errors, at in zip(
        course.values[-1].T, course.errors, course.last_errors, strict=True
    ):
        values = by_name(tableaux.constraints, last)
        runs.append(
            LearningRun(values, predict(values).log_likelihood or 0.0, int(errors), int(at))
        )
        report("runs scored", len(runs), len(course.errors))
    best = int(np.argmax([run.log_likelihood for run in runs]))
    prediction = predict(runs[best].values)
    result = OnlineLearning(
        model=kind.model if kind else "maxent",
        rule=rule,
        noise=kind.sigma if kind else None,
        variant=kind.variant if kind else CLASSICAL,
        best=best,
        values=runs[best].values,
        log_likelihood=runs[best].log_likelihood,
        runs=tuple(runs),
        curve=tuple(course.points(tableaux)),
        predictions=prediction.predictions,
        parses=prediction.parses,
    )
    if isinstance(prediction, PredictedForms):
        return result
    notes = prediction.notes
    if prediction.method != "quadrature" and prediction.error > _TIES_ONLY:
        notes += (f"The probabilities are estimates, each to within {prediction.error:.1g}.",)
    return replace(result, impossible=prediction.impossible, notes=notes)
