"""A short search from the top of the ranking down, which may find a witness but refutes nothing.

Where many constraints mark many candidates, a few at the top settle everything. Guessing those is
easy, while clauses over pairs of constraints are then too long to guide a solver.
"""

from itertools import islice

from otsolve.ranking.conditions import Conditions
from otsolve.ranking.demotion import demote
from otsolve.ranking.placement import Placement

_ALTERNATIVES = 3


def descend(conditions: Conditions) -> list[int] | None:
    """The columns of a ranking that fits, if one turns up within two steps for each constraint."""
    conditions = conditions.propagated()
    if demote(conditions.table, conditions.required)[1] or not all(conditions.choices):
        return None
    placement, w, l = Placement(conditions), conditions.table.w, conditions.table.l
    stack: list[tuple[int, list[int]]] = [(placement.start, [])]
    for _ in range(2 * len(w)):
        if not stack:
            break
        live, top = stack.pop()
        if not live:
            return list(dict.fromkeys([*top, *range(len(w))]))
        risk = {
            column: (l[column] & live).bit_count() / wins
            for column in range(len(w))
            if (wins := (w[column] & live).bit_count())
        }
        safest = sorted(risk, key=risk.__getitem__)
        steps = ((placement.on_top(live, column), [*top, column]) for column in safest)
        possible = ((left, longer) for left, longer in steps if left is not None)
        stack += reversed(list(islice(possible, _ALTERNATIVES)))
    return None
