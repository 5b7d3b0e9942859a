"""Rows that people put in and under a table, and that are not data."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.headings import kinds
from otsolve.formats.tables.numbers import is_text, looks_numeric

_FOOTNOTE = re.compile("(Sources?|Notes?|Ranking|NB):|.* (>>|≫) ")


def without_notes(body: Grid, output: int | None = None) -> Grid:
    """The rows but for footers, and for lone cells that stand apart at the end.

    >>> without_notes(Grid.of([["a", 1], [], ["From my field notes"]], "")).rows
    array([1])
    """
    lone = np.count_nonzero(body.codes, axis=1) == 1
    at_end = np.logical_and.accumulate(lone[::-1])[::-1]
    apart = np.logical_or.accumulate(at_end & (np.diff(body.rows, prepend=body.rows[:1]) > 1))
    return without_footers(body.take(~apart), range(1, body.width), output)


def without_footers(body: Grid, data: Sequence[int], output: int | None) -> Grid:
    """The rows but for last ones that are footnotes, or totals, weights or a likelihood."""
    end = row = len(body)
    while row:
        cells = body.row(row := row - 1)
        if _is_footer(cells, data, output):
            end = row
        elif output is None or cells[output] or any(map(is_text, cells)):
            break  # but bare figures may stand under a footer
    return body.take(slice(end))


def _is_footer(cells: list[str], data: Sequence[int], output: int | None) -> bool:
    first, *others = [cell for cell in cells if cell] or [""]
    if _FOOTNOTE.match(first) and not any(cells[column] for column in data):
        return True
    if output is None:
        return first.casefold().rstrip("s:") == "total" and all(map(looks_numeric, others))
    if cells[output]:  # only a word that no candidate would be
        figure = len(first) > 6 and kinds(first) & {"weight", "computed"}
        return first == cells[output] and bool(figure) and any("." in cell for cell in others)
    texts = [cell for cell in cells if is_text(cell)]
    return bool(texts) and all(kinds(t) & {"total", "weight", "computed", "symbol"} for t in texts)


def without_repeats(body: Grid, head: Grid, columns: Sequence[int]) -> Grid:
    """The body without the copies of its header that stand over each tableau in some files."""
    copies = repeats(body, head, columns)
    return body.take(~copies) if copies.any() else body


def repeats(body: Grid, head: Grid, columns: Sequence[int]) -> NDArray[np.bool_]:
    """Which rows are copies of a row of the header."""
    copies = np.zeros(len(body), np.bool_)
    for row in head.codes if columns else ():
        # No candidate could have names in these columns. Weights must match in the others too.
        named = any(map(is_text, head.lookup(row[columns])))
        compared = list(columns if named else range(body.width))
        telling = compared[int(np.argmax(row[compared] > 0))]
        suspects = np.flatnonzero(body.codes[:, telling] == row[telling])
        copies[suspects] |= (body.codes[suspects][:, compared] == row[compared]).all(axis=1)
    return copies
