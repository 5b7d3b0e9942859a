"""The ranking that fails the cheapest set of choices, by MaxSAT and then by CP-SAT.

Each choice has a switch that excuses it, and the cost of the switches that are on is minimised.
Core-guided MaxSAT (RC2; Ignatiev, Morgado and Marques-Silva 2019) proves a few exceptions among
much data at once, but has no ranking to show until it ends. If it does not end soon CP-SAT takes
over, which improves on a ranking for as long as it may.
"""

from collections.abc import Sequence
from math import ceil

from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF, IDPool

from otsolve.model.arrays import Floats
from otsolve.ranking.engines.sat import SatRanking
from otsolve.ranking.engines.selection import MOST_CONSTRAINTS
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import order_for

_PRECISION = 10**9
"""The solvers need whole costs, so fractional ones are scaled to add up to this."""
_CONFLICTS = 2000
"""What MaxSAT may spend for each second of effort."""


def cheapest_order(
    conditions: Conditions, costs: Floats, effort: float
) -> tuple[list[int], float, bool]:
    """The best order found, a lower bound on the cost, and whether the order attains it.

    The required rows must hold. Each choice may fail, at its cost.
    """
    whole = (costs == costs.round()).all() and costs.sum() <= _PRECISION
    scale = 1 if whole else _PRECISION / costs.sum()
    scaled = [ceil(cost * scale) for cost in costs.tolist()]
    narrow, columns = conditions.narrowed()
    encodable = len(columns) <= MOST_CONSTRAINTS["sat"]
    order, proved = _by_maxsat(narrow, scaled, effort) if encodable else (None, 0)
    if order:
        return conditions.widened(order, columns), float(proved / scale), True
    order, bound, optimal = _by_cp_sat(narrow, scaled, proved, effort)
    return conditions.widened(order, columns), float(bound / scale), optimal


class _SpentError(Exception):
    """The solver's budget ran out."""


class _Budgeted(RC2Stratified):  # type: ignore[misc]
    def get_core(self) -> None:
        if self.oracle.get_status() is None:  # RC2 would take the last core for a new one
            raise _SpentError
        super().get_core()


def _by_maxsat(
    conditions: Conditions, costs: Sequence[int], effort: float
) -> tuple[list[int] | None, int]:
    table, pool, formula = conditions.table, IDPool(), WCNF()
    ranking = SatRanking(pool, table.size)
    formula.hard += [*ranking.total_order(), *ranking.clauses(table.ercs(conditions.required))]
    for choice, cost in zip(conditions.choices, costs, strict=True):
        excused = pool.id()
        formula.hard += ranking.one_of(table, choice, excused)
        formula.append([-excused], weight=cost)
    formula.nv = pool.top
    with _Budgeted(formula, solver="glucose4") as solver:
        solver.oracle.conf_budget(1 + int(min(effort * _CONFLICTS, 1e9)))
        try:
            return ranking.order(solver.compute(expect_interrupt=True)), solver.cost
        except _SpentError:
            return None, solver.cost


def _by_cp_sat(
    conditions: Conditions, costs: Sequence[int], proved: int, effort: float
) -> tuple[list[int], float, bool]:
    from ortools.sat.python import cp_model

    from otsolve.ranking.engines.cp import CpRanking, cp_solver

    table, model = conditions.table, cp_model.CpModel()
    ranking = CpRanking(model, table.size)
    ranking.require(table.ercs(conditions.required))
    excused = [model.new_bool_var("") for _ in conditions.choices]
    for choice, switch in zip(conditions.choices, excused, strict=True):
        ranking.require_one(table, choice, ~switch)
    model.minimize(cp_model.LinearExpr.weighted_sum(excused, costs))
    solver = cp_solver(effort)
    solver.parameters.interleave_search = True
    solver.parameters.subsolvers.extend(["core", "default_lp"])
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return order_for(table, conditions.required) or [], proved, False
    bound = max(solver.best_objective_bound, proved)
    return ranking.order(solver), bound, solver.objective_value <= bound
