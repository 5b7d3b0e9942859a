"""Which way to count. Both are exact, so the choice changes only the time."""

from contextlib import suppress

from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited, limits

_FEW_STATES = 4096
"""So few cost less than planning an elimination."""
_MARGIN = 8
"""An elimination may cost this many times less than was predicted."""


def count_rankings(conditions: Conditions) -> int:
    """How many rankings satisfy consistent conditions.

    The cost of elimination can be predicted, and that of counting from the top cannot. So the
    latter goes first, for as long as elimination would take at best. It keeps its table throughout.
    """
    placement, most = Placement(conditions), limits().states
    counter = RankingCounter(placement)
    with suppress(LimitError), limited(states=min(_FEW_STATES, most)):
        return counter.count(placement.start)

    from otsolve.ranking.counting.elimination import Elimination

    elimination = Elimination.plan(conditions)
    if elimination and (at_best := 1 + elimination.states // _MARGIN) <= most:
        with suppress(LimitError), limited(states=at_best):
            return counter.count(placement.start)
        with suppress(LimitError):
            return elimination.count()
    return counter.count(placement.start)
