"""Tables of violations that could be read in two ways, and so are refused."""

import re

import numpy as np

from otsolve.formats.tables.grid import Codes
from otsolve.formats.tables.header import word
from otsolve.formats.tables.layout import Layout
from otsolve.formats.tables.numbers import HANDS
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux

_NOT_INPUTS = {
    re.compile(r'["〃]$|[,;].*\n'): (  # two of them quote the rows between
        "this is a ditto mark (repeat the input, or leave it blank)"
    ),
    re.compile(f"[{HANDS}]"): "a winner's mark stands among the inputs (put it by its candidate)",
}
_TOTAL = re.compile(r"(total|sum)s?( .*)?")
_HARMONY = re.compile(r"h|harmony( score)?|score")
_SAMPLE = 1000
"""Rows that are enough to show one column to be a weighted sum of the others."""


def refuse_doubtful_inputs(layout: Layout, inputs: Codes, candidates: Ints, opener: Ints) -> None:
    """Refuse rows that may or may not open a tableau. ``opener`` has each candidate's input row."""
    body, column = layout.body, layout.roles["input"]
    for code in np.flatnonzero(np.bincount(inputs)).tolist():
        for pattern, problem in _NOT_INPUTS.items():
            if pattern.match(body.texts[code]):
                raise body.error(int(np.argmax(inputs == code)), column, problem)
    labelled = opener == candidates
    if not labelled.all():
        own = inputs[candidates]
        for row in candidates[1:][labelled[1:] & labelled[:-1] & (own[1:] == own[:-1])]:
            blank = body.rows[candidates[labelled.argmin()]]
            problem = (
                f"the input is repeated here but left blank in row {blank}, so this may or may not "
                "be a new tableau (write inputs on every row, or on first rows only)"
            )
            raise body.error(row, column, problem)


def refuse_sums(layout: Layout, tableaux: Tableaux, candidates: Ints) -> None:
    """Refuse a column or a row of sums, which would pass for a constraint or a candidate."""
    cells, body = tableaux.dense, layout.body
    for column, name in enumerate(map(word, tableaux.constraints.names)):
        if _sums_columns(name, cells, column):
            problem = "this column adds up the others (remove it, or rename a real constraint)"
            row = candidates[np.argmax(cells[:, column] != 0)]
            raise body.error(row, layout.violations[column], problem)
    lasts = (tableaux.starts[1:] - 1).tolist()
    for start, last in zip(tableaux.starts.tolist(), lasts, strict=False):
        if _TOTAL.fullmatch(tableaux.outputs[last].lower()):
            firsts = [start, 0] if last == lasts[-1] else [start]
            if any(_sums_rows(tableaux, slice(first, last + 1)) for first in firsts):
                problem = "this row adds up those above it (remove it)"
                raise body.error(candidates[last], layout.roles["output"], problem)


def _sums_columns(name: str, cells: Floats, column: int) -> bool:
    if cells.shape[1] < 3 or not (_TOTAL.fullmatch(name) or _HARMONY.fullmatch(name)):
        return False
    sums, others = np.abs(cells[:_SAMPLE, column]), np.abs(np.delete(cells[:_SAMPLE], column, 1))
    if _TOTAL.fullmatch(name):
        return bool(sums.any() and np.allclose(sums, others.sum(axis=1)))
    weights, _, rank, _ = np.linalg.lstsq(others, sums)
    telling = np.count_nonzero(sums) > rank and np.count_nonzero(weights > 0.01) > 1
    return bool(
        telling and weights.min() > -0.01 and np.allclose(others @ weights, sums, atol=0.01)
    )


def _sums_rows(tableaux: Tableaux, rows: slice) -> bool:
    """Whether each number in the last of some rows is its column's sum, of two or more in one."""
    *above, last = np.column_stack([tableaux.frequencies[rows], tableaux.dense[rows]])
    summed = np.reshape(above, (-1, len(last)))[:, last != 0]
    several = (np.count_nonzero(summed, axis=0) > 1).any()
    return bool(several and np.allclose(summed.sum(axis=0), last[last != 0]))
