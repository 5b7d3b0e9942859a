"""Counting and sampling the linear extensions of ERCs, by dynamic programming.

The chance that a random ranking satisfies the undecided rows is the mean, over the constraints that
are not free, of the chance once that one is on top or, when far fewer can go there, at the bottom.
Rows that fall into connected components have the product of their chances. Only reachable states
are visited (compare Kangas, Hankala, Niinimäki and Koivisto 2016).

Chances are kept as multiples of 1/m!, for the m constraints that matter, and so are exact.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, filterfalse
from math import factorial
from random import Random
from typing import NamedTuple

from otsolve.model.bits import ColumnSet, RowSet
from otsolve.ranking.counting.placement import Placement
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report

State = tuple[RowSet, ColumnSet]
"""The undecided rows, and the columns that have gone to the bottom."""

_BOTTOM_ADVANTAGE = 8
"""Working from both ends multiplies the states, so the bottom must offer this much less choice."""
ORDINARY_SIZE = 32
"""A state counts against the limit once for each time that it has this many constraints."""


def enforce_states(states: int) -> None:
    """Refuse a count that takes more states than the limit allows."""
    enforce("states", states, "the table for an exact count", "add data")


class _Step(NamedTuple):
    """The successors of a state in which ``columns`` are not free: their rows and their bottoms.

    Each follows from one of ``placed`` taking the top, or the bottom, position. Where ``placed``
    is None, they are the state's connected components.
    """

    columns: list[int]
    rows: Sequence[RowSet]
    bottoms: Sequence[ColumnSet]
    placed: Sequence[int] | None = None
    on_top: bool = True

    def successors(self) -> Iterator[State]:
        # Made on demand, since a table of stored pairs keeps the garbage collector busy.
        return zip(self.rows, self.bottoms)  # noqa: B905 (strict doubles the cost of the call)


class RankingCounter:
    """Counts and draws the rankings that satisfy what is left of some conditions."""

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._columns = placement.marked(placement.start)
        self._certain = factorial(len(self._columns))
        self._chances: dict[State, int] = {(0, 0): self._certain}
        self._drawn_steps: dict[State, tuple[_Step, tuple[int, ...]]] = {}

    def count(self, rows: RowSet) -> int:
        """How many rankings of all the constraints satisfy these rows."""
        self._tabulate((rows, 0))
        return self._chances[rows, 0] * factorial(self._placement.table.size) // self._certain

    def draw(self, rows: RowSet, random: Random) -> list[int]:
        """The columns of a uniformly random ranking among those that satisfy these rows.

        It starts as a shuffle of everything. Swapping the chosen column into the end position of
        its component leaves the rest uniformly shuffled, so free columns need no more attention.
        """
        chances, size = self._chances, self._placement.table.size
        self._tabulate((rows, 0))
        position, pending = random.sample(range(size), size), [(rows, 0)]
        while pending:
            state = pending.pop()
            if (known := self._drawn_steps.get(state)) is None:
                step = self._step(state, self._columns)
                cumulative = tuple(accumulate(map(chances.__getitem__, step.successors())))
                known = self._drawn_steps[state] = step, cumulative
            (columns, left, bottoms, placed, on_top), cumulative = known
            if placed is None:
                pending += zip(left, bottoms, strict=True)
                continue
            # Each move is chosen in proportion to the chance that it leaves.
            move = bisect(cumulative, random.randrange(cumulative[-1]))
            end = (min if on_top else max)(columns, key=position.__getitem__)
            position[placed[move]], position[end] = position[end], position[placed[move]]
            pending.append((left[move], bottoms[move]))
        return sorted(range(size), key=position.__getitem__)

    def _tabulate(self, start: State) -> None:
        """Find the chance of a state and of all that follow it, depth first."""
        chances, cost = self._chances, 1 + len(self._columns) // ORDINARY_SIZE
        if start in chances:
            return
        step = self._step(start, self._columns)
        path = [(start, step, step.successors())]
        while path:
            state, step, unvisited = path[-1]
            if successor := next(filterfalse(chances.__contains__, unvisited), None):
                step = self._step(successor, step.columns)
                path.append((successor, step, step.successors()))
                continue
            if len(path) == 1 or not len(chances) % 1024:
                report("states counted", len(chances) + 1)
                enforce_states(cost * (len(chances) + 1))
            chances[state] = self._chance(step)
            path.pop()

    def _chance(self, step: _Step) -> int:
        chances = map(self._chances.__getitem__, step.successors())
        if step.placed is not None:
            return sum(chances) // len(step.columns)
        product = self._certain
        for chance in chances:
            product = product * chance // self._certain
        return product

    def _step(self, state: State, among: Sequence[int]) -> _Step:
        (rows, bottom), marks = state, self._placement.marks
        columns = [c for c in among if marks[c] & rows]
        if bottom:
            columns = [c for c in columns if not bottom >> c & 1]
        if len(components := self._components(rows, columns)) != 1:
            return _Step(columns, tuple(components), (bottom,) * len(components))
        tops = self._placement.tops(rows, columns)
        if len(tops) >= _BOTTOM_ADVANTAGE:
            lowest = self._placement.bottoms(rows, columns)
            if len(lowest) * _BOTTOM_ADVANTAGE <= len(tops):
                grown = tuple([bottom | 1 << column for column in lowest])
                return _Step(columns, tuple(lowest.values()), grown, tuple(lowest), on_top=False)
        return _Step(columns, tuple(tops.values()), (bottom,) * len(tops), tuple(tops))

    def _components(self, rows: RowSet, columns: list[int]) -> list[RowSet]:
        """The rows, in groups that share no column."""
        affected, components = self._placement.affected, []
        while rows:
            component, before = rows & -rows, 0  # the lowest row
            while before != component != rows:
                before = component
                for column in columns:
                    if affected[column] & component:
                        component |= affected[column] & rows
            components.append(component)
            rows ^= component
        return components
