"""Picking the winners of tableaux under a given ranking or given weights."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, pairwise

import numpy as np

from otsolve.model.arrays import Bools, Ints, narrowed
from otsolve.model.constraints import Constraints
from otsolve.model.erc import Erc
from otsolve.model.project import Project
from otsolve.model.results.evaluation import Evaluation
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.bounding import contender_profiles
from otsolve.ranking.ercs.demotion import order_for
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import InputError, require
from otsolve.typologies.declared import ranked_tableaux, weighted_tableaux
from otsolve.typologies.evaluator import least_in_tableau, optimal

_ROUNDING = 1e-12
"""Penalties that differ by less than this share of their size are a tie, as 0.1 + 0.2 and 0.3."""


def evaluate(
    tableaux: Tableaux | Project,
    *,
    ranking: str | Sequence[str | Sequence[str]] = (),
    weights: Mapping[str, float] | None = None,
) -> Evaluation:
    """The winners under a ranking of all the constraints, or under a weight for each.

    A ranking is typed, or is a list of names or of strata. A stratum stands for every order of its
    constraints that the a priori rankings allow. Where those orders disagree, the input is
    ``undecided``, and its winners are all the candidates that win under any of them.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> evaluate(tableaux, ranking="Onset >> Dep").winners
    ('ʔa',)
    >>> unranked = evaluate(tableaux, ranking=[("Onset", "Dep")])
    >>> unranked.winners, unranked.undecided
    (('a ~ ʔa',), ('a',))
    """
    require(bool(ranking) != bool(weights), "ranking", "given, or else weights, but not both")
    if isinstance(tableaux, Project) and not tableaux.phonology:
        tableaux = tableaux.listed()
    return _weighted(tableaux, weights) if weights else _ranked(tableaux, ranking)


def winners(tableaux: Tableaux, order: Iterable[int]) -> Bools:
    """Whether each candidate wins under the ranking with these columns, highest first."""
    won: Bools = optimal(narrowed(tableaux.dense), tableaux.starts, np.array([[*order]]))[0]
    return won


def joined(labels: Iterable[str]) -> str:
    """One label for candidates that win together."""
    return " ~ ".join(dict.fromkeys(labels))


def _weighted(tableaux: Tableaux | Project, given: Mapping[str, float]) -> Evaluation:
    constraints = tableaux.constraints
    by_column = dict(zip(constraints.columns(given, "weights"), given.values(), strict=True))
    _require_all(constraints, by_column, "weights")
    require(all(map(math.isfinite, by_column.values())), "weights", "finite numbers")
    weights = {name: float(by_column[column]) for column, name in enumerate(constraints)}
    for d in constraints.a_priori:
        in_line = weights[d.higher] >= weights[d.lower]
        require(in_line, "weights", f"in line with the a priori ranking {d}")
    order = sorted(range(len(constraints)), key=lambda column: -by_column[column])
    vector = np.array(list(weights.values()))
    if isinstance(tableaux, Project):
        tableaux = weighted_tableaux(tableaux, vector)
    penalties = tableaux.violations @ vector
    least = least_in_tableau(penalties, tableaux.starts)
    found = _evaluation(tableaux, order, penalties <= least + _ROUNDING * np.abs(least))
    return replace(found, weights=weights, penalties=tuple(penalties.tolist()))


def _ranked(
    tableaux: Tableaux | Project, ranking: str | Sequence[str | Sequence[str]]
) -> Evaluation:
    constraints = tableaux.constraints
    strata = list(filter(None, constraints.strata(ranking)))
    order = list(chain(*strata))
    _require_all(constraints, order, "ranking")
    depth = {constraints.names[c]: n for n, stratum in enumerate(strata) for c in stratum}
    for d in constraints.a_priori:
        in_line = depth[d.higher] <= depth[d.lower]
        require(in_line, "ranking", f"in line with the a priori ranking {d}")
    if len(strata) < len(order):
        return _stratified(tableaux, strata)
    if isinstance(tableaux, Project):
        tableaux = ranked_tableaux(tableaux, order)
    fatal = _fatal_columns(tableaux, order)
    return replace(_evaluation(tableaux, order, fatal < 0), fatal=tuple(fatal.tolist()))


def _stratified(tableaux: Tableaux | Project, strata: list[list[int]]) -> Evaluation:
    """The winners are the contenders, given that each stratum outranks the next."""
    constraints, size = tableaux.constraints, len(tableaux.constraints)
    given = a_priori_ercs(constraints)
    for higher, lower in pairwise(strata):
        below = sum(1 << column for column in lower)
        given += [Erc(1 << column, below, size) for column in higher]
    ercs = ErcTable.of(given, size)
    order = order_for(ercs, ercs.demanding)
    assert order is not None
    if isinstance(tableaux, Project):
        tableaux = ranked_tableaux(tableaux, order, given)
    profiles = [contender_profiles(tableaux.dense[s.start : s.stop], given) for s in tableaux.spans]
    won = np.concatenate(profiles) >= 0
    return replace(
        _evaluation(tableaux, order, won),
        fatal=tuple(np.where(won, -1, _fatal_columns(tableaux, order)).tolist()),
        strata=tuple(tuple(constraints.ranking(stratum)) for stratum in strata),
        undecided=tuple(compress(tableaux.inputs, (own.max() > 0 for own in profiles))),
    )


def _evaluation(tableaux: Tableaux, order: list[int], won: Bools) -> Evaluation:
    candidates, forms = np.flatnonzero(won), tableaux.forms
    lost = (forms.frequencies > 0) & (np.bincount(forms.of[candidates], minlength=len(forms)) == 0)
    labels = list(map(tableaux.label, candidates.tolist()))
    bounds = pairwise(candidates.searchsorted(tableaux.starts).tolist())
    return Evaluation(
        tableaux,
        tableaux.constraints.ranking(order),
        tuple(joined(labels[start:end]) for start, end in bounds),
        tuple(candidates.tolist()),
        errors=tuple(tableaux.inputs[t] for t in np.unique(forms.tableau[lost]).tolist()),
    )


def _fatal_columns(tableaux: Tableaux, order: list[int]) -> Ints:
    """The highest column in which each candidate differs from its tableau's winner, or -1."""
    marks = narrowed(tableaux.dense)
    [won] = optimal(marks, tableaux.starts, np.array([order]))
    candidates = np.flatnonzero(won)
    best = candidates[candidates.searchsorted(tableaux.starts[:-1])]
    differs = marks != marks[best][tableaux.tableau_of]
    return np.where(won, -1, np.take(order, differs.take(order, axis=1).argmax(axis=1)))


def _require_all(constraints: Constraints, columns: Iterable[int], field: str) -> None:
    if missing := sorted(set(range(len(constraints))) - set(columns)):
        left_out = ", ".join(constraints.ranking(missing))
        raise InputError(f"{left_out} left out of the {field} (name every constraint)", field)
