"""A short search from the top of the ranking down, which may find parses but refutes nothing.

Where many constraints mark many candidates, a few at the top settle everything. Guessing those is
easy, while clauses over pairs of constraints are then too long to guide a solver.
"""

from otsolve.model.bits import RowSet
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import demote

_ALTERNATIVES = 3


def guess_parses(conditions: Conditions) -> RowSet | None:
    """Consistent rows that meet the conditions, if two steps for each constraint find some."""
    conditions = conditions.propagated()
    if demote(conditions.table, conditions.required)[1] or not all(conditions.choices):
        return None
    placement, w, l = Placement(conditions), conditions.table.w, conditions.table.l
    stack: list[tuple[RowSet, list[int]]] = [(placement.start, [])]
    for _ in range(2 * len(w)):
        if not stack:
            break
        rows, top = stack.pop()
        if not rows:
            return conditions.required | sum(conditions.met_by([*top, *range(len(w))]))
        ls_per_w = {
            column: (l[column] & rows).bit_count() / wins
            for column in range(len(w))
            if (wins := (w[column] & rows).bit_count())
        }
        tops = placement.tops(rows, sorted(ls_per_w, key=ls_per_w.__getitem__))
        safest = list(tops.items())[:_ALTERNATIVES]
        stack += [(left, [*top, column]) for column, left in reversed(safest)]
    return None
