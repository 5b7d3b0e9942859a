"""How well a partial order of constraints accounts for frequencies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from otsolve.model.constraints import Domination
from otsolve.model.observation import Observation
from otsolve.model.results.outcome import BigInt, Outcome, Result
from otsolve.model.results.variation.selection import Posterior, Prediction

OrderShape = Literal["strata", "any"]


@dataclass(frozen=True, kw_only=True)
class PartialOrderFit(Result):
    """A partial order, given or found, and the share of its rankings that gives each form.

    Attributes:
        constraints: Their names.
        dominations: The order, without those that others entail.
        strata: The same, highest first, if the order is stratified.
        rankings: The number of total orders that it allows.
        shape: What was searched for, or None if the order was given.
        proven: After a search, whether no order of that shape is likelier at this slip rate.
        slip: The probability of a random candidate. It bears only on the log likelihood.
        log_likelihood: Of any frequencies.
        mean_error: The mean distance of a predicted share from the observed, where either is not
            zero and the input was heard.
        excluded: The observed forms that none of the rankings gives.
        predictions: One for each overt form or, in a project, each that is predicted or observed.
        parses: The probability of each parse given its form, for forms that have several.
        notes: What a reader should know before trusting these numbers.
    """

    constraints: tuple[str, ...]
    dominations: tuple[Domination, ...]
    strata: tuple[tuple[str, ...], ...]
    rankings: BigInt
    shape: OrderShape | None = None
    proven: bool | None = None
    slip: float
    log_likelihood: float | None
    mean_error: float | None
    excluded: tuple[Observation, ...] = ()
    predictions: Sequence[Prediction] = ()
    parses: Sequence[Posterior] = ()
    notes: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        """Stopped, if a search could not prove its answer."""
        return Outcome.STOPPED if self.proven is False else Outcome.ANSWERED

    @property
    def order(self) -> tuple[str, ...]:
        """The dominations as ``predict_partial_order`` takes them."""
        return tuple(map(str, self.dominations))
