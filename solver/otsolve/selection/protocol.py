"""What a model must offer: a grammar that gives probabilities, and a learner that fits one.

Prediction, simulation, cross-validation, comparison and the bootstrap then serve it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from otsolve.model.arrays import Floats
from otsolve.model.prior import Prior
from otsolve.model.results.selection import Confound
from otsolve.model.tableaux import Tableaux
from otsolve.selection.distribution import Distribution

Ranges = Mapping[str, tuple[float, float]]
"""The least and the greatest value of each weight. A weight is fixed if they are equal."""


class ProbabilisticGrammar(Protocol):
    """A grammar that gives each candidate a probability in its tableau."""

    @property
    def weights(self) -> Mapping[str, float]:
        """Its parameters by name, such as weights or ranking values."""

    def probabilities(self, tableaux: Tableaux) -> Distribution:
        """What it makes of any tableaux that have its constraints."""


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
    """A model that is set to fit some tableaux. It and its grammars must pickle.

    Attributes:
        model: The kind of grammar, such as ``MaxEnt``. Only models of one kind can be nested.
        tableaux: The candidates, with the observed frequencies.
        prior: What is assumed of the weights.
        ranges: In the order of the grammar's weights. One that is absent counts as fixed at 0.
        notes: What a reader should know whatever is fitted, such as a setting with no effect.
    """

    model: str
    tableaux: Tableaux
    prior: Prior
    ranges: Ranges
    notes: Sequence[str] = ()

    def refit(self, frequencies: Floats, near: ProbabilisticGrammar | None = None) -> Fitted:
        """Fit a frequency for each overt form, quickly. ``near`` was fitted to similar data."""

    def fit(self) -> Fitted:
        """Fit the observed frequencies, with any checks that are too slow for every refit."""
        return self.refit(self.tableaux.forms.frequencies)


def parameters(learner: Learner) -> int:
    """How many weights a learner fits."""
    return sum(low < high for low, high in learner.ranges.values())
