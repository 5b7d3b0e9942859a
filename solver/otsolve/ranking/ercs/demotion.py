"""Recursive Constraint Demotion (Tesar and Smolensky 2000), and what follows from where it sticks.

Constraints that prefer no loser go on top, the ERCs that they satisfy are set aside, and the rest
is ranked in the same way. The ERCs are consistent exactly when none is left over.

>>> from otsolve import Erc
>>> table = ErcTable.of([Erc.parse("WLe"), Erc.parse("eWL"), Erc.parse("LeW")], 3)
>>> demote(table, 0b011)
([[0], [1], [2]], 0)
>>> minimal_conflict(table, 0b111)
[0, 1, 2]
"""

from itertools import chain

from otsolve.model.bits import lowest, members
from otsolve.ranking.ercs.table import ErcTable


def demote(table: ErcTable, live: int, withheld: int = 0) -> tuple[list[list[int]], int]:
    """The strata of columns for the rows ``live``, and the rows left over.

    The columns in ``withheld`` are never placed, so the strata then hold all the constraints that
    can outrank every one of them.
    """
    w, l = table.w, table.l
    live &= table.demanding
    waiting = members((1 << table.size) - 1 ^ withheld)
    strata: list[list[int]] = []
    while True:
        stratum, blocked, left = [], [], live
        for column in waiting:
            if l[column] & live:
                blocked.append(column)
            else:
                stratum.append(column)
                left ^= left & w[column]
        if not stratum:
            return strata, live
        strata.append(stratum)
        waiting, live = blocked, left


def order_for(table: ErcTable, live: int) -> list[int] | None:
    """The columns of a ranking that satisfies the rows ``live``, if there is one."""
    strata, stuck = demote(table, live)
    return None if stuck else list(chain.from_iterable(strata))


def blockers(table: ErcTable, stuck: int, blocked: int, withheld: int = 0) -> list[int]:
    """A few of the rows ``stuck`` that are enough to keep the columns ``blocked`` from the top.

    Each such column needs a row that gives it an L, and each W of that row, unless it is
    ``withheld``, must be kept from the top in turn.
    """
    rows, settled, every = [], withheld, (1 << table.size) - 1
    while blocked:
        row = table.sparsest(stuck & table.l[lowest(blocked)], every & ~settled)
        erc = table.erc(row)
        rows.append(row)
        settled |= erc.l
        blocked = (blocked | erc.w) & ~settled
    return rows


def minimal_conflict(table: ErcTable, live: int) -> list[int]:
    """Rows of ``live`` that are inconsistent, though any fewer are not; none if there are none."""
    if not (stuck := demote(table, live)[1]):
        return []
    start = table.erc(table.sparsest(stuck, (1 << table.size) - 1)).l
    rows = sorted(blockers(table, stuck, start & -start))
    few = ErcTable.of([table.erc(row) for row in rows], table.size)
    kept = (1 << len(rows)) - 1
    for position in members(kept):
        if kept >> position & 1:
            kept = demote(few, kept ^ 1 << position)[1] or kept
    return [rows[position] for position in members(kept)]
