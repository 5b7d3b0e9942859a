"""The search for a partial order, as a learner for cross-validation and the bootstrap."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from otsolve.model.arrays import Bools, Floats
from otsolve.model.prior import Prior
from otsolve.model.project import Project
from otsolve.model.results.variation.partial_orders import OrderShape
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import LimitError, require, require_choice
from otsolve.selection.frequencies import require_observations
from otsolve.selection.protocol import Fitted, Learner, ProbabilisticGrammar
from otsolve.stochastic.learner import FitSettings, StochasticLearner
from otsolve.stochastic.partial_orders.grammar import (
    PartialOrderGrammar,
    candidates_under,
    likeliest_slip,
)
from otsolve.stochastic.partial_orders.likelihood import Graphs, OrderLikelihood
from otsolve.stochastic.partial_orders.orders import dominations_of
from otsolve.stochastic.partial_orders.search import Found, best_order, best_strata, likeliest_cut

Search = Callable[[OrderLikelihood, np.random.Generator, Bools, bool], Found]

_FIRST_SLIPS = [1e-4, 0.01, 0.2]
_MOST_ROUNDS = 10


class _FittedOrder(NamedTuple):
    above: Bools
    slip: float
    log_likelihood: float = -np.inf
    proven: bool = False


class PartialOrderLearner(Learner):
    """Finds the likeliest strata, or the likeliest order of ``any`` shape.

    With no ``slip`` given, it takes turns: the best order for a slip rate, and the best rate for
    that order. A fit has converged if no order is likelier at its slip rate, and that is proven.
    """

    sample: Tableaux

    def __init__(
        self,
        data: Tableaux | Project,
        shape: OrderShape = "strata",
        slip: float | None = None,
        seed: int = 0,
    ) -> None:
        require_choice(shape, OrderShape, "shape")
        require(seed >= 0, "seed", "zero or more")
        self.sample, self.notes = candidates_under(data, slip)
        require_observations(self.sample.forms.frequencies)
        self._graphs, self._shape, self._slip, self._seed = Graphs(self.sample), shape, slip, seed
        self.model = "Strata" if shape == "strata" else "Partial order"
        self.prior, names = Prior(sigma2=np.inf), self.sample.constraints.names
        self.ranges = dict.fromkeys(names, (0.0, len(names) - 1.0))

    def refit(self, frequencies: Floats, near: ProbabilisticGrammar | None = None) -> Fitted:
        """The best order for some frequencies."""
        grammar, proven = self.search(frequencies)
        log_likelihood = grammar.probabilities(self.sample).log_likelihood(frequencies)
        return Fitted(grammar, log_likelihood, converged=proven, local=not proven)

    def search(self, frequencies: Floats) -> tuple[PartialOrderGrammar, bool]:
        """The best order for some frequencies, and whether it is proven to be."""
        random, given = np.random.default_rng(self._seed), self._slip

        def alternate(search: Search, start: _FittedOrder, thorough: bool) -> _FittedOrder:
            above, slip = start.above, start.slip
            for _ in range(_MOST_ROUNDS):
                likelihood = OrderLikelihood(self._graphs, frequencies, slip)
                above, shares, proven = search(likelihood, random, above, thorough)
                if given is None:
                    slip = likeliest_slip(likelihood.frequencies, shares, likelihood.chances)
                if settled := bool(np.isclose(slip, likelihood.slip, rtol=1e-9, atol=0)):
                    break
            return _FittedOrder(
                above, slip, likelihood.of_shares(shares[:, None])[0], proven and settled
            )

        slips = _FIRST_SLIPS if given is None else [given]
        starts = [_FittedOrder(self._graphs.a_priori, slip) for slip in slips]
        if (values := self._ranking_values(frequencies)) is not None:
            starts = [
                _FittedOrder(
                    likeliest_cut(OrderLikelihood(self._graphs, frequencies, slip), values), slip
                )
                for slip in slips
            ]
        fits = [alternate(best_strata, start, False) for start in starts]
        best = alternate(best_strata, max(fits, key=lambda fit: fit.log_likelihood), True)
        if self._shape == "any":
            starts = [best, *(best._replace(slip=slip) for slip in slips if given is None)]
            fits = [alternate(best_order, start, False) for start in starts]
            best = alternate(best_order, max(fits, key=lambda fit: fit.log_likelihood), True)
        return self._grammar(best.above, best.slip), best.proven

    def _ranking_values(self, frequencies: Floats) -> Floats | None:
        """Those of Stochastic OT, a good start for a search that may be too large to finish."""
        if not self._graphs.small:
            with suppress(LimitError):
                learner = StochasticLearner(self.sample, FitSettings("ot", restarts=0))
                values = learner.refit(frequencies).grammar.weights
                return np.array(list(values.values()))[self._graphs.columns]
        return None

    def _grammar(self, found: Bools, slip: float) -> PartialOrderGrammar:
        """The constraints that never matter stay unranked, or go in the lowest stratum."""
        constraints, columns = self.sample.constraints, self._graphs.columns
        above = np.zeros((len(constraints),) * 2, np.bool_)
        if self._shape == "strata":
            above[columns] = found.any(axis=1, keepdims=True)
        above[np.ix_(columns, columns)] = found
        order = dominations_of(constraints, above)
        return PartialOrderGrammar(replace(constraints, a_priori=order), slip)
