"""The fewest grammars that between them produce a sample, by CP-SAT.

Forms that exclude each other pairwise need a grammar each, which bounds the number from below. The
likelihood method, allowed no noise, bounds it from above. Each number in between is then put to
CP-SAT, with a few forms at first and more only as its rankings miss them, so that the model stays
small. Every refusal raises the lower bound, and the first answer that misses nothing meets it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np

from otsolve.mixture.attribution import Explanation, attributions
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar, ParseTable
from otsolve.mixture.likelihood.search import MixtureSearch
from otsolve.model.arrays import Ints
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.results.mixture import Cover
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.demotion import order_for
from otsolve.runtime.errors import require
from otsolve.runtime.progress import report
from otsolve.typologies.declared import sample_tableaux

_AT_A_TIME = 8
"""Missed forms added to the model in one round."""
_STARTING_INPUTS = 3
"""The most varied inputs from which a set of exclusive forms is grown."""
_FIRST_GUESS = 8
"""The most grammars that the likelihood method is asked for."""


def fewest_grammars(
    tableaux: Tableaux | Project,
    observations: Sequence[Observation] | None = None,
    *,
    effort: float = 20.0,
) -> Cover:
    """As few grammars as produce every observation, with a proof or else a lower bound.

    ``effort`` bounds the search in CP-SAT's deterministic seconds, the same on every machine.

    >>> from otsolve import Observation, Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> cover = fewest_grammars(tableaux, [Observation("a", "ʔa"), Observation("a", "a")])
    >>> len(cover.grammars), cover.proven
    (2, True)
    """
    tableaux, observations = sample_tableaux(tableaux, observations)
    require(effort >= 0, "effort", "zero or more")
    whole = SampleCounts.of(tableaux, observations)
    sample, table, names = whole.keeping(()), whole.table, tableaux.constraints.names
    forms = sample.forms[table.possible[sample.forms]]
    if not forms.size:
        return Cover(names, (), 0, True, attributions(whole, np.empty((len(whole.forms), 0))))
    guess = MixtureSearch(sample, 0.0, _FIRST_GUESS, 0).run().grammars
    grammars, exclusive = _completed(table, forms, list(guess)), _exclusive(table, forms)
    lower, in_model = max(1, len(exclusive)), list(exclusive)
    while lower < len(grammars) and effort > 0:
        report("grammars shown to be needed", lower, len(grammars))
        found, effort = _solve(table, forms, in_model, len(exclusive), lower, effort)
        if found:
            grammars = found
        elif found is not None:
            lower += 1
    explanation = Explanation(sample, grammars, noise=0.0)
    produced = (sample.forms[chances > 0] for chances in explanation.fit.chances.T)
    components = explanation.components(explanation.bases(produced))
    return Cover(names, components, lower, lower == len(grammars), explanation.observations(whole))


def _missed(table: ParseTable, forms: Ints, grammars: Sequence[OtGrammar]) -> Ints:
    for grammar in grammars:
        forms = forms[table.chances(grammar)[forms] == 0]
    return forms


def _completed(table: ParseTable, forms: Ints, grammars: list[OtGrammar]) -> list[OtGrammar]:
    """With more grammars for what these miss, each taking in turn every form that it can."""
    while (forms := _missed(table, forms, grammars)).size:
        profiles = np.unique(table.parse_profile[np.isin(table.parse_form, forms)])
        ercs, heights = table.ercs(profiles), np.diff(table.starts)[table.tableau_of[profiles]]
        ends = heights.cumsum().tolist()
        rows = (1 << ercs.height) - (1 << ends[-1])  # the a priori rankings
        for start, end in pairwise([0, *ends]):
            if order_for(ercs, more := rows | (1 << end) - (1 << start)) is not None:
                rows = more
        grammars.append(table.grammar(order_for(ercs, rows) or ()))
    return grammars


def _exclusive(table: ParseTable, forms: Ints) -> list[int]:
    """Many forms of which no ranking produces two."""
    parses = cache(table.parses)

    def compatible(one: int, other: int) -> bool:
        ways = (table.ercs(np.array(pair)) for pair in product(parses(one), parses(other)))
        return any(order_for(ercs, ercs.demanding) is not None for ercs in ways)

    inputs, best = table.forms.tableau[forms], list[int]()
    for first in np.argsort(-np.bincount(inputs), kind="stable")[:_STARTING_INPUTS]:
        chosen: list[int] = []
        for form in forms[np.argsort(inputs != first, kind="stable")].tolist():
            if not any(compatible(form, other) for other in chosen):
                chosen.append(form)
        best = max(best, chosen, key=len)
    return best


def _solve(
    table: ParseTable, forms: Ints, in_model: list[int], pinned: int, size: int, effort: float
) -> tuple[list[OtGrammar] | None, float]:
    """``size`` grammars for all the forms, none if there are none, or None if effort runs out.

    The effort that is left comes second. ``in_model`` gains each form that had to be modelled. Its
    first ``pinned`` forms exclude each other.
    """
    from ortools.sat.python import cp_model

    from otsolve.ranking.engines.cp import CpRanking, cp_solver

    model = cp_model.CpModel()
    rankings, modelled = [CpRanking(model, table.size) for _ in range(size)], 0
    for ranking in rankings:
        ranking.require(table.a_priori)
    while effort > 0:
        for number, form in enumerate(in_model[modelled:], modelled):
            # Grammars are interchangeable, so the nth form can be left to the first n of them.
            able = rankings[number : number + 1] if number < pinned else rankings[: number + 1]
            ways = []
            for profile in table.parses(form):
                pairs = table.ercs(np.array([profile]))
                ercs = pairs.ercs(pairs.demanding)
                for ranking in able:
                    ways.append(model.new_bool_var(""))
                    ranking.require(ercs, ways[-1])
            model.add_bool_or(ways)
        modelled, solver = len(in_model), cp_solver(effort)
        solver.parameters.linearization_level = solver.parameters.cp_model_probing_level = 0
        status = solver.solve(model)
        effort -= solver.deterministic_time
        if status == cp_model.INFEASIBLE:
            return [], effort
        if status != cp_model.OPTIMAL:
            break
        grammars = [table.grammar(ranking.order(solver)) for ranking in rankings]
        if not (missed := _missed(table, forms, grammars)).size:
            return grammars, effort
        in_model += missed[:: 1 + len(missed) // _AT_A_TIME].tolist()
    return None, 0.0
