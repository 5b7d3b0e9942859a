"""The least that has to be set aside for the rest of the data to be consistent.

Demotion first places what it can without breaking anything, which leaves the solvers only the
observations that are caught in some conflict.
"""

from collections.abc import Sequence
from itertools import chain
from math import ceil

import numpy as np

from otsolve.model.bits import lowest, members
from otsolve.model.erc import ErcSet
from otsolve.model.results.ranking import Repair
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.conditions import Choice
from otsolve.ranking.ercs.demotion import demote, order_for
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import require

_PRECISION = 10**9
"""The solvers need whole costs, so fractional frequencies are scaled to add up to this."""


def repair(data: Tableaux | ErcSet, *, weighted: bool = False, effort: float = 30.0) -> Repair:
    """Set aside the fewest observed forms or ERCs or, if ``weighted``, the fewest tokens.

    A priori rankings are never set aside. ``effort`` bounds the search, in CP-SAT's deterministic
    seconds; if it runs out, the answer is the best found, with a lower bound.

    >>> from otsolve import ErcSet
    >>> [str(pair.erc) for pair in repair(ErcSet.parse("WLe", "LWe", "WLL")).ercs]
    ['LWe']
    """
    require(effort > 0, "effort", "a positive number of seconds")
    evidence = Evidence.of(data)
    table = evidence.conditions.table
    strata, stuck = demote(table, evidence.conditions.rows)
    caught = _caught(evidence, stuck)
    costs = np.ones(len(caught))
    if weighted and isinstance(data, Tableaux):
        costs = data.forms.frequencies[list(caught)]
    a_priori = stuck >> evidence.observed_rows << evidence.observed_rows
    rest, lower_bound, optimal = _search(table, a_priori, list(caught.values()), costs, effort)
    order = list(dict.fromkeys(chain(*strata, rest)))

    violated = table.violated(order)
    failed = [all(option & violated for option in choice) for choice in caught.values()]
    aside = sorted(item for item, fails in zip(caught, failed, strict=True) if fails)
    cost = float(costs[failed].sum())
    return Repair(
        data.constraints.names,
        tuple(map(data.forms.observation, aside)) if isinstance(data, Tableaux) else (),
        tuple(map(evidence.pair, aside)) if isinstance(data, ErcSet) else (),
        cost,
        cost if optimal else min(lower_bound, cost),
        optimal,
        data.constraints.ranking(order),
    )


def _caught(evidence: Evidence, stuck: int) -> dict[int, Choice]:
    """What is left of each form, or each given ERC, that demotion did not satisfy."""
    data, left = evidence.data, evidence.conditions.restricted(stuck)

    def owner(row: int) -> int:
        return row if isinstance(data, ErcSet) else int(data.forms.of[evidence.winners[row]])

    plain: dict[int, int] = {}
    for row in members(left.required & (1 << evidence.observed_rows) - 1):
        plain[owner(row)] = plain.get(owner(row), 0) | 1 << row
    hidden = {owner(lowest(choice[0])): choice for choice in left.choices}
    return {item: (rows,) for item, rows in plain.items()} | hidden


def _search(
    table: ErcTable, a_priori: int, choices: Sequence[Choice], costs: np.ndarray, effort: float
) -> tuple[list[int], float, bool]:
    """The best order found, a lower bound on the cost, and whether the order attains it."""
    if not choices:
        return order_for(table, a_priori) or [], 0, True
    from otsolve.ranking.engines.optimum import Problem, cheapest_order

    whole = (costs == costs.round()).all() and costs.sum() <= _PRECISION
    scale = 1 if whole else _PRECISION / costs.sum()
    problem = Problem(table, a_priori, choices, [ceil(cost * scale) for cost in costs.tolist()])
    order, bound, optimal = cheapest_order(problem, effort)
    return order, float(bound / scale), optimal
