"""Rankings as a SAT problem.

There is one variable for each unordered pair of constraints, true when the earlier column is the
higher. Two clauses for each triple forbid its two cycles, which makes the order total. An ERC is
one clause for each of its Ls: some W is above it. A parse has a selector that switches its ERCs
on, and an overt form needs one of its selectors.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, count

from pysat.solvers import Glucose4

from otsolve.model.bits import members
from otsolve.ranking.engines.contract import Assumption
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.table import ErcTable


class SatRanking:
    """The variables of one ranking, and clauses about it."""

    def __init__(self, table: ErcTable) -> None:
        self._table = table
        self._pairs, self.above, self.transitivity = _total_order(table.size)
        self.fresh = count(len(self._pairs) + 1)

    def clauses(self, choice: Choice, *unless: int) -> Iterator[list[int]]:
        """One option of the choice holds, or else one of the literals ``unless`` does."""
        if len(choice) == 1:
            for erc in self._table.ercs(choice[0]):
                winners = [self.above[w] for w in members(erc.w)]
                yield from ([*unless, *[above[l] for above in winners]] for l in members(erc.l))
            return
        selectors = [next(self.fresh) for _ in choice]
        yield [*unless, *selectors]
        for selector, option in zip(selectors, choice, strict=True):
            yield from self.clauses((option,), -selector)

    def order(self, model: Sequence[int]) -> list[int]:
        """The columns in a model, highest first."""
        depth = [0] * self._table.size
        for (a, b), literal in zip(self._pairs, model, strict=False):
            depth[b if literal > 0 else a] += 1
        return sorted(range(len(depth)), key=depth.__getitem__)


class SatEngine:
    """An incremental Glucose solver, loaded with the whole encoding."""

    def __init__(self, conditions: Conditions) -> None:
        conditions = conditions.propagated()
        self._ranking = SatRanking(conditions.table)
        self._solver = Glucose4()
        self._solver.append_formula(self._ranking.transitivity)
        for choice in (conditions.required,), *conditions.choices:
            self._solver.append_formula(self._ranking.clauses(choice))

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""
        above = self._ranking.above
        literals = [above[high][low] for high, lower in assumed for low in members(lower)]
        model = find_model(self._solver, literals)
        return None if model is None else self._ranking.order(model)

    def close(self) -> None:
        """Free the solver."""
        self._solver.delete()


def find_model(solver: Glucose4, assumptions: list[int]) -> list[int] | None:
    """A model under these assumptions. Unlike ``solve``, this call lets other threads run."""
    if not solver.solve_limited(assumptions, expect_interrupt=True):
        return None
    model: list[int] = solver.get_model() or []
    return model


@lru_cache(maxsize=8)
def _total_order(size: int) -> tuple[list[tuple[int, int]], list[list[int]], list[list[int]]]:
    """The pairs, the literal for "a is above b" at ``[a][b]``, and the transitivity clauses."""
    pairs = list(combinations(range(size), 2))
    above = [[0] * size for _ in range(size)]
    for variable, (a, b) in enumerate(pairs, 1):
        above[a][b], above[b][a] = variable, -variable
    # Two constraints make no triple, so a tautology puts their variable in the model.
    clauses = [[above[a][b], above[b][a]] for a, b in pairs[:1]]
    for a, b, c in combinations(range(size), 3):
        clauses.append([above[a][b], above[b][c], above[c][a]])
        clauses.append([above[b][a], above[c][b], above[a][c]])
    return pairs, above, clauses
