"""What the user says of the columns of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.header import TOP
from otsolve.runtime.errors import InputError


@dataclass(frozen=True)
class Choices:
    """The columns to pass over, and the column of frequencies, by their headings."""

    ignore: Sequence[str] = ()
    frequency: str | None = None

    def apply(self, grid: Grid) -> Grid:
        """The grid without the ignored columns, and with the frequencies headed as such."""
        ignored = {_find(grid, name)[1] for name in self.ignore}
        if self.frequency:
            grid = replace(grid, texts=[*grid.texts, "frequency"], codes=grid.codes.copy())
            grid.codes[_find(grid, self.frequency)] = len(grid.texts) - 1
        return grid.select([column for column in range(grid.width) if column not in ignored])


NO_CHOICES = Choices()


def _find(grid: Grid, name: str) -> tuple[int, int]:
    for row in range(min(len(grid), TOP)):
        if name in grid.row(row):
            return row, grid.row(row).index(name)
    raise InputError(f'{grid.source}: there is no column "{name}"')
