"""The table behind exact counts and uniform samples of rankings.

A state is the rows still undecided. The chance that a random ranking satisfies them is the mean,
over the constraints that are not free, of the chance once that one is on top or, when far fewer can
go there, at the bottom. A state that falls into independent parts has the product of theirs. Only
reachable states are visited (compare Kangas, Hankala, Niinimäki and Koivisto 2016).

Chances are kept as multiples of 1/m!, for the m constraints that matter, and so are exact.
"""

from collections.abc import Iterator, Sequence
from math import factorial
from random import Random
from typing import NamedTuple

from otsolve.ranking.counting.placement import Placement
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report

State = int
"""The undecided rows, under a bit for each column that has gone to the bottom."""

_BOTTOM_ADVANTAGE = 8
"""Working from both ends multiplies the states, so the bottom must offer this much less choice."""
ORDINARY_SIZE = 32
"""A state counts against the limit once for each time that it has this many constraints."""


class _Step(NamedTuple):
    """How a state, with these columns not free, comes apart.

    ``below`` has what follows from each of ``ends`` taking the top, or the bottom, place. With no
    ``ends`` it has the independent parts.
    """

    columns: list[int]
    below: list[State]
    ends: list[int] | None = None
    from_top: bool = True


class RankingCounter:
    """Counts and draws the orders that satisfy what is left of some conditions."""

    def __init__(self, placement: Placement) -> None:
        self._placement, self._height = placement, placement.table.height
        self._columns = placement.bound(placement.start)
        self._certain = factorial(len(self._columns))
        self._chances: dict[State, int] = {0: self._certain}
        self._walked: dict[State, _Step] = {}

    def count(self, live: int) -> int:
        """How many rankings of all the constraints satisfy the rows ``live``."""
        chances, cost = self._chances, 1 + len(self._columns) // ORDINARY_SIZE
        path = [] if live in chances else [self._open(live, self._columns)]
        while path:
            state, step, unvisited = path[-1]
            for child in unvisited:
                if child not in chances:
                    path.append(self._open(child, step.columns))
                    break
            else:
                chances[state] = self._combined(step)
                path.pop()
                if not path or not len(chances) % 1024:
                    report("states counted", len(chances))
                    what = "the table for an exact count"
                    enforce("states", cost * len(chances), what, "add data")
        return chances[live] * factorial(self._placement.table.size) // self._certain

    def draw(self, live: int, random: Random) -> list[int]:
        """The columns of a uniformly random ranking among those that satisfy the rows ``live``.

        It starts as a shuffle of everything. Swapping the chosen column into the end place of its
        part leaves the rest uniformly shuffled, so free columns need no further attention.
        """
        chances, size = self._chances, self._placement.table.size
        if live not in chances:
            self.count(live)
        place, pending = random.sample(range(size), size), [live]
        while pending:
            if (state := pending.pop()) not in self._walked:
                self._walked[state] = self._step(state, self._columns)
            columns, below, ends, from_top = self._walked[state]
            if ends is None:
                pending += below
                continue
            ticket, move = random.randrange(chances[state] * len(columns)), 0
            while (ticket := ticket - chances[below[move]]) >= 0:
                move += 1
            end = (min if from_top else max)(columns, key=place.__getitem__)
            place[ends[move]], place[end] = place[end], place[ends[move]]
            pending.append(below[move])
        return sorted(range(size), key=place.__getitem__)

    def _open(self, state: State, among: Sequence[int]) -> tuple[State, _Step, Iterator[State]]:
        step = self._step(state, among)
        return state, step, iter(step.below)

    def _combined(self, step: _Step) -> int:
        chances = map(self._chances.__getitem__, step.below)
        if step.ends is not None:
            return sum(chances) // len(step.columns)
        product = self._certain
        for chance in chances:
            product = product * chance // self._certain
        return product

    def _step(self, state: State, among: Sequence[int]) -> _Step:
        placement, sunk = self._placement, state >> self._height
        marks, live = placement.marks, state & placement.start
        columns = [c for c in among if marks[c] & live and not sunk >> c & 1]
        above_rows = state ^ live
        if len(parts := self._parts(live, columns)) != 1:
            return _Step(columns, [above_rows | rows for rows in parts])
        moves = placement.tops(live, columns)
        if len(moves) >= _BOTTOM_ADVANTAGE:
            bottoms = placement.bottoms(live, columns)
            if len(bottoms) * _BOTTOM_ADVANTAGE <= len(moves):
                below = [above_rows | 1 << self._height + c | left for c, left in bottoms.items()]
                return _Step(columns, below, list(bottoms), from_top=False)
        below = [above_rows | left for left in moves.values()] if sunk else list(moves.values())
        return _Step(columns, below, list(moves))

    def _parts(self, live: int, columns: list[int]) -> list[int]:
        """The rows, in groups that share no column."""
        reach, parts = self._placement.reach, []
        while live:
            rows, before = live & -live, 0
            while before != rows != live:
                before = rows
                for column in columns:
                    if reach[column] & rows:
                        rows |= reach[column] & live
            parts.append(rows)
            live ^= rows
        return parts
