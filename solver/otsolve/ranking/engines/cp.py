"""Rankings as a constraint program for CP-SAT.

Each constraint has an integer rank, 0 for the highest, and the ranks are all different. An ERC
says, for each of its Ls, that some W has a smaller rank.
"""

from collections.abc import Iterable, Sequence

from ortools.sat.python import cp_model

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.ranking.engines.contract import Assumption
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import LimitError


class CpRanking:
    """The variables of one ranking, inside a model that may hold more."""

    def __init__(self, model: cp_model.CpModel, size: int) -> None:
        self._model = model
        self._ranks = [model.new_int_var(0, size - 1, "") for _ in range(size)]
        self._above: dict[tuple[int, int], cp_model.LiteralT] = {}
        model.add_all_different(self._ranks)

    def above(self, a: int, b: int) -> cp_model.LiteralT:
        """The literal that is true when column ``a`` outranks column ``b``."""
        if (a, b) not in self._above:
            literal = self._model.new_bool_var("")
            self._model.add(self._ranks[a] < self._ranks[b]).only_enforce_if(literal)
            self._model.add(self._ranks[b] < self._ranks[a]).only_enforce_if(~literal)
            self._above[a, b], self._above[b, a] = literal, ~literal
        return self._above[a, b]

    def require(self, ercs: Iterable[Erc], *when: cp_model.LiteralT) -> None:
        """Make these ERCs hold, provided that the literals ``when`` do."""
        for erc in ercs:
            for l in members(erc.l):
                dominated = [self.above(w, l) for w in members(erc.w)]
                self._model.add_bool_or(dominated).only_enforce_if(when)

    def require_one(self, table: ErcTable, choice: Choice, *when: cp_model.LiteralT) -> None:
        """Make one option of a choice hold, provided that the literals ``when`` do."""
        if len(choice) == 1:
            self.require(table.ercs(choice[0]), *when)
            return
        selectors = [self._model.new_bool_var("") for _ in choice]
        self._model.add_bool_or(selectors).only_enforce_if(when)
        for selector, option in zip(selectors, choice, strict=True):
            self.require(table.ercs(option), selector)

    def order(self, solver: cp_model.CpSolver) -> list[int]:
        """The columns in a solution, highest first."""
        return sorted(range(len(self._ranks)), key=lambda c: solver.value(self._ranks[c]))


def cp_solver(effort: float = float("inf")) -> cp_model.CpSolver:
    """A solver that answers alike every time, within ``effort`` deterministic seconds."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = effort
    solver.parameters.catch_sigint_signal = False
    return solver


class CpEngine:
    """One CP-SAT model, solved afresh under each set of assumptions."""

    def __init__(self, conditions: Conditions) -> None:
        self._model = cp_model.CpModel()
        self._ranking = CpRanking(self._model, conditions.table.size)
        for choice in (conditions.required,), *conditions.choices:
            self._ranking.require_one(conditions.table, choice)
        self._solver = cp_solver()
        # These models are small and solved often, so preparing them costs more than it saves.
        self._solver.parameters.cp_model_presolve = False
        self._solver.parameters.cp_model_probing_level = 0
        self._solver.parameters.linearization_level = 0
        self._solver.parameters.symmetry_level = 0

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""
        above = self._ranking.above
        self._model.clear_assumptions()
        literals = [above(a, b) for a, columns in assumed for b in members(columns) if a != b]
        self._model.add_assumptions(literals)
        status = self._solver.solve(self._model)
        if status == cp_model.INFEASIBLE:
            return None
        if status != cp_model.OPTIMAL:
            raise LimitError("CP-SAT stopped without an answer (try --engine sat)")
        return self._ranking.order(self._solver)
