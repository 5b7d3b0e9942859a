"""A priori rankings: lines such as ``Onset >> Dep``, or OTSoft's matrix."""

import re
from collections.abc import Iterable

import numpy as np

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.tables.header import TOP, is_subheader
from otsolve.formats.tables.notes import without_notes
from otsolve.formats.text import naming
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.ranking import OUTRANKS

_NOTHING = re.compile(r"|#\s.*|#[^>≫»]*")  # a blank or a comment; a name may itself start with #
_REMARK = re.compile(r"\s#\s+\w[^>≫»]*$")


def parse_chains(text: str, source: str, constraints: Constraints) -> tuple[Domination, ...] | None:
    r"""The dominations on the lines of a text, or None if it is not written that way.

    >>> [str(d) for d in parse_chains("A >> B >> C\n", "example", Constraints(("A", "B", "C")))]
    ['A >> B', 'B >> C']
    """
    if not OUTRANKS.search(text):
        return None
    return _chains(enumerate(text.split("\n"), 1), source, constraints)


def parse_a_priori(grid: Grid, constraints: Constraints) -> tuple[Domination, ...]:
    """The dominations in a table. In a matrix, 1 puts the row's constraint above the column's."""
    if any(map(OUTRANKS.search, grid.texts)):
        lines = (" ".join(grid.row(row)) for row in range(len(grid)))
        return _chains(zip(grid.rows.tolist(), lines, strict=True), grid.source, constraints)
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


def _chains(
    lines: Iterable[tuple[int, str]], source: str, constraints: Constraints
) -> tuple[Domination, ...]:
    dominations = []
    for row, text in lines:
        line = _REMARK.sub("", text).strip(" \t,;")
        if line.startswith('"') and line.endswith('"'):  # as a spreadsheet saves a cell
            line = line[1:-1].replace('""', '"')
        if not _NOTHING.fullmatch(line):
            with naming(f"{source}, row {row}"):
                dominations += [
                    Domination(_name(given.higher, constraints), _name(given.lower, constraints))
                    for given in Domination.chain(line)
                ]
    return tuple(dominations)


def _heads_matrix(table: Grid) -> bool:
    _, *names = table.row(0)
    return len(table) > 1 and all(names) and is_subheader(names)


def _cell_name(grid: Grid, row: int, column: int, constraints: Constraints) -> str:
    with naming(grid.place(row, column)):
        return _name(grid.texts[grid.codes[row, column]], constraints)


def _name(name: str, constraints: Constraints) -> str:
    return constraints.names[constraints.index(name, "a_priori")]
