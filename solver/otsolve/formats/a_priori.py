"""A priori rankings: lines such as ``Onset >> Dep``, or OTSoft's matrix."""

import numpy as np

from otsolve.formats import numbers
from otsolve.formats.grid import Grid
from otsolve.formats.text import naming
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.errors import InputError


def has_chains(text: str) -> bool:
    """Whether a text states rankings in the field's notation."""
    return ">>" in text or "≫" in text


def parse_chains(text: str, source: str, constraints: Constraints) -> list[Domination]:
    r"""The dominations on each line. Lines that start with ``#`` and rank nothing are comments.

    >>> [str(d) for d in parse_chains("A >> B >> C\n", "example", Constraints(("A", "B", "C")))]
    ['A >> B', 'B >> C']
    """
    dominations = []
    for row, line in enumerate(text.split("\n"), 1):
        line = line.strip(" \t,;")
        if line and (has_chains(line) or not line.startswith("#")):
            with naming(f"{source}, row {row}"):
                dominations += [
                    Domination(_name(given.higher, constraints), _name(given.lower, constraints))
                    for given in Domination.chain(line)
                ]
    return dominations


def parse_matrix(grid: Grid, constraints: Constraints) -> list[Domination]:
    """The dominations in a matrix where a 1 puts the row's constraint above the column's."""
    headers = (row for row in range(min(len(grid), 50)) if _heads_matrix(grid.starting_at(row)))
    if (top := next(headers, None)) is None:
        raise InputError(
            f'{grid.source}: there are no rankings (write lines such as "Onset >> Dep", or a '
            "matrix with the constraints along the top and down the side)"
        )
    head, body = grid.starting_at(top).parted(1)
    lower = [_cell_name(head, 0, column, constraints) for column in range(1, head.width)]
    higher = [_cell_name(body, row, 0, constraints) for row in range(len(body))]
    marks = body.select(range(1, body.width)).convert(_dominates, np.bool_)
    return [Domination(higher[row], lower[column]) for row, column in np.argwhere(marks).tolist()]


def _heads_matrix(table: Grid) -> bool:
    cells = table.row(0)
    return (
        len(cells) > 1
        and any(cell and not numbers.looks_numeric(cell) for cell in cells[1:])
        and (not cells[0] or all(cells))
    )


def _dominates(text: str) -> bool:
    digits = text.replace(",", ".").removesuffix(".00").removesuffix(".0")
    if digits not in ("", "0", "1"):
        raise ValueError(f'"{text}" is not a ranking (use 1 if the row dominates, or a blank)')
    return digits == "1"


def _cell_name(grid: Grid, row: int, column: int, constraints: Constraints) -> str:
    with naming(grid.place(row, column)):
        return _name(grid.texts[grid.codes[row, column]], constraints)


def _name(name: str, constraints: Constraints) -> str:
    return constraints.names[constraints.index(name, "a_priori")]
