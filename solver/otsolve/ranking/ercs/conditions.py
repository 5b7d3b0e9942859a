"""What a ranking must satisfy: some ERCs outright, and one option out of each choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

from otsolve.model.bits import RowSet
from otsolve.model.erc import Erc
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.table import ErcTable

Choice = tuple[RowSet, ...]
"""Sets of rows, of which at least one must hold: the parses of an overt form."""


@dataclass(frozen=True, slots=True)
class Conditions:
    """The rows ``required`` of a table, and choices among others. No row has two roles."""

    table: ErcTable
    required: RowSet
    choices: tuple[Choice, ...] = ()

    @classmethod
    def of(cls, ercs: Sequence[Erc], size: int) -> Self:
        """All of these ERCs."""
        return cls(ErcTable.of(ercs, size), (1 << len(ercs)) - 1)

    @property
    def rows(self) -> RowSet:
        """Every row that has a role."""
        return self.required + sum(map(sum, self.choices))

    def restricted(self, rows: RowSet) -> "Conditions":
        """What is left when only ``rows`` count. A choice with an emptied option is met."""
        choices = (tuple(option & rows for option in choice) for choice in self.choices)
        return Conditions(self.table, self.required & rows, tuple(filter(all, choices)))

    def narrowed(self) -> tuple["Conditions", list[int]]:
        """The same conditions over only the constraints that matter, and the columns of those.

        The others have no mark in a row that can be false, and so can be ranked anywhere.
        """
        table, rows = self.table, self.rows & self.table.demanding
        columns = [c for c in range(table.size) if table.w[c] & rows or table.l[c] & rows] or [0]
        if len(columns) == table.size:
            return self, columns
        return Conditions(table.select(columns), self.required, self.choices), columns

    def widened(self, order: Sequence[int], columns: Sequence[int]) -> list[int]:
        """An order of the columns that ``narrowed`` kept, with the other columns under them."""
        return list(dict.fromkeys([*map(columns.__getitem__, order), *range(self.table.size)]))

    def with_choices(self, groups: Sequence[Sequence[Erc]]) -> "Conditions":
        """These conditions, and at least one ERC out of each group."""
        rows = count(self.table.height)
        added = [tuple(1 << next(rows) for _ in group) for group in groups]
        table = self.table.plus([erc for group in groups for erc in group])
        return Conditions(table, self.required, (*self.choices, *added))

    def met_by(self, order: Sequence[int]) -> list[RowSet]:
        """The first option of each choice that holds under a ranking which satisfies them all."""
        violated = self.table.violated(order) if self.choices else 0
        return [next(rows for rows in choice if not rows & violated) for choice in self.choices]

    def propagated(self) -> "Conditions":
        """The same rankings, with impossible options dropped and forced ones required."""
        required, choices = self.required, self.choices
        while choices:
            viable = [
                tuple(option for option in choice if not demote(self.table, required | option)[1])
                for choice in choices
            ]
            forced = sum(choice[0] for choice in viable if len(choice) == 1)
            choices = tuple(choice for choice in viable if len(choice) != 1)
            required |= forced
            if not forced:
                break
        return Conditions(self.table, required, choices)
