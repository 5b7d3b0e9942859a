"""What a model must offer: a grammar that gives probabilities, and a learner that fits one.

Prediction, simulation, cross-validation, comparison and the bootstrap then serve it. A model of
listed candidates takes ``Tableaux`` as its sample, and gives a ``Distribution`` as probabilities.
On a project it may do the same, with whichever candidates can win under it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.prior import Prior
from otsolve.model.results.variation.selection import Confound, Posterior, Prediction
from otsolve.selection.frequencies import AnySample

Ranges = Mapping[str, tuple[float, float]]
"""The least and the greatest value of each weight. A weight is fixed if they are equal."""


class Probabilities(Protocol):
    """What a grammar makes of a sample."""

    def log_likelihood(self, frequencies: Floats, /) -> float:
        """The log likelihood of a frequency for each of the sample's forms."""

    def predictions(self) -> Sequence[Prediction]:
        """The observed and the predicted share of overt forms."""

    def parses(self, observed_only: bool = False) -> Sequence[Posterior]:
        """The probability of each parse given its form, for forms that have several."""

    def draw(self, sizes: Floats, random: "np.random.Generator") -> AnySample:
        """The same inputs, each heard as many times as its size says."""


class ProbabilisticGrammar(Protocol):
    """A grammar that gives each candidate a probability in its tableau."""

    @property
    def weights(self) -> Mapping[str, float]:
        """Its parameters by name, such as weights or ranking values."""

    def probabilities(self, sample: Any, /) -> Probabilities:
        """What it makes of any sample that has its constraints, and is of its learner's kind."""


@dataclass(frozen=True)
class Fitted:
    """A grammar that a learner found, and the log likelihood of its data, without the prior.

    Attributes:
        at_bound: The weights that ended on a bound. Only a refit need give them.
        local: Whether the optimum may be only a local one.
        confounds: The groups of weights that the data leave open.
        notes: What a reader should know before trusting the fit.
    """

    grammar: ProbabilisticGrammar
    log_likelihood: float
    converged: bool = True
    at_bound: frozenset[str] = frozenset()
    local: bool = False
    confounds: Sequence[Confound] = ()
    notes: Sequence[str] = ()


class Learner(Protocol):
    """A model that is set to fit a sample. It and its grammars must pickle.

    Attributes:
        model: The kind of grammar, such as ``MaxEnt``. Only models of one kind can be nested.
        sample: The inputs, with the observed frequencies.
        prior: What is assumed of the weights.
        ranges: In the order of the grammar's weights. One that is absent counts as fixed at 0.
        notes: What a reader should know whatever is fitted, such as a setting with no effect.
    """

    model: str
    sample: AnySample
    prior: Prior
    ranges: Ranges
    notes: Sequence[str] = ()

    def refit(self, frequencies: Floats, near: ProbabilisticGrammar | None = None) -> Fitted:
        """Fit a frequency for each overt form, quickly. ``near`` was fitted to similar data."""

    def fit(self) -> Fitted:
        """Fit the observed frequencies, with any checks that are too slow for every refit."""
        return self.refit(self.sample.forms.frequencies)

    def refit_drawn(self, drawn: Any, near: ProbabilisticGrammar) -> Fitted:
        """Fit a sample that was drawn from ``near``. If it can have new forms, override this."""
        return self.refit(drawn.forms.frequencies, near)

    def parameters(self) -> int:
        """How many numbers it fits."""
        return sum(low < high for low, high in self.ranges.values())
