"""Observed against predicted frequencies under a partial order, and the order that fits best."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from otsolve.model.constraints import Domination
from otsolve.model.project import Project
from otsolve.model.results.variation.partial_orders import OrderShape, PartialOrderFit
from otsolve.model.results.variation.selection import SimulatedData
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.selection.frequencies import shares as observed_shares
from otsolve.selection.frequencies import totals
from otsolve.selection.prediction import simulate_data
from otsolve.stochastic.partial_orders.grammar import (
    PartialOrderGrammar,
    at_random,
    candidates_under,
    likeliest_slip,
    of_forms,
    with_slips,
)
from otsolve.stochastic.partial_orders.learner import PartialOrderLearner
from otsolve.stochastic.partial_orders.orders import dominations_of, strata_of


def predict_partial_order(
    tableaux: Tableaux | Project, order: Sequence[str] = (), *, slip: float | None = None
) -> PartialOrderFit:
    """The share of an order's rankings that gives each overt form, counted exactly.

    Args:
        tableaux: The candidates, or a project that declares them. A priori rankings join the order.
        order: Any number of chains, such as ``"A >> {B, C} >> D"``.
        slip: For the likelihood, the probability of a random candidate. By default the likeliest.

    >>> tableaux = Tableaux.from_dict("ABC", {"x": {"a": [1, 0, 0], "b": [0, 1, 1]}})
    >>> [form.predicted for form in predict_partial_order(tableaux, ["A >> B"]).predictions]
    [0.333..., 0.666...]
    """
    listed, notes = candidates_under(tableaux, slip)
    grammar = _grammar(listed, order, slip)
    return replace(_judged(tableaux, listed, grammar, fit_slip=slip is None), notes=notes)


def fit_partial_order(
    tableaux: Tableaux | Project,
    *,
    shape: OrderShape = "strata",
    slip: float | None = None,
    seed: int = 0,
) -> PartialOrderFit:
    """The strata, or the partial order of ``any`` shape, under which the data are likeliest.

    ``slip`` is the probability of a random candidate, which is fitted too unless it is given.
    ``seed`` is for the starts of the search.

    >>> from otsolve import Observation
    >>> tableaux = Tableaux.from_dict("ABC", {"x": {"a": [1, 0, 0], "b": [0, 1, 1]}})
    >>> fit = fit_partial_order(tableaux.observe([Observation("x", "a", 2), Observation("x", "b")]))
    >>> fit.strata, fit.proven
    ((('A', 'B', 'C'),), True)
    """
    learner = PartialOrderLearner(tableaux, shape, slip, seed)
    grammar, proven = learner.search(learner.sample.forms.frequencies)
    fit = _judged(tableaux, learner.sample, grammar, fit_slip=False)
    return replace(fit, shape=shape, proven=proven, notes=tuple(learner.notes))


def simulate_partial_order(
    tableaux: Tableaux | Project,
    order: Sequence[str] = (),
    *,
    slip: float = 0.0,
    n: int | None = None,
    seed: int = 0,
) -> SimulatedData:
    """Draw ``n`` overt forms for each input: by default as many as it has counts, or else 100.

    >>> tableaux = Tableaux.from_dict("AB", {"x": {"a": [1, 0], "b": [0, 1]}})
    >>> simulate_partial_order(tableaux, ["A >> B"]).observations
    (Observation(input='x', output='b', count=100.0, features={}),)
    """
    listed, notes = candidates_under(tableaux, slip)
    return replace(simulate_data(listed, _grammar(listed, order, slip), n, seed), notes=notes)


def _grammar(tableaux: Tableaux, order: Sequence[str], slip: float | None) -> PartialOrderGrammar:
    known = tableaux.constraints
    given = [
        Domination(*known.ranking(pair))
        for chain in order
        for step in pairwise(known.strata(chain, "order"))
        for pair in product(*step)
    ]
    try:
        return PartialOrderGrammar(replace(known, a_priori=(*known.a_priori, *given)), slip or 0.0)
    except InputError as error:
        raise InputError(f"the order counts as a priori rankings: {error}", "order") from None


def _judged(
    data: Tableaux | Project, tableaux: Tableaux, grammar: PartialOrderGrammar, fit_slip: bool
) -> PartialOrderFit:
    forms, constraints = tableaux.forms, tableaux.constraints
    shares, rankings = grammar.shares(tableaux)
    observed = forms.frequencies > 0
    predicted, chances = of_forms(tableaux, shares), of_forms(tableaux, at_random(tableaux))
    slip, log_likelihood, error = grammar.slip, None, None
    if observed.any():
        if fit_slip:
            slip = likeliest_slip(
                forms.frequencies[observed], predicted[observed], chances[observed]
            )
        log_likelihood = with_slips(tableaux, shares, slip).log_likelihood(forms.frequencies)
        heard = (totals(tableaux)[forms.tableau] > 0) & (observed | (predicted > 0))
        error = float(np.abs(observed_shares(tableaux) - predicted)[heard].mean())
    exact = with_slips(tableaux, shares, 0)
    if isinstance(data, Project):  # most of its candidates are neither given nor heard
        shown = np.flatnonzero((shares > 0) | observed[forms.of])
        exact = with_slips(tableaux.take(shown), shares[shown], 0)
    excluded = map(forms.observation, np.flatnonzero(observed & (predicted == 0)).tolist())
    return PartialOrderFit(
        constraints=constraints.names,
        dominations=dominations_of(constraints, grammar.above),
        strata=tuple(tuple(constraints.ranking(some)) for some in strata_of(grammar.above)),
        rankings=rankings,
        slip=float(slip),
        log_likelihood=log_likelihood,
        mean_error=error,
        excluded=tuple(replace(form, row=0) for form in excluded),
        predictions=exact.predictions(),
        parses=exact.parses(),
    )
