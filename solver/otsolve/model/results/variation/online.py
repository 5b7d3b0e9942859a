"""The course of online learning, and where it ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from otsolve.model.grammar import Grammar
from otsolve.model.observation import Observation
from otsolve.model.results.outcome import Result
from otsolve.model.results.variation.selection import Posterior, Prediction
from otsolve.model.stochastic import NoiseVariant, StochasticGrammar

OnlineModel = Literal["ot", "hg", "maxent"]
UpdateRule = Literal["boersma", "magri", "weighted", "demotion", "perceptron"]


@dataclass(frozen=True)
class LearningRun:
    """Where one run ended.

    Attributes:
        values: Its ranking values or weights.
        log_likelihood: Of the data under them, leaving out the forms that are impossible.
        errors: The number of trials on which it erred.
        last_error: The last of those trials, counting from 1, or 0 if there were none.
    """

    values: Mapping[str, float]
    log_likelihood: float
    errors: int
    last_error: int


@dataclass(frozen=True)
class CurvePoint:
    """All the runs, after some trials.

    Attributes:
        error_rate: The share of errors in the trials since the last point.
        input_error_rates: The same for each of the commonest inputs, if it came up 20 times.
        values: The mean over the runs.
        low, high: The 5th and 95th percentiles.
    """

    trials: int
    error_rate: float
    input_error_rates: Mapping[str, float]
    values: Mapping[str, float]
    low: Mapping[str, float]
    high: Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class OnlineLearning(Result):
    """Several runs of an online learner.

    Attributes:
        model, rule, variant: The learner.
        noise: The standard deviation of the evaluation noise. MaxEnt has none.
        best: The position in ``runs`` of the one with the highest likelihood.
        values, log_likelihood, predictions, parses: Those of that run.
        curve: The learning curve. Its last point is the end of learning.
        impossible: The observed forms that no ranking or weights can give.
        notes: What a reader should know before trusting these numbers.
    """

    model: OnlineModel
    rule: UpdateRule
    noise: float | None
    variant: NoiseVariant
    best: int
    values: Mapping[str, float]
    log_likelihood: float
    runs: tuple[LearningRun, ...]
    curve: tuple[CurvePoint, ...]
    impossible: tuple[Observation, ...] = ()
    predictions: Sequence[Prediction] = ()
    parses: Sequence[Posterior] = ()
    notes: tuple[str, ...] = ()

    @property
    def grammar(self) -> Grammar | StochasticGrammar:
        """The grammar of the best run."""
        if self.model == "maxent":
            return Grammar(self.values)
        return StochasticGrammar(self.values, self.model, self.noise, self.variant)
