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
from otsolve.formats.tables.numbers import is_text, is_weight, looks_numeric

_INPUT = re.compile(r"(?:\(\d+\w?\) *)?(?:(?:input|ur) *[:=] *(.+)|(?:input +)?(/.+/.*))", re.I)
_LETTER = re.compile(rf"^((?:{SIGNS.pattern})\ufe0f? *)?{LETTER}(?: +|$|(?={SIGNS.pattern}))")
_NO_LABEL = re.compile(f"{LETTER}|[-–—L]")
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
    table[top] = ["input", *("output" if c == output else "" for c in range(first)), *names]
    for (header, end), label in zip(pairwise([*headers, len(rows)]), inputs, strict=True):
        order = _order(grid, header, first, names)
        for row in range(header + 1, end):
            leading = [_LETTER.sub(r"\1", c) if is_text(c) else c for c in rows[row][:first]]
            cells = [*leading, *(rows[row][column] for column in order)]
            if _is_weights(rows[row], first, row == header + 1):
                if row == top + 1:
                    table[row] = ["", *cells]
            elif not _is_caption(grid, row):
                table[row], label = [label, *cells], ""
    rewritten = Grid.of(table.values(), grid.source)
    lines, columns = grid.rows[list(table)][rewritten.rows - 1], ("0", *grid.columns)
    return replace(grid, texts=rewritten.texts, codes=rewritten.codes, rows=lines, columns=columns)


def _first_header(grid: Grid) -> tuple[int, int] | None:
    """The row of the first header and the column of its first name, if the tableaux are printed.

    They are if the candidates are the only labels to the left of the names.
    """
    top = [grid.row(row) for row in range(min(len(grid), TOP))]
    for row in range(len(top) - 1 if find_worded(grid) is None else 0):
        if (corner := _corner(top[row], top[row + 1 :])) is None:
            continue
        header = row if any(top[row][corner + 1 :]) else row + 1
        cells = top[header]
        named = [c for c in range(corner + 1, len(cells)) if cells[c]]
        named = [column for column in named if "output" not in kinds(cells[column])]
        if named and all(is_text(cells[column]) for column in named):
            first, names = named[0], {cells[column] for column in named}
            below = [r for r in top[header + 1 : header + 4] if not _is_header(r, first, names)]
            labels = {c for cells in below for c in range(first + 1) if _is_label(cells[c])}
            # An input may stand alone above the next header, but not by or over a candidate.
            inputs = [r for r in below if r is below[0] or sum(map(bool, r)) > 1]
            ordinary = any(_INPUT.fullmatch(cell) for r in inputs for cell in r[:first])
            printed = len(labels) == 1 and first not in labels and not ordinary
            return (header, first) if printed else None
    return None


def _corner(cells: list[str], below: list[list[str]]) -> int | None:
    """Where a row has an input: in slashes, after "Input:", or else over a candidate with ☞."""
    leading = range(min(len(cells), 4))
    for column in leading:
        if _INPUT.fullmatch(cells[column]):
            return column
    for column in leading:
        has_names = sum(map(bool, cells[column + 1 :])) > 1
        if has_names and any(all(split_mark(row[column])) for row in below):
            return column
    return None


def _is_label(cell: str) -> bool:
    """Whether a cell could be a candidate."""
    if not is_text(cell) or is_mark(cell) or is_weight(cell) or "weight" in kinds(cell):
        return False
    return not (_NO_LABEL.fullmatch(cell) or _CAPTION.match(cell) or _INPUT.fullmatch(cell))


def _is_weights(cells: list[str], first: int, under_header: bool) -> bool:
    """Whether a row has weights. Only under the header is a blank or a "w" enough to say so."""
    label = "".join(cells[:first])
    named = "weight" in kinds(label) and len(label) > 2
    short = under_header and label in ("", "w")
    return (named or short) and any(map(is_weight, cells[first:]))


def _is_header(cells: list[str], first: int, names: set[str]) -> bool:
    """Whether a row has some of these names, or else an input and another name."""
    named = is_text(cells[first]) and len(cells[first]) > 1
    has_input = any(map(_INPUT.fullmatch, cells[:first]))
    return not names.isdisjoint(cells[first:]) or (named and has_input)


def _input(grid: Grid, header: int, first: int) -> str:
    """The input in a header's corner, or alone on the row above."""
    corner = grid.row(header)[:first]
    above = grid.row(header - 1) if header and np.count_nonzero(grid.codes[header - 1]) == 1 else []
    for match in filter(None, map(_INPUT.fullmatch, [*corner, *above])):
        return match[1] or match[2]
    for label in filter(_is_label, [*corner, *above]):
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
    if others or split_mark(cell)[1]:
        return False
    after_gap = grid.rows[row] - grid.rows[row - 1] > 1
    before_header = row + 1 == len(grid) or sum(map(is_text, grid.row(row + 1))) > 1
    return bool(_INPUT.fullmatch(cell) or _CAPTION.match(cell) or (after_gap and before_header))
