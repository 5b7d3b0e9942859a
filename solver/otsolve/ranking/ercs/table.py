"""ERCs stored by column, so that one integer operation acts on all of them at once.

    row 0  W L e        w = [0b01, 0b10, 0b00]
    row 1  e W L        l = [0b00, 0b01, 0b10]

A subset of the ERCs is an integer too, with a bit for each row. It is called ``live``.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Self

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.bits import lowest, members, pack, transpose
from otsolve.model.erc import Erc

RowSet = int
"""Some rows of a table: bit ``r`` is set when row ``r`` is among them."""
ColumnSet = int
"""Some constraints: bit ``c`` is set when column ``c`` is among them."""

_PRUNING_PASSES = 100
"""Pruning is quadratic, so after this many independent rows the rest are simply kept."""


@dataclass(frozen=True)
class ErcTable:
    """For each constraint, the rows where it has a W and the rows where it has an L.

    Attributes:
        size: The number of constraints.
        demanding: The rows that have an L. The others are true under every ranking.
    """

    w: Sequence[int]
    l: Sequence[int]
    height: int
    size: int = field(init=False)
    demanding: int = field(init=False)
    _rows: dict[int, Erc] = field(init=False, default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        vars(self).update(size=len(self.w), demanding=reduce(or_, self.l))

    @classmethod
    def of(cls, ercs: Sequence[Erc], size: int) -> Self:
        """The table with these rows, over ``size`` constraints."""
        columns = transpose([erc.w | erc.l << size for erc in ercs], 2 * size)
        return cls(columns[:size], columns[size:], len(ercs))

    @classmethod
    def comparing(cls, winners: Floats, losers: Floats) -> Self:
        """The table of winner–loser pairs with these violations, one pair to a row."""
        height, size = losers.shape
        columns = pack(np.concatenate([winners < losers, winners > losers], axis=1).T)
        return cls(columns[:size], columns[size:], height)

    @property
    def blank(self) -> int:
        """The rows with neither a W nor an L: ties."""
        return (1 << self.height) - 1 ^ reduce(or_, self.w, self.demanding)

    def plus(self, ercs: Sequence[Erc]) -> "ErcTable":
        """This table with more rows after its own."""
        if not ercs:
            return self
        more, shift = self.of(ercs, self.size), self.height
        return ErcTable(
            [mine | added << shift for mine, added in zip(self.w, more.w, strict=True)],
            [mine | added << shift for mine, added in zip(self.l, more.l, strict=True)],
            shift + more.height,
        )

    def fusion(self, live: int) -> Erc:
        """L where any of the rows has L, else W where any has W."""
        w, l, bit = 0, 0, 1
        for column, loses in enumerate(self.l):
            if loses & live:
                l |= bit
            elif self.w[column] & live:
                w |= bit
            bit += bit
        return Erc(w, l, len(self.l))

    def erc(self, row: int) -> Erc:
        """One row."""
        if row not in self._rows:
            self._rows[row] = self.fusion(1 << row)
        return self._rows[row]

    def ercs(self, live: int) -> list[Erc]:
        """Some rows, without those that follow from another."""
        size, every = self.size, (1 << self.size) - 1
        slacks = map(self._slack.__getitem__, self.strongest(live))
        return [Erc(slack & every, ~slack >> size & every, size) for slack in slacks]

    def weaker(self, erc: Erc, live: int) -> int:
        """The rows that ``erc`` entails by having no more Ws and no fewer Ls."""
        for column in members(erc.w):
            live &= self.w[column]
        for column in members(~erc.l & (1 << self.size) - 1):
            live ^= live & self.l[column]
        return live

    def sparsest(self, live: int, columns: int) -> int:
        """A row whose Ws in these columns include no other row's."""
        for column in members(columns):
            live = live ^ (live & self.w[column]) or live
        return lowest(live)

    def strongest(self, live: int) -> list[int]:
        """Rows that between them say all that ``live`` says."""
        slack = self._slack
        row_of = {slack[row]: row for row in members(live & self.demanding)}
        waiting, kept = sorted(row_of, key=int.bit_count), list[int]()
        while waiting and len(kept) < _PRUNING_PASSES:
            kept.append(least := waiting[0])
            waiting = [other for other in waiting if other & least != least]
        return sorted(map(row_of.__getitem__, kept + waiting))

    def violated(self, order: Sequence[int]) -> int:
        """The rows that are false under the ranking with these columns, highest first."""
        violated, undecided = 0, (1 << self.height) - 1
        for column in order:
            violated |= undecided & self.l[column]
            undecided ^= undecided & (self.w[column] | self.l[column])
        return violated

    @cached_property
    def _slack(self) -> list[int]:
        """Each row's Ws, under its non-Ls. A row entails those whose slack includes its own."""
        every = (1 << self.height) - 1
        return transpose([*self.w, *(every ^ loses for loses in self.l)], self.height)
