"""The least that has to be set aside for the rest of the data to be consistent.

Demotion first places what it can without breaking anything, which leaves the solvers only the
observations that take part in some conflict.
"""

from functools import partial
from itertools import chain

import numpy as np

from otsolve.model.bits import RowSet, lowest, members
from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.results.ranking import Repair
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import nothing_observed
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.demotion import demote, order_for
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.runtime.errors import require


def repair(
    data: Tableaux | ErcSet | Project, *, weighted: bool = False, effort: float = 30.0
) -> Repair:
    """Set aside the fewest observed forms or ERCs or, if ``weighted``, the fewest tokens.

    A priori rankings are never set aside. ``effort`` bounds the search, in CP-SAT's deterministic
    seconds; if it runs out, the answer is the best found, with a lower bound.

    >>> from otsolve import ErcSet
    >>> [str(pair.erc) for pair in repair(ErcSet.parse("WLe", "LWe", "WLL")).ercs]
    ['LWe']
    """
    require(effort > 0, "effort", "a positive number of seconds")
    if isinstance(data, Project):
        from otsolve.ranking.declared.error_driven import Question, RankedEval

        return Question[Repair](
            partial(repair, weighted=weighted, effort=effort),
            lambda found: RankedEval.of(data.constraints, found.ranking),
            lambda found: {observation.input for observation in found.observations},
        ).ask(data)
    evidence = Evidence.of(data)
    table = evidence.conditions.table
    strata, residue = demote(table, evidence.conditions.rows)
    unsatisfied = _unsatisfied(evidence, residue)
    costs = np.ones(len(unsatisfied))
    if weighted and isinstance(data, Tableaux):
        costs = data.forms.frequencies[list(unsatisfied)]
    soft = Conditions(table, residue & ~evidence.observed, tuple(unsatisfied.values()))
    rest, lower_bound, optimal = order_for(table, soft.required) or [], 0.0, True
    if unsatisfied:
        from otsolve.ranking.engines.optimum import cheapest_order

        rest, lower_bound, optimal = cheapest_order(soft, costs, effort)
    order = list(dict.fromkeys(chain(*strata, rest)))

    violated = table.violated(order)
    failed = [all(option & violated for option in choice) for choice in unsatisfied.values()]
    aside = sorted(item for item, fails in zip(unsatisfied, failed, strict=True) if fails)
    cost = float(costs[failed].sum())
    return Repair(
        data.constraints.names,
        tuple(map(data.forms.observation, aside)) if isinstance(data, Tableaux) else (),
        tuple(map(evidence.pair, aside)) if isinstance(data, ErcSet) else (),
        cost,
        cost if optimal else min(lower_bound, cost),
        optimal,
        data.constraints.ranking(order),
        nothing_observed(data),
    )


def _unsatisfied(evidence: Evidence, residue: RowSet) -> dict[int, Choice]:
    """What is left of each form, or each given ERC, that demotion did not satisfy."""
    data, left = evidence.data, evidence.conditions.restricted(residue)

    def owner(row: int) -> int:
        return row if isinstance(data, ErcSet) else int(data.forms.of[evidence.winners[row]])

    plain: dict[int, RowSet] = {}
    for row in members(left.required & evidence.observed):
        plain[owner(row)] = plain.get(owner(row), 0) | 1 << row
    hidden = {owner(lowest(choice[0])): choice for choice in left.choices}
    return {item: (rows,) for item, rows in plain.items()} | hidden
