"""ERCs stored by column, so that one integer operation acts on all of them at once.

    row 0  W L e        w = [0b01, 0b10, 0b00]
    row 1  e W L        l = [0b00, 0b01, 0b10]

A subset of the ERCs is an integer too, with a bit for each row. It is called ``live``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Self

from otsolve.model.bits import lowest, members, pack, transpose
from otsolve.model.erc import Erc
from otsolve.model.forms import Floats

_PRUNING_PASSES = 100
"""Pruning is quadratic, so after this many independent rows the rest are simply kept."""


@dataclass(frozen=True)
class ErcTable:
    """For each constraint, the rows where it has a W and the rows where it has an L."""

    w: Sequence[int]
    l: Sequence[int]
    height: int

    @classmethod
    def of(cls, ercs: Sequence[Erc], size: int) -> Self:
        """The table with these rows, over ``size`` constraints."""
        columns = transpose([erc.w | erc.l << size for erc in ercs], 2 * size)
        return cls(columns[:size], columns[size:], len(ercs))

    @classmethod
    def comparing(cls, winners: Floats, losers: Floats) -> Self:
        """The table of winner–loser pairs with these violations, one pair to a row."""
        return cls(pack((winners < losers).T), pack((winners > losers).T), len(losers))

    @property
    def size(self) -> int:
        """The number of constraints."""
        return len(self.w)

    @property
    def demanding(self) -> int:
        """The rows that have an L. The others are true under every ranking."""
        return reduce(or_, self.l)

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
        w = l = 0
        for column, (wins, loses) in enumerate(zip(self.w, self.l, strict=True)):
            if loses & live:
                l |= 1 << column
            elif wins & live:
                w |= 1 << column
        return Erc(w, l, self.size)

    def erc(self, row: int) -> Erc:
        """One row."""
        return self.fusion(1 << row)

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
