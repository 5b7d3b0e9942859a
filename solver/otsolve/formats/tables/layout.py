"""Finding the header of a table of violations, and what each column holds.

There are two families. OTSoft, OT-Help and SPOT leave the header blank over the input, the
candidate and the frequency. OTWorkplace, maxent.ot, HGR and the nested layout name those columns.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.tables.header import (
    TOP,
    Role,
    find_worded,
    is_subheader,
    read_constraints,
    role_of,
    roles,
    without_repeats,
    word,
)
from otsolve.formats.tables.notes import without_footnotes, without_remarks, without_totals
from otsolve.formats.tables.numbers import WINNER_MARKS, is_winner_mark, looks_numeric
from otsolve.model.constraints import Constraints

_INDEX = re.compile(r"|x|.*#|(.* )?(id|no|number|index|row|tableau|item|trial)")
_UNDERLYING = re.compile(r"(input:? *)?/.+/", re.IGNORECASE)
_WINNER = {"winner", "optimal", "opt", "☞"}
_SHARES = re.compile("observed|predicted|attested|%|percent(age)?s?|proportions?")
_TRAILER = "[end of tableaux]"


@dataclass(frozen=True)
class Layout:
    """The rows under a header, and the columns that hold each part of a candidate."""

    constraints: Constraints
    body: Grid
    roles: dict[Role, int]
    hand: int | None
    violations: list[int]


def find_layout(grid: Grid, positional: bool = False) -> Layout:
    """The layout of a table. If ``positional``, it is OTSoft's whatever the header's words."""
    grid = _without_trailer(grid)
    top = None if positional else find_worded(grid)
    if top is None:
        table = grid.starting_at(top := _find_unworded(grid, positional))
        columns, hand, violations = _unworded_columns(table, positional)
    else:
        table = grid.starting_at(top)
        columns, hand, violations = _worded_columns(table)
    if not violations:
        raise NoTableError(
            f"{table.place(0)}: there are no constraint columns (if these are observations, "
            "give them with --data)"
        )
    if top and _has_full_names(taller := grid.starting_at(top - 1), table, violations):
        table = taller
    head, body = table.parted(_header_height(table, columns["output"], violations))
    constraints = read_constraints(head, body, violations)
    body = without_footnotes(without_repeats(body, head, violations), violations)
    body = without_totals(body, columns["output"])
    return Layout(constraints, body, columns, hand, violations)


def _without_trailer(grid: Grid) -> Grid:
    """The rows before OT-Help's settings."""
    alone = np.flatnonzero(np.count_nonzero(grid.codes, axis=1) == 1)
    texts = grid.lookup(grid.codes[alone].max(axis=1, initial=0))
    ends = (row for row, text in zip(alone, texts, strict=True) if text.casefold() == _TRAILER)
    return grid.take(slice(next(ends, None)))


def _find_unworded(grid: Grid, positional: bool) -> int:
    """Of the rows with no candidate, the first with the most names. A title has no blank corner."""
    top = grid.take(slice(TOP))
    names = {}
    for row in range(len(top)):
        cells = top.starting_at(row).row(0)
        if len(cells) > 2 and any(cells[2:]) and (positional or not cells[1] or _frequent(cells)):
            named = sum(bool(cell) and not looks_numeric(cell) for cell in cells[2:])
            if named or positional or not cells[0]:  # or else it is a candidate with its marks
                names[row] = bool(named) and not cells[0], named
    if not names:
        raise NoTableError(
            f"{grid.source}: no header row was found (head the columns input, output, frequency "
            "and then the constraints, or give --format otsoft if they stand in that order)"
        )
    return max(names, key=names.__getitem__)


def _frequent(header: list[str]) -> bool:
    """Whether the third column is the frequency, which makes the first two input and output."""
    return roles(header).get("frequency") == 2


