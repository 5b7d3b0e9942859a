"""A priori rankings: lines such as ``Onset >> Dep``, or OTSoft's matrix."""

import re
from collections.abc import Iterator

import numpy as np

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.tables.header import TOP
from otsolve.formats.tables.notes import without_notes
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.ranking import OUTRANKS
from otsolve.runtime.errors import naming

_REMARK = re.compile(r"\s#\s+\w[^>≫»]*$")


def parse_chains(text: str, source: str, constraints: Constraints) -> tuple[Domination, ...] | None:
    r"""The dominations on the lines of a text, or None if it is not written that way.

    >>> [str(d) for d in parse_chains("A >> B >> C\n", "example", Constraints(("A", "B", "C")))]
    ['A >> B', 'B >> C']
    """
    if not OUTRANKS.search(text):
        return None
    lines = ([_unquoted(line.strip(" \t,;"))] for line in text.split("\n"))
    return tuple(_chains(Grid.of(lines, source), constraints))


def parse_a_priori(grid: Grid, constraints: Constraints) -> tuple[Domination, ...]:
    """The dominations in a table. In a matrix, 1 puts the row's constraint above the column's."""
    if any(map(OUTRANKS.search, grid.texts)):
        return tuple(_chains(grid, constraints))
    tables = map(grid.starting_at, range(min(len(grid), TOP)))
    if (table := next(filter(_heads_matrix, tables), None)) is None:
        raise NoTableError(
            f'{grid.source}: there are no rankings (write lines such as "Onset >> Dep", or a '
            "matrix with the constraints along the top and down the side)"
        )
    head, body = table.parted(1)
    body = without_notes(body)
    lower = [_cell_name(head, 0, column, constraints) for column in range(1, head.width)]
    higher = [_cell_name(body, row, 0, constraints) for row in range(len(body))]
    marks = numbers.violations(body.select(range(1, body.width)))
    for row, column in np.argwhere((marks != 0) & (marks != 1)):
        problem = "is not a ranking (use 1 if the row dominates the column, or a blank)"
        raise body.error(row, column + 1, f'"{body.row(row)[column + 1]}" {problem}')
    return tuple(Domination(higher[row], lower[column]) for row, column in np.argwhere(marks))


def _unquoted(line: str) -> str:
    """A line without the quotation marks in which a spreadsheet saves a cell."""
    return line[1:-1].replace('""', '"') if line.startswith('"') and line.endswith('"') else line


def _chains(grid: Grid, constraints: Constraints) -> Iterator[Domination]:
    for row in range(len(grid)):
        line = _REMARK.sub("", " ".join(grid.row(row))).strip(" \t,;")
        with naming(grid.place(row)):
            yield from Domination.chain(line, constraints) if line else ()


def _heads_matrix(table: Grid) -> bool:
    _, *names = table.row(0)
    return len(table) > 1 and all(names) and any(map(numbers.is_text, names))


def _cell_name(grid: Grid, row: int, column: int, constraints: Constraints) -> str:
    with naming(grid.place(row, column)):
        return constraints.names[constraints.index(grid.row(row)[column], "a_priori")]
