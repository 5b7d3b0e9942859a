"""Rankings as a SAT problem.

There is one variable for each unordered pair of constraints, true when the earlier column is the
higher. Two clauses for each triple forbid its two cycles, which makes the order total. An ERC is
one clause for each of its Ls: some W is above it. A parse has a selector that switches its ERCs
on, and an overt form needs one of its selectors.

The variables come from a pool that the caller may share, to lay another problem over the ranking:

>>> from otsolve import Erc
>>> pool = IDPool()
>>> ranking, stressed = SatRanking(pool, 2), pool.id("stressed")
>>> clauses = [*ranking.total_order(), *ranking.clauses([Erc.parse("LW")], -stressed), [stressed]]
>>> with Glucose4(bootstrap_with=clauses) as solver:
...     ranking.order(find_model(solver, []))
[1, 0]
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from pysat.formula import IDPool
from pysat.solvers import Glucose4

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.ranking.engines.contract import Assumption
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.table import ErcTable

_FEW_CONFLICTS = 2000


class SatRanking:
    """The variables of one ranking, in a pool that may hold more, and clauses about it.

    Attributes:
        above: At ``[a][b]``, the literal that is true when column ``a`` outranks column ``b``.
    """

    def __init__(self, pool: IDPool, size: int) -> None:
        self._pool = pool
        self._pairs = [(a, b, pool.id()) for a, b in combinations(range(size), 2)]
        self.above = [[0] * size for _ in range(size)]
        for a, b, variable in self._pairs:
            self.above[a][b], self.above[b][a] = variable, -variable
        self._below = tuple(zip(*self.above, strict=True))

    def total_order(self) -> Sequence[Sequence[int]]:
        """No three constraints outrank each other in a circle."""
        return _no_circles(self._below)

    def clauses(self, ercs: Iterable[Erc], *unless: int) -> Iterator[list[int]]:
        """These ERCs hold, or else one of the literals ``unless`` does."""
        for erc in ercs:
            winners = members(erc.w)
            for l in members(erc.l):
                yield [*unless, *map(self._below[l].__getitem__, winners)]

    def one_of(self, table: ErcTable, choice: Choice, *unless: int) -> Iterator[list[int]]:
        """One option of a choice holds, or else one of the literals ``unless`` does."""
        if len(choice) == 1:
            yield from self.clauses(table.ercs(choice[0]), *unless)
            return
        selectors = [self._pool.id() for _ in choice]
        yield [*unless, *selectors]
        for selector, option in zip(selectors, choice, strict=True):
            yield from self.clauses(table.ercs(option), -selector)

    def order(self, model: Sequence[int]) -> list[int]:
        """The columns in a model, highest first."""
        dominators = [0] * len(self.above)
        for a, b, variable in self._pairs:
            dominators[b if model[variable - 1] > 0 else a] += 1
        return sorted(range(len(dominators)), key=dominators.__getitem__)


class SatEngine:
    """An incremental Glucose solver, loaded with the whole encoding."""

    def __init__(self, conditions: Conditions) -> None:
        conditions = conditions.propagated()
        self._ranking = SatRanking(IDPool(), conditions.table.size)
        self._solver = Glucose4(bootstrap_with=self._ranking.total_order())
        for choice in (conditions.required,), *conditions.choices:
            self._solver.append_formula(self._ranking.one_of(conditions.table, choice))

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""
        above = self._ranking.above
        literals = [above[a][b] for a, columns in assumed for b in members(columns) if a != b]
        model = find_model(self._solver, literals)
        return None if model is None else self._ranking.order(model)

    def is_easy(self) -> bool:
        """Whether a short try decides the conditions. What it learns is kept."""
        self._solver.conf_budget(_FEW_CONFLICTS)
        decided = self._solver.solve_limited(expect_interrupt=True) is not None
        self._solver.conf_budget(-1)
        return decided


def find_model(solver: Glucose4, assumptions: list[int]) -> list[int] | None:
    """A model under these assumptions. Unlike ``solve``, this call lets other threads run."""
    satisfiable = solver.solve_limited(assumptions, expect_interrupt=True)
    return (solver.get_model() or []) if satisfiable else None


@lru_cache(maxsize=8)  # a loop of small problems would spend a third of its time here
def _no_circles(below: tuple[tuple[int, ...], ...]) -> list[tuple[int, ...]]:
    # Two constraints make no triple, so a tautology puts their variable in the model.
    clauses: list[tuple[int, ...]] = [(below[0][1], below[1][0])] if len(below) == 2 else []
    for a, b, c in combinations(range(len(below)), 3):
        clauses.append((below[b][a], below[c][b], below[a][c]))
        clauses.append((below[a][b], below[b][c], below[c][a]))
    return clauses