def _unworded_columns(
    table: Grid, positional: bool
) -> tuple[dict[Role, int], int | None, list[int]]:
    header = table.row(0)
    if not positional and (corner := next(filter(_UNDERLYING.fullmatch, header[:2]), None)):
        raise table.error(
            0,
            None,
            f'the input "{corner}" stands in the header, as in a printed tableau (head the first '
            "two columns input and output, and write the input beside its first candidate)",
        )
    # Empty columns are gone, and OTSoft's frequencies may have been one of them.
    third = int(table.columns[2]) == int(table.columns[0]) + 2
    if (third and positional and header[2]) or (_frequent(header) and (third or header[1])):
        first = 3
    else:
        first = next(column for column in range(2, table.width) if header[column])
    hand = _hand(table, range(first)) if first > 2 else None
    leading = [column for column in range(first) if column != hand]
    order: tuple[Role, ...] = ("input", "output", "frequency")
    columns = dict(zip(order, leading, strict=False))
    return columns, hand, without_remarks(header, [*leading[3:], *range(first, table.width)])


def _worded_columns(table: Grid) -> tuple[dict[Role, int], int | None, list[int]]:
    header = table.row(0)
    columns = roles(header)
    after = max(columns["input"], columns["output"]) + 1
    if columns.get("hidden", 0) > after and not _has_labels(table, columns["hidden"]):
        del columns["hidden"]  # a constraint of that name
    rest = without_remarks(header, (c for c in range(table.width) if c not in columns.values()))
    hand = _hand(table, [c for c in range(min(after + 1, table.width)) if not header[c]])
    for column in rest:
        if role_of(header[column]) == "frequency" or _SHARES.fullmatch(word(header[column])):
            problem = f'"{header[column]}" is a second column of frequencies (remove or rename one)'
            raise table.error(0, column, problem)
        if word(header[column]) in _WINNER:
            hand = column
    rest = [column for column in rest if column != hand]
    if "frequency" not in columns and after in rest and not header[after]:
        columns["frequency"] = after
        rest.remove(after)
    for column in rest:
        if column < columns["input"]:
            _pass_over(table, column)
    return columns, hand, [column for column in rest if column > columns["input"]]


def _has_labels(table: Grid, column: int) -> bool:
    return is_subheader(table.take(slice(3, TOP) if len(table) > 3 else [-1]).column(column))


def _pass_over(table: Grid, column: int) -> None:
    """Columns before the input may have row numbers or labels, which say nothing of a candidate."""
    name, cells = table.row(0)[column], table.take(slice(1, None)).column(column)
    if not WINNER_MARKS.isdisjoint(cells):
        for row, cell in enumerate(cells, 1):
            if cell and not is_winner_mark(cell):
                problem = "stands among the winners' marks (keep only ☞ in this column)"
                raise table.error(row, column, f'"{cell}" {problem}')
    if not _INDEX.fullmatch(word(name)) and not _has_labels(table, column):
        problem = "stands before the input (move it right if it is a constraint, or remove it)"
        raise table.error(0, column, f'"{name}" {problem}')


def _hand(table: Grid, columns: Iterable[int]) -> int | None:
    """The column that has nothing but winner's marks."""
    for column in columns:
        codes = table.codes[1:, column]
        if codes.any() and all(is_winner_mark(table.texts[code]) for code in codes[codes > 0]):
            return column
    return None


def _has_full_names(taller: Grid, table: Grid, violations: list[int]) -> bool:
    """Whether the row above what was taken for the header has names, which that row abbreviates."""
    if taller.width != table.width:
        return False
    names = {name for name in taller.select(violations).row(0) if not looks_numeric(name)} - {""}
    return len(names) == len(violations) > 1


def _header_height(table: Grid, output: int, violations: list[int]) -> int:
    """One for the names, and one each for abbreviations and classes."""
    height = 1
    while height < min(3, len(table)):
        cells = table.row(height)
        names = [cells[column] for column in violations]
        no_candidate = not cells[output] or {"input", "output"} <= roles(cells).keys()
        repeated = names == [table.row(0)[column] for column in violations]
        if not no_candidate or not (is_subheader(names) or repeated):
            break
        height += 1
    return height
