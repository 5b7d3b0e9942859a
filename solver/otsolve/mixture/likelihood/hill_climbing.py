"""Hill climbing to the ranking whose winners gain the most.

A move takes one constraint to another place, and all k² moves are scored in one pass. An ERC is
decided by its highest mark. A moved constraint can change that only by going above the highest
other mark, so the places that satisfy an ERC form an interval. So do those under which a profile
wins, and the profile's gain is added to the whole interval at once.
"""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Floats, Ints
from otsolve.model.bits import lowest
from otsolve.ranking.ercs.pairs import winner_loser_pairs
from otsolve.typologies.contender_table import ContenderTable

_NEGLIGIBLE = 1e-6
_SUBSAMPLE = 600
"""Profiles that are enough to lead a climb most of the way."""


class HillClimber:
    """Improves rankings for gains that fall on the given profiles only."""

    def __init__(self, table: ContenderTable, profiles: Ints) -> None:
        self._table, self._profiles = table, profiles
        winners, losers = winner_loser_pairs(table.starts, profiles, table.size)
        won, lost = table.levels[winners], table.levels[losers]
        # Constraints by ERCs, with 1 for W and -1 for L. Each profile's ERCs stand together.
        self._marks = ((won < lost).view(np.int8) - (won > lost).view(np.int8)).T.copy()
        self._heights = np.bincount(winners)[profiles]
        self._a_priori = [(lowest(erc.w), lowest(erc.l)) for erc in table.a_priori]

    def climb_in_stages(self, order: Sequence[int], gains: Floats) -> list[int]:
        """Climb on a subsample of the tableaux, if there are many, and then on all."""
        if (stride := len(self._profiles) // _SUBSAMPLE) > 2:
            order = self.climb(order, gains * (self._table.tableau_of % stride == 0))
        return self.climb(order, gains)

    def climb(self, order: Sequence[int], gains: Floats) -> list[int]:
        """Make the best move until none gains. ``gains`` has one for every profile."""
        order, gains = list(order), gains[self._profiles]
        wanted = gains > _NEGLIGIBLE
        marks = self._marks.compress(wanted.repeat(self._heights), axis=1)
        starts = self._heights[wanted].cumsum() - self._heights[wanted]
        while starts.size:
            totals = _move_totals(marks[order], starts, gains[wanted])
            staying = totals[0, 0]
            for higher, lower in self._a_priori:
                totals[order.index(higher), order.index(lower) + 1 :] = -np.inf
                totals[order.index(lower), : order.index(higher) + 1] = -np.inf
            mover, place = divmod(int(totals.argmax()), len(order) + 1)
            if totals[mover, place] <= staying + _NEGLIGIBLE * (1 + staying):
                break
            order.insert(place - (place > mover), order.pop(mover))
        return order


def _move_totals(marks: np.ndarray, starts: Ints, gains: Floats) -> Floats:
    """At [i, j], the total gain if the constraint in place i moves to just above place j.

    Masks are multiplied in, since ``np.where`` is several times slower on single bytes.
    """
    size = len(marks)
    narrow = np.min_scalar_type(-2 * size - 4).type
    w, l = (marks > 0).view(np.int8), (marks < 0).view(np.int8)
    # A mark's code is twice its place, plus 1 for a W. No mark counts as a W below everything:
    #     marks  e L W      codes  7 2 5
    unmarked = narrow(2 * size + 1)
    codes = unmarked - (w | l) * (unmarked - 2 * np.arange(size, dtype=narrow)[:, None] - w)
    first = codes.min(axis=0)
    is_first = (codes == first).view(np.int8)
    second = np.maximum(codes, is_first * unmarked).min(axis=0)
    highest_other = first + is_first * (second - first)
    below_other, other_is_w = highest_other // 2 + 1, highest_other & 1
    # An L must go below the highest other mark. If that is an L, only a W above it will do.
    begin = np.maximum.reduceat(l * below_other, starts, axis=1)
    limit = np.maximum(other_is_w * narrow(size + 1), w * below_other)
    end = np.minimum.reduceat(limit, starts, axis=1)
    mover, profile = np.nonzero(begin < end)
    opened, closed = (
        np.bincount(mover * (size + 2) + at[mover, profile], gains[profile], size * (size + 2))
        for at in (begin, end)
    )
    return (opened - closed).reshape(size, -1).cumsum(axis=1, dtype=np.float64)[:, :-1]
