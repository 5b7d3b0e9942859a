"""The settings that OT-Help keeps under its tableaux."""

from collections.abc import Sequence

import numpy as np

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid


def split_settings(grid: Grid) -> tuple[Grid, Grid]:
    """The rows before ``[end of tableaux]``, and those after it."""
    alone = np.flatnonzero(np.count_nonzero(grid.codes, axis=1) == 1)
    texts = grid.lookup(grid.codes[alone].max(axis=1, initial=0))
    ends = alone[[text.casefold() == "[end of tableaux]" for text in texts]]
    end = min(ends, default=len(grid))
    return grid.take(slice(end)), grid.take(slice(end + 1, None))


def minimal_weights(settings: Grid, constraints: Sequence[str]) -> tuple[float, ...]:
    """The least weight for the constraints in these columns, if a row gives any.

    The number after ``[minimal weight]``, or else 1, holds wherever a column has none of its own.
    """
    for row in range(len(settings)):
        cells = settings.row(row)
        label = next(column for column, cell in enumerate(cells) if cell)
        if cells[label].casefold() == "[minimal weight]":
            given = [column for column in range(label + 1, len(cells)) if cells[column]]
            stated = {
                settings.columns[column]: numbers.numbers(settings.take([row]).select([column]))[0]
                for column in given
            }
            own = set(constraints)
            default = next((weight for column, weight in stated.items() if column not in own), 1)
            return tuple(float(stated.get(column, default)) for column in constraints)
    return ()
