"""Gaussian priors: a row for each constraint with its name, its μ, and its σ or σ².

maxent.ot writes σ and the MaxEnt Grammar Tool writes σ², in the same layout. Only a header or the
caller can tell them apart.
"""

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.tables.header import TOP, require_headings
from otsolve.formats.tables.headings import Kind, headed
from otsolve.formats.tables.notes import without_notes
from otsolve.model.prior import Prior
from otsolve.runtime.errors import InputError, naming


def parse_priors(grid: Grid, spread: str | None) -> Prior:
    """The priors in a table, by constraint name.

    >>> parse_priors(Grid.of([["name", "mu", "sigma"], ["Max", 0, 3]], "example"), None).sigma2_of
    {'Max': 9.0}
    """
    body, columns = _columns(grid, spread)
    body = without_notes(body)
    if not len(body):
        raise InputError(f"{grid.source}: there are no priors (add a row for each constraint)")
    names = _names(body, columns.pop("name"))
    values = {word: numbers.numbers(body.select([c])).tolist() for word, c in columns.items()}
    for word in values.keys() - {"mu"}:
        for row, value in enumerate(values[word]):
            if value <= 0:
                raise body.error(row, columns[word], f"{word} is {value:g} (make it more than 0)")
    variances = values.get("sigma2") or [sigma * sigma for sigma in values.get("sigma", [])]
    with naming(grid.source):
        return Prior(
            mu_of=dict(zip(names, values.get("mu", []), strict=False)),
            sigma2_of=dict(zip(names, variances, strict=False)),
        )


def _columns(grid: Grid, spread: str | None) -> tuple[Grid, dict[str, int]]:
    """The rows of priors, and the columns of the name and of each number."""
    for row in range(min(len(grid), TOP)):
        table = grid.starting_at(row)
        cells = table.row(0)
        if len(cells) == 3 and any(map(numbers.looks_numeric, cells[1:])):
            if spread is None:
                cure = "say which: --priors-give sigma|sigma2"
                raise table.error(0, 2, f"with no header, this could be σ or σ² ({cure})")
            return table, {"name": 0, "mu": 1, spread: 2}
        if columns := _worded(cells):
            return _under_header(table, columns, spread)
        if any(map(numbers.looks_numeric, cells[1:])) and all(cells[:3]):
            break
    raise NoTableError(
        f"{grid.source}: this is not a table of priors (head three columns constraint, mu, "
        "and sigma or sigma2)"
    )


def _under_header(
    table: Grid, columns: dict[str, int], spread: str | None
) -> tuple[Grid, dict[str, int]]:
    """The same for a table whose first row names these columns of numbers."""
    cells = table.row(0)
    stated = columns.keys() - {"mu"}
    if len(stated | {spread} - {None}) > 1:
        problem = "both σ and σ² are named (keep one, in the header or in --priors-give)"
        raise table.error(0, None, problem)
    others = [c for c in range(table.width) if c not in columns.values()]
    if not others:
        raise table.error(0, None, "no column names the constraints (add one)")
    if len(others) > 1 and len(columns) == 1:
        problem = f'"{cells[others[-1]]}" is not mu, sigma or sigma2 (use one of those)'
        raise table.error(0, others[-1], problem)
    name, body = next((c for c in others if cells[c]), 0), table.parted(1)[1]
    for column in others:
        if _worded([cells[column]]):
            raise table.error(0, column, f'"{cells[column]}" is given twice (remove one)')
    require_headings(body, cells, name + 1)
    return body, {"name": name, **columns}


def _worded(header: list[str]) -> dict[str, int]:
    wanted: tuple[Kind, ...] = "mu", "sigma", "sigma2"
    return {kind: column for kind in wanted for column in headed(header, kind)}


def _names(body: Grid, column: int) -> list[str]:
    rows: dict[str, int] = {}
    for row, name in enumerate(body.column(column)):
        if not name:
            raise body.error(row, column, "this row names no constraint (name one)")
        if rows.setdefault(name, row) != row:
            problem = f'"{name}" has a prior on row {body.rows[rows[name]]} too (remove one)'
            raise body.error(row, column, problem)
    return list(rows)
