"""The fewest grammars that between them produce a sample, by CP-SAT.

Forms that exclude each other pairwise need a grammar each, which bounds the number from below. The
likelihood method, allowed no noise, bounds it from above. Each number in between is then put to
CP-SAT, with a few forms at first and more only as its rankings miss them, so that the model stays
small. Every refusal raises the lower bound, and the first answer that misses nothing meets it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from otsolve.mixture.attribution import Explanation, attributions, basis_of
from otsolve.mixture.likelihood.search import Search
from otsolve.mixture.proportions import fit_proportions
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Language, Space
from otsolve.model.arrays import Ints
from otsolve.model.observation import Observation
from otsolve.model.results.mixture import Cover
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.demotion import demote, order_for
from otsolve.runtime.errors import require
from otsolve.runtime.progress import report

_AT_A_TIME = 8
"""Missed forms added to the model in one round."""
_SEEDS = 3
"""The most varied inputs from which a set of exclusive forms is grown."""
_FIRST_GUESS = 8
"""The most grammars that the likelihood method is asked for."""


def fewest_grammars(
    tableaux: Tableaux, observations: Sequence[Observation] | None = None, *, effort: float = 20.0
) -> Cover:
    """As few grammars as produce every observation, with a proof or else a lower bound.

    ``effort`` bounds the search in CP-SAT's deterministic seconds, the same on every machine.

    >>> from otsolve import Observation, Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> cover = fewest_grammars(tableaux, [Observation("a", "ʔa"), Observation("a", "a")])
    >>> len(cover.grammars), cover.proven
    (2, True)
    """
    require(effort >= 0, "effort", "zero or more")
    whole = Sample.of(tableaux, observations)
    sample, space = whole.keeping(()), whole.space
    forms = sample.forms[space.possible[sample.forms]]
    if not forms.size:
        return Cover(
            tableaux.constraints.names, (), 0, True, attributions(whole, [()] * len(whole.forms))
        )
    guess = Search(sample, 0.0, _FIRST_GUESS, 0).run().languages
    languages, exclusive = _completed(space, forms, list(guess)), _exclusive(space, forms)
    lower, asked = max(1, len(exclusive)), list(exclusive)
    while lower < len(languages) and effort > 0:
        report("grammars shown to be needed", lower, len(languages))
        found, effort = _solve(space, forms, asked, len(exclusive), lower, effort)
        if found:
            languages = found
        elif found is not None:
            lower += 1
    chances = np.array([space.chances(language)[sample.forms] for language in languages])
    produced = (sample.forms[own > 0] for own in chances)
    ercs = [basis_of(space, *pair) for pair in zip(languages, produced, strict=True)]
    explanation = Explanation(fit_proportions(sample, chances.T, 0.0, 1e-6), languages, ercs)
    return Cover(
        tableaux.constraints.names,
        explanation.grammars(),
        lower,
        lower == len(languages),
        explanation.observations(whole),
    )


def _missed(space: Space, forms: Ints, languages: Sequence[Language]) -> Ints:
    for language in languages:
        forms = forms[space.chances(language)[forms] == 0]
    return forms


def _completed(space: Space, forms: Ints, languages: list[Language]) -> list[Language]:
    """With more grammars for what these miss, each taking in turn every form that it can."""
    while (forms := _missed(space, forms, languages)).size:
        profiles = np.unique(space.parse_profile[np.isin(space.parse_form, forms)])
        table, heights = space.table(profiles), np.diff(space.starts)[space.tableau[profiles]]
        live, row = (1 << table.height) - (1 << int(heights.sum())), 0
        for height in heights.tolist():
            if not demote(table, more := live | (1 << height) - 1 << row)[1]:
                live = more
            row += height
        languages.append(space.language(order_for(table, live) or ()))
    return languages


def _exclusive(space: Space, forms: Ints) -> list[int]:
    """Many forms of which no ranking produces two."""
    parses = cache(space.parses)

    def compatible(one: int, other: int) -> bool:
        tables = map(space.table, map(np.array, product(parses(one), parses(other))))
        return any(not demote(table, table.demanding)[1] for table in tables)

    inputs, best = space.tableaux.forms.tableau[forms], list[int]()
    for seed in np.argsort(-np.bincount(inputs), kind="stable")[:_SEEDS]:
        chosen: list[int] = []
        for form in forms[np.argsort(inputs != seed, kind="stable")].tolist():
            if not any(compatible(form, other) for other in chosen):
                chosen.append(form)
        best = max(best, chosen, key=len)
    return best


def _solve(
    space: Space, forms: Ints, asked: list[int], pinned: int, size: int, effort: float
) -> tuple[list[Language] | None, float]:
    """``size`` grammars for all the forms, none if there are none, or None if effort runs out.

    ``asked`` gains the forms that had to be modelled, and its first ``pinned`` exclude each other.
    The effort that is left comes second.
    """
    from ortools.sat.python import cp_model

    from otsolve.ranking.engines.cp import CpRanking, cp_solver

    model = cp_model.CpModel()
    rankings, modelled = [CpRanking(model, space.size) for _ in range(size)], 0
    for ranking in rankings:
        ranking.require(space.a_priori)
    while effort > 0:
        for number, form in enumerate(asked[modelled:], modelled):
            # Grammars are interchangeable, so the nth form can be left to the first n of them.
            able = rankings[number : number + 1] if number < pinned else rankings[: number + 1]
            ways = []
            for profile in space.parses(form):
                table = space.table(np.array([profile]))
                ercs = table.ercs(table.demanding)
                for ranking in able:
                    ways.append(model.new_bool_var(""))
                    ranking.require(ercs, ways[-1])
            model.add_bool_or(ways)
        modelled, solver = len(asked), cp_solver(effort)
        solver.parameters.linearization_level = solver.parameters.cp_model_probing_level = 0
        status = solver.solve(model)
        effort -= solver.deterministic_time
        if status == cp_model.INFEASIBLE:
            return [], effort
        if status != cp_model.OPTIMAL:
            break
        languages = [space.language(ranking.order(solver)) for ranking in rankings]
        if not (missed := _missed(space, forms, languages)).size:
            return languages, effort
        asked += missed[:: 1 + len(missed) // _AT_A_TIME].tolist()
    return None, 0.0
