"""Local search for the ranking whose winners gain the most.

A move takes one constraint to another place, and all k² moves are scored in one pass. An ERC is
decided by its highest mark. A moved constraint can change that only by going above the highest
other mark, so the places that satisfy an ERC form an interval. So do those under which a profile
wins, and the profile's gain is added to the whole interval at once.
"""

from collections.abc import Sequence

import numpy as np

from otsolve.mixture.space import Space
from otsolve.model.arrays import Floats, Ints

_NEGLIGIBLE = 1e-6
_ROUGH = 600
"""Profiles that are enough for a first approach."""


class Climber:
    """Improves rankings for gains that fall on the given profiles only."""

    def __init__(self, space: Space, profiles: Ints) -> None:
        self._profiles, self._size, self._tableau = profiles, space.size, space.tableau
        winners, losers = space.pairs(profiles)
        mine, theirs = space.digits[winners], space.digits[losers]
        self._marks = ((mine < theirs).view(np.int8) - (mine > theirs).view(np.int8)).T.copy()
        self._heights = np.bincount(winners)[profiles]
        self._a_priori = [(e.w.bit_length() - 1, e.l.bit_length() - 1) for e in space.a_priori]

    def approach(self, order: Sequence[int], gains: Floats) -> list[int]:
        """Climb from afar. If there are many tableaux, a few of them show most of the way."""
        if (stride := len(self._profiles) // _ROUGH) > 2:
            order = self.climb(order, gains * (self._tableau % stride == 0))
        return self.climb(order, gains)

    def climb(self, order: Sequence[int], gains: Floats) -> list[int]:
        """Make the best move until none gains. ``gains`` has one for every profile."""
        order, gains = list(order), gains[self._profiles]
        wanted = gains > _NEGLIGIBLE
        marks = self._marks.compress(wanted.repeat(self._heights), axis=1)
        starts = self._heights[wanted].cumsum() - self._heights[wanted]
        while starts.size:
            totals = self._totals(marks[order], starts, gains[wanted])
            staying = totals[0, 0]
            for higher, lower in self._a_priori:
                totals[order.index(higher), order.index(lower) + 1 :] = -np.inf
                totals[order.index(lower), : order.index(higher) + 1] = -np.inf
            mover, place = divmod(int(totals.argmax()), self._size + 1)
            if totals[mover, place] <= staying + _NEGLIGIBLE * (1 + staying):
                break
            order.insert(place - (place > mover), order.pop(mover))
        return order

    def _totals(self, marks: np.ndarray, starts: Ints, gains: Floats) -> Floats:
        """At [i, j], the total gain if the constraint in place i moves to just above place j."""
        size = self._size
        narrow = np.min_scalar_type(-2 * size - 4).type
        places = np.arange(size, dtype=narrow)[:, None]
        # Twice the place of a mark, plus 1 for a W. No mark counts as a W below everything.
        unmarked = narrow(2 * size + 1)
        w, l = (marks > 0).view(np.int8), (marks < 0).view(np.int8)
        codes = unmarked - (w | l) * (unmarked - 2 * places - w)
        first = codes.min(axis=0)
        is_first = (codes == first).view(np.int8)
        second = np.maximum(codes, is_first * unmarked).min(axis=0)
        # Just below the highest other mark, and whether that is a W.
        below, holds = (
            of_first + is_first * (of_second - of_first)
            for of_first, of_second in [(first // 2 + 1, second // 2 + 1), (first & 1, second & 1)]
        )
        # An L must go below the highest other mark. If that is an L, only a W above it will do.
        begin = np.maximum.reduceat(l * below, starts, axis=1)
        end = np.minimum.reduceat(np.maximum(holds * narrow(size + 1), w * below), starts, axis=1)
        mover, profile = np.nonzero(begin < end)
        opened, closed = (
            np.bincount(mover * (size + 2) + at[mover, profile], gains[profile], size * (size + 2))
            for at in (begin, end)
        )
        return (opened - closed).reshape(size, -1).cumsum(axis=1, dtype=np.float64)[:, :-1]
