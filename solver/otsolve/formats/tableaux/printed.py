"""Tableaux as they are printed, with the input in the corner, and perhaps several down a sheet.

They are rewritten as one ordinary table:

    /tak/      NoCoda  Max           input  output  NoCoda  Max
    a. ☞ ta            *       →     /tak/  ☞ ta            *
    b. tak     *!                           tak     *!
"""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.header import TOP, find_worded
from otsolve.formats.tables.headings import kinds
from otsolve.formats.tables.marks import LETTER, SIGNS, is_mark, split_mark
from otsolve.formats.tables.numbers import is_text, looks_numeric

_INPUT = re.compile(r"(?:\(\d+\w?\) *)?(?:(?:input|ur) *[:=] *(.+)|(?:input +)?(/.+/.*))", re.I)
_LETTER = re.compile(rf"^((?:{SIGNS.pattern})\ufe0f? *)?{LETTER}(?: +|$|(?={SIGNS.pattern}))")
_CAPTION = re.compile(r"\(\d+\w?\)|Table(au)?\b")


def unfolded(grid: Grid) -> Grid:
    """Printed tableaux as one table with a column of inputs. Any other grid is left as it is."""
    if not (found := _first_header(grid)):
        return grid
    top, first = found
    rows = [grid.row(row) for row in range(len(grid))]
    names = rows[top][first:]
    known = {name for name in names if is_text(name)}
    headers = [row for row in range(top, len(rows)) if _is_header(rows[row], first, known)]
    inputs = [_input(grid, row, first) for row in headers]
    output = _output_column([row[:first] for row in rows[top + 1 :]])

    table = {row: ["", *rows[row]] for row in range(top) if any(map(looks_numeric, rows[row]))}
    table[top] = ["input", *("output" * (c == output) for c in range(first)), *names]
    for (header, end), label in zip(pairwise([*headers, len(rows)]), inputs, strict=True):
        order = _order(grid, header, first, names)
        for row in range(header + 1, end):
            if not _is_caption(grid, row):
                cells = [
                    _LETTER.sub(r"\1", cell) if is_text(cell) else cell
                    for cell in rows[row][:first]
                ]
                opens = bool(cells[output]) and "weight" not in kinds(
                    cells[output] * (len(cells[output]) > 1)
                )
                table[row] = [label * opens, *cells, *(rows[row][column] for column in order)]
                label *= not opens
    rewritten = Grid.of(table.values(), grid.source)
    return replace(
        grid,
        texts=rewritten.texts,
        codes=rewritten.codes,
        rows=grid.rows[list(table)][rewritten.rows - 1],
        columns=("0", *grid.columns),
    )


def _first_header(grid: Grid) -> tuple[int, int] | None:
    """The row of the first header and the column of its first name, if an input is in its corner.

    The input has slashes or the word "Input:", or else a ☞ stands in the column under it.
    """
    top = grid.take(slice(TOP))
    worded = find_worded(top)
    for row in range(len(top) - 1 if worded is None else worded):
        cells = top.row(row)
        corner = next((c for c, cell in enumerate(cells[:4]) if _INPUT.fullmatch(cell)), None)
        if corner is None:
            corner = next(column for column, cell in enumerate(cells) if cell)
            under = top.column(corner)[row + 1 :]
            if sum(map(bool, cells)) < 3 or not any(_is_marked_label(cell) for cell in under):
                continue
        if not any(cells[corner + 1 :]):  # the names are on the next row
            row, cells = row + 1, top.row(row + 1)
        names = [
            c for c in range(corner + 1, len(cells)) if cells[c] and "output" not in kinds(cells[c])
        ]
        if not names or not all(is_text(cells[column]) for column in names):
            continue
        below = [top.row(r) for r in range(row + 1, min(row + 4, len(top)))]
        below = [
            cells
            for cells in below
            if not _is_header(cells, names[0], set(top.row(row)[names[0] :]) - {""})
        ]
        labels = {c for cells in below for c in range(names[0] + 1) if _is_label(cells[c])}
        if len(labels) == 1 and names[0] not in labels and worded is None:
            return row, names[0]
        return None
    return None


def _is_label(cell: str) -> bool:
    plain = is_text(cell) and not is_mark(cell) and not re.fullmatch(f"{LETTER}|[-–—L]", cell)
    return (
        plain
        and not (len(cell) > 1 and "weight" in kinds(cell))
        and not _CAPTION.match(cell)
        and not _INPUT.fullmatch(cell)
    )


def _is_marked_label(cell: str) -> bool:
    return all(split_mark(cell))


def _is_header(cells: list[str], first: int, names: set[str]) -> bool:
    return not names.isdisjoint(cells[first:]) or (
        any(map(_INPUT.fullmatch, cells[:first]))
        and is_text(cells[first])
        and len(cells[first]) > 1
    )


def _input(grid: Grid, header: int, first: int) -> str:
    """The input in a header's corner, or alone on the row above."""
    corner = grid.row(header)[:first]
    above = grid.row(header - 1) if header and np.count_nonzero(grid.codes[header - 1]) == 1 else []
    for match in filter(None, map(_INPUT.fullmatch, [*corner, *above])):
        return match[1] or match[2]
    for label in filter(_is_label, corner):
        return label
    raise grid.error(header, None, "this tableau has no input (write one in its corner)")


def _output_column(rows: list[list[str]]) -> int:
    """The column with the most labels. Others may have letters, marks or frequencies."""
    return int(np.argmax([sum(map(_is_label, cells)) for cells in zip(*rows, strict=True)]))


def _order(grid: Grid, header: int, first: int, names: list[str]) -> list[int]:
    """Where a tableau has each column of the first one."""
    own = grid.row(header)[first:]
    if own == names:
        return list(range(first, grid.width))
    for name in sorted(set(names) ^ set(own), key=lambda name: not name)[:1]:
        problem = f'"{name}" is in only some of the tableaux (give each all the constraints)'
        raise grid.error(header, None, problem)
    return [first + own.index(name) for name in names]


def _is_caption(grid: Grid, row: int) -> bool:
    """Whether a lone cell stands between tableaux, and is no candidate without violations."""
    cell, *others = filter(None, grid.row(row))
    apart = grid.rows[row] - grid.rows[row - 1] > 1 and not split_mark(cell)[1]
    before_header = row + 1 == len(grid) or sum(map(is_text, grid.row(row + 1))) > 1
    return not others and bool(
        _INPUT.fullmatch(cell) or _CAPTION.match(cell) or (apart and before_header)
    )
