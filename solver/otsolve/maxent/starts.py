"""Good weights to start from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from otsolve.maxent.declared import LatticeLikelihood
from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.maxent.optimize.newton import minimise
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.model.arrays import Floats
from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited, limits
from otsolve.selection.declared import DeclaredSample

_MOST_CONSTRAINTS = 100
_MOST_PARSES = 20_000
_MOST_CELLS = 50_000_000
_MOST_STATES = 2000
_MARGIN = 4
"""By how much each winner beats its losers at the start: enough to keep the chosen parses."""


def starts(
    sample: Tableaux | DeclaredSample,
    likelihood: TableauLikelihood | LatticeLikelihood,
    penalty: Penalty,
    options: SearchOptions,
    near: Floats | None = None,
) -> dict[str, Floats]:
    """The starts to try first, by name. ``near`` is a grammar that was fitted to similar data."""
    found = {"near": near}
    if likelihood.convex and near is None and isinstance(likelihood, TableauLikelihood):
        found["sample"] = _fit_to_sample(likelihood, penalty)
    elif not likelihood.convex and options.solver_start:
        found["solver"] = _solver_start(sample, likelihood.frequencies)
    return {name: weights for name, weights in found.items() if weights is not None}


def _fit_to_sample(likelihood: TableauLikelihood, penalty: Penalty) -> Floats | None:
    """For many tableaux, a fit to a few of them, taken no further than their sampling error."""
    width, many = len(penalty.mu), len(likelihood.tableaux)
    size = max(150, 2 * width, min(4 * width, many // 8), many // 50)
    stride = many // size
    if stride < 4:
        return None
    # A firmer prior restrains the constraints that so few tableaux hardly test.
    firmer = replace(penalty, precision=penalty.precision + stride / 10)
    error = likelihood.observations**0.5
    return minimise(likelihood.thinned(size), firmer, np.zeros(width), error, 30).point.weights


def _solver_start(sample: Tableaux | DeclaredSample, frequencies: Floats) -> Floats | None:
    """Weights under which the commonest forms win, unless there are none or they cost too much.

    The SAT solver picks a parse of each form that one ranking makes optimal, and a linear program
    finds weights for those parses (Potts, Pater, Jesney, Bhatt and Becker 2010). If no ranking will
    do, a short search among other parses follows.
    """
    forms = sample.forms
    order = np.lexsort((-frequencies, forms.tableau))
    commonest = order[np.unique(forms.tableau, return_index=True)[1]]
    winners = np.zeros(len(frequencies))
    winners[commonest] = frequencies[commonest] > 0
    if len(sample.constraints) > _MOST_CONSTRAINTS:
        return None
    try:
        with limited(states=min(_MOST_STATES, limits().states)):
            if isinstance(sample, Tableaux):
                found = _for_tableaux(sample, winners)
            else:
                found = _for_project(sample, winners)
    except LimitError:
        return None
    return None if found is None else _MARGIN * np.array(list(found.values()))


def _for_tableaux(tableaux: Tableaux, winners: Floats) -> Mapping[str, float] | None:
    from otsolve.harmonic.weights import hg_weights

    frequencies, unranked = winners[tableaux.forms.of], Constraints(tableaux.constraints.names)
    parses = np.flatnonzero(frequencies)
    pairs = np.diff(tableaux.starts)[tableaux.tableau_of[parses]].sum()
    if len(parses) > _MOST_PARSES or pairs * len(unranked) > _MOST_CELLS:
        return None
    return hg_weights(replace(tableaux, constraints=unranked, frequencies=frequencies)).weights


def _for_project(sample: DeclaredSample, winners: Floats) -> Mapping[str, float] | None:
    from otsolve.harmonic.declared import weighing
    from otsolve.harmonic.weights import hg_weights
    from otsolve.ranking.declared.error_driven import ListedCandidates, settle

    wins = iter(winners)
    system = sample.observing(
        {form: heard for form, heard in competition.observed.items() if next(wins)}
        for competition in sample.system.competitions
    ).system
    system.constraints = Constraints(sample.constraints.names)
    return settle(ListedCandidates(system), weighing(hg_weights)).weights
