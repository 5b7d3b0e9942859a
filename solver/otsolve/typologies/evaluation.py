"""Picking the winners of tableaux under a given ranking or given weights."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from otsolve.model.arrays import Bools, Ints
from otsolve.model.results.typology import Evaluation
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.runtime.errors import InputError, require
from otsolve.typologies.evaluator import least_in_tableau, narrowed, optimal

_ROUNDING = 1e-12
"""Penalties that differ by less than this share of their size are a tie, as 0.1 + 0.2 and 0.3."""


def evaluate(
    tableaux: Tableaux, *, ranking: Sequence[str] = (), weights: Mapping[str, float] | None = None
) -> Evaluation:
    """The winners under a ranking of all the constraints, or under a weight for each.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> evaluate(tableaux, ranking=["Onset", "Dep"]).winners
    ('ʔa',)
    """
    require(bool(ranking) != bool(weights), "ranking", "given, or else weights, but not both")
    constraints, fatal, penalties = tableaux.constraints, np.empty(0, np.int64), np.empty(0)
    if weights:
        by_column = dict(
            zip(_all_columns(tableaux, weights, "weights"), weights.values(), strict=True)
        )
        require(all(map(math.isfinite, by_column.values())), "weights", "finite numbers")
        weights = {name: float(by_column[column]) for column, name in enumerate(constraints)}
        for d in constraints.a_priori:
            in_line = weights[d.higher] >= weights[d.lower]
            require(in_line, "weights", f"in line with the a priori ranking {d}")
        order = sorted(range(len(constraints)), key=lambda column: -by_column[column])
        penalties = tableaux.violations @ np.array(list(weights.values()))
        least = least_in_tableau(penalties, tableaux.starts)
        won = penalties <= least + _ROUNDING * np.abs(least)
    else:
        order = _all_columns(tableaux, ranking, "ranking")
        for erc, domination in zip(a_priori_ercs(constraints), constraints.a_priori, strict=True):
            require(erc.holds(order), "ranking", f"in line with the a priori ranking {domination}")
        fatal = _fatal_columns(tableaux, order)
        won = fatal < 0
    candidates, forms = np.flatnonzero(won), tableaux.forms
    lost = (forms.frequencies > 0) & (np.bincount(forms.of[candidates], minlength=len(forms)) == 0)
    by_tableau = np.split(candidates, np.searchsorted(candidates, tableaux.starts[1:-1]))
    return Evaluation(
        tableaux,
        constraints.ranking(order),
        tuple(joined(map(tableaux.label, tied.tolist())) for tied in by_tableau),
        tuple(candidates.tolist()),
        tuple(fatal.tolist()),
        weights or None,
        tuple(penalties.tolist()),
        tuple(tableaux.inputs[t] for t in np.unique(forms.tableau[lost]).tolist()),
    )


def winners(tableaux: Tableaux, order: Iterable[int]) -> Bools:
    """Whether each candidate wins under the ranking with these columns, highest first."""
    won: Bools = optimal(narrowed(tableaux.dense), tableaux.starts, np.array([[*order]]))[0]
    return won


def joined(labels: Iterable[str]) -> str:
    """One label for candidates that win together."""
    return " ~ ".join(dict.fromkeys(labels))


def _fatal_columns(tableaux: Tableaux, order: list[int]) -> Ints:
    """The highest column in which each candidate differs from its tableau's winner, or -1."""
    marks = narrowed(tableaux.dense)
    [won] = optimal(marks, tableaux.starts, np.array([order]))
    candidates = np.flatnonzero(won)
    best = candidates[candidates.searchsorted(tableaux.starts[:-1])]
    differs = marks != marks[best][tableaux.tableau_of]
    return np.where(won, -1, np.take(order, differs.take(order, axis=1).argmax(axis=1)))


def _all_columns(tableaux: Tableaux, names: Iterable[str], field: str) -> list[int]:
    columns = tableaux.constraints.columns(names, field)
    if missing := sorted(set(range(len(tableaux.constraints))) - set(columns)):
        left_out = ", ".join(tableaux.constraints.ranking(missing))
        raise InputError(f"{left_out} left out of the {field} (name every constraint)", field)
    return columns
