"""Winner–loser pairs, and the a priori rankings that hold beside them."""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.constraints import Constraints
from otsolve.model.erc import Erc
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.limits import enforce


def winner_loser_pairs(starts: Ints, winners: Ints, constraints: int) -> tuple[Ints, Ints]:
    """Each winner paired with every candidate of its tableau, itself included.

    Tableau ``t`` has the candidates from ``starts[t]`` up to ``starts[t + 1]``.

    >>> winner_loser_pairs(np.array([0, 2, 5]), np.array([1, 2]), constraints=4)
    (array([1, 1, 2, 2, 2]), array([0, 1, 2, 3, 4]))
    """
    following = starts.searchsorted(winners, "right")
    ends = starts[following]
    sizes = ends - starts[following - 1]
    done = sizes.cumsum()
    total = int(done[-1]) if len(done) else 0
    enforce("cells", total * constraints, "the table of winner–loser pairs")
    return winners.repeat(sizes), np.arange(total) + (ends - done).repeat(sizes)


def pair_table(
    violations: np.ndarray, winners: Ints, losers: Ints, a_priori: Sequence[Erc]
) -> ErcTable:
    """The ERCs of these pairs of rows of ``violations``, and then the a priori rankings."""
    won, lost = violations.take(winners, axis=0), violations.take(losers, axis=0)
    return ErcTable.comparing(won, lost).plus(a_priori)


def a_priori_ercs(constraints: Constraints) -> list[Erc]:
    """The a priori rankings, as ERCs."""
    column, size = constraints.index, len(constraints)
    return [Erc(1 << column(d.higher), 1 << column(d.lower), size) for d in constraints.a_priori]
