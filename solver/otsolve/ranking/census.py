"""The table behind exact counts and uniform samples of rankings.

A state is the constraints still to be ordered and the rows still undecided. Its count is the sum
over the constraints that can go on top or, when far fewer can, at the bottom. A state that falls
into independent parts is counted part by part, and their orders are then shuffled together. Only
reachable states are visited (compare Kangas, Hankala, Niinimäki and Koivisto 2016).
"""

from math import factorial, prod
from random import Random

from otsolve.model.limits import enforce
from otsolve.model.progress import report
from otsolve.ranking.bits import members
from otsolve.ranking.placement import Placement

State = tuple[int, int]
"""The columns to order, and the undecided rows."""

_BOTTOM_ADVANTAGE = 3
"""Working from both ends multiplies the states, so the bottom must offer this much less choice."""
_ORDINARY_SIZE = 32
"""A state counts against the limit once for each time that it holds this many constraints."""


class Census:
    """Counts and draws the orders that satisfy what is left of some conditions."""

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._every = (1 << placement.table.size) - 1
        self._counts: dict[State, int] = {}
        self._spent = 0

    def count(self, live: int) -> int:
        """How many rankings of all the constraints satisfy the rows ``live``."""
        counts, root = self._counts, (self._every, live)
        stack: list[tuple[State, list[State] | None, bool]] = [(root, None, False)]
        while stack:
            state, below, independent = stack.pop()
            if below is None and state not in counts:
                self._charge(state)
                parts = self._parts(state)
                independent = parts != [state]
                below = parts if independent else list(self._moves(state)[0].values())
                stack.append((state, below, independent))
                stack += [(child, None, False) for child in below if child not in counts]
            elif below is not None and independent:
                shuffles = factorial(state[0].bit_count())
                shuffles //= prod(factorial(columns.bit_count()) for columns, _ in below)
                counts[state] = shuffles * prod(map(counts.__getitem__, below))
            elif below is not None:
                counts[state] = sum(map(counts.__getitem__, below))
        return counts[root]

    def draw(self, live: int, random: Random) -> list[int]:
        """The columns of a uniformly random ranking among those that satisfy the rows ``live``.

        It starts as a shuffle of everything. Swapping the chosen column into the end place of its
        part leaves the rest uniformly shuffled, so free columns need no further attention.
        """
        self.count(live)
        size = self._placement.table.size
        place = random.sample(range(size), size)
        pending = self._parts((self._every, live))
        while pending:
            state = pending.pop()
            moves, from_top = self._moves(state)
            ticket = random.randrange(self._counts[state])
            column = next(
                c for c, child in moves.items() if (ticket := ticket - self._counts[child]) < 0
            )
            end = (min if from_top else max)(members(state[0]), key=place.__getitem__)
            place[column], place[end] = place[end], place[column]
            pending += self._parts(moves[column])
        return sorted(range(size), key=place.__getitem__)

    def _charge(self, state: State) -> None:
        self._spent += 1 + state[0].bit_count() // _ORDINARY_SIZE
        enforce("states", self._spent, "the table for an exact count", "add data")
        if not len(self._counts) % 4096:
            report("states counted", len(self._counts))

    def _parts(self, state: State) -> list[State]:
        """The independent parts of a state, without its free columns."""
        columns, live = state
        marks, reach = self._placement.marks, self._placement.reach
        parts: list[State] = []
        for column in members(columns):
            if marks[column] & live:
                joined, rows = 1 << column, reach[column] & live
                apart = []
                for part in parts:
                    if part[1] & rows:
                        joined, rows = joined | part[0], rows | part[1]
                    else:
                        apart.append(part)
                parts = [*apart, (joined, rows)]
        return parts

    def _moves(self, state: State) -> tuple[dict[int, State], bool]:
        """What follows from each column that can take one end, and whether that is the top."""
        columns, live = state
        placement, w, l = self._placement, self._placement.table.w, self._placement.table.l
        inside = list(members(columns))
        moves = {c: left for c in inside if (left := placement.on_top(live, c)) is not None}
        from_top = True
        if len(moves) >= _BOTTOM_ADVANTAGE:
            # At the bottom, a column breaks the rows where it is the last W and meets those
            # where it is the last L.
            last_w, last_l = (live & _once([marks[c] for c in inside]) for marks in (w, l))
            bottom = {
                c: left
                for c in inside
                if (left := placement.after(live, last_w & w[c], last_l & l[c])) is not None
            }
            if len(bottom) * _BOTTOM_ADVANTAGE <= len(moves):
                moves, from_top = bottom, False
        return {c: (columns ^ 1 << c, left) for c, left in moves.items()}, from_top


def _once(sets: list[int]) -> int:
    """The members of exactly one of these sets."""
    seen = again = 0
    for bits in sets:
        again |= seen & bits
        seen |= bits
    return seen ^ again
