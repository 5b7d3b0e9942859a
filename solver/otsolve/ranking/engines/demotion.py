"""Demotion as an engine, with SAT only for choosing parses.

SAT proposes an option for each choice and demotion tries to rank them. When it cannot, the options
in a minimal conflict are forbidden together and SAT proposes again. No order is ever encoded, so
the number of constraints hardly matters, and without choices no solver is needed at all.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from otsolve.model.bits import RowSet
from otsolve.model.erc import Erc
from otsolve.ranking.engines.contract import Assumption
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import minimal_conflict, order_for
from otsolve.ranking.ercs.table import ErcTable

_FEW_PROPOSALS = 200


class DemotionEngine:
    """Keeps what it learns about the choices from one call to the next."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._fresh = count(1)
        self._choices = [{next(self._fresh): o for o in choice} for choice in conditions.choices]
        if self._choices:
            from pysat.solvers import Glucose4

            self._solver = Glucose4()
            self._solver.append_formula(map(list, self._choices))

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""
        given = self._conditions.table
        table = given.plus([Erc(1 << a, among & ~(1 << a), given.size) for a, among in assumed])
        temporary = ((1 << len(assumed)) - 1) << given.height
        order = order_for(table, self._conditions.required | temporary)
        if not order or not self._choices:
            return order
        return next(filter(None, self._proposals(table, temporary)), None)

    def is_easy(self) -> bool:
        """Whether a short try decides conditions that have choices. What it learns is kept."""
        proposals = self._proposals(self._conditions.table, 0)
        return any(islice(proposals, _FEW_PROPOSALS)) or next(proposals, True) is not None

    def _proposals(self, table: ErcTable, temporary: RowSet) -> Iterator[list[int] | None]:
        """The ranking for each choice of options that SAT proposes, or None where that has none."""
        from otsolve.ranking.engines.sat import find_model

        this_call = next(self._fresh)
        while (model := find_model(self._solver, [this_call])) is not None:
            chosen = {}
            for options in self._choices:
                selector = next(variable for variable in options if model[variable - 1] > 0)
                chosen[selector] = options[selector]
            rows = self._conditions.required | temporary | sum(chosen.values())
            order = order_for(table, rows)
            yield order
            if order:
                return
            conflict = sum(1 << row for row in minimal_conflict(table, rows))
            chosen[this_call] = temporary
            self._solver.add_clause([-name for name, some in chosen.items() if some & conflict])
