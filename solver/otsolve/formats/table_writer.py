"""Tableaux and ERCs as rows of cells, in the layouts that other programs read."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from otsolve.formats.tables.grid_writer import Cell
from otsolve.model.arrays import Floats
from otsolve.model.constraints import Constraints
from otsolve.model.erc import ErcSet
from otsolve.model.tableaux import Tableaux

Row = Sequence[Cell]

_BLOCK = 1 << 12  # rows at a time, so that the whole table is never Python numbers at once


def otsoft_rows(tableaux: Tableaux) -> Iterator[Row]:
    """OTSoft's layout. It has no room for more than names and abbreviations."""
    constraints = tableaux.constraints
    for names in constraints.names, constraints.abbreviations or constraints.names:
        yield ["", "", "", *map(_label, names)]
    labels = [_first_rows(tableaux), list(map(_label, tableaux.outputs))]
    # Only their equal frequencies can show that two rows are parses, and not one row typed twice.
    yield from _body(tableaux, labels, tableaux.forms.frequencies[tableaux.forms.of])


def worded_rows(tableaux: Tableaux, tidy: bool) -> Iterator[Row]:
    """The layout whose header names every column.

    A ``tidy`` table, for R and pandas, has no abbreviations, and the input on every row unless
    reading it would then merge tableaux or candidates.
    """
    inputs = _first_rows(tableaux)
    if tidy and _all_distinct(tableaux):
        inputs = [_label(tableaux.inputs[tableau]) for tableau in tableaux.tableau_of.tolist()]
    labels = {"input": inputs, "output": list(map(_label, tableaux.outputs))}
    if tableaux.hidden or len(tableaux.forms) < len(inputs):
        labels["hidden"] = [each and _label(each) for each in tableaux.hidden or [""] * len(inputs)]
    yield from _header([*labels, "frequency"], tableaux.constraints, abbreviate=not tidy)
    yield from _body(tableaux, list(labels.values()), tableaux.frequencies)


def erc_rows(ercs: ErcSet) -> Iterator[Row]:
    """A comparative tableau."""
    yield from _header(["label"], ercs.constraints, abbreviate=True)
    for erc, label in zip(ercs, ercs.labels or [""] * len(ercs), strict=True):
        yield [label and _label(label), *str(erc)]


def _header(words: list[str], constraints: Constraints, abbreviate: bool) -> Iterator[Row]:
    blanks = [""] * len(words)
    yield [*words, *map(_label, constraints)]
    if abbreviate and constraints.abbreviations:
        yield [*blanks, *map(_label, constraints.abbreviations)]
    classes = dict.fromkeys(constraints.markedness, "markedness")
    classes |= dict.fromkeys(constraints.faithfulness, "faithfulness")
    if classes:
        yield [*blanks, *map(classes.get, constraints)]


def _body(tableaux: Tableaux, labels: list[list[str]], frequencies: Floats) -> Iterator[Row]:
    numbers = chain.from_iterable(
        _cells(np.column_stack([frequencies[rows], tableaux.dense[rows]]))
        for rows in (slice(top, top + _BLOCK) for top in range(0, len(tableaux.outputs), _BLOCK))
    )
    for words, counts in zip(zip(*labels, strict=True), numbers, strict=True):
        yield [*words, *counts]


def _cells(numbers: Floats) -> list[list[float]]:
    """Python numbers, with no ".0" on those that are whole."""
    whole = (numbers == numbers.round()) & (np.abs(numbers) < 2**53)
    cells = numbers.astype(object)
    cells[whole] = numbers[whole].astype(np.int64)
    rows: list[list[float]] = cells.tolist()
    return rows


def _first_rows(tableaux: Tableaux) -> list[str]:
    column = [""] * len(tableaux.outputs)
    for label, span in zip(tableaux.inputs, tableaux.spans, strict=True):
        column[span.start] = _label(label)
    return column


def _all_distinct(tableaux: Tableaux) -> bool:
    if len(set(tableaux.inputs)) < len(tableaux):
        return False
    if len(tableaux.forms) == len(tableaux.outputs):
        return True
    hidden = tableaux.hidden or [""] * len(tableaux.outputs)
    rows = zip(tableaux.forms.of.tolist(), hidden, map(bytes, tableaux.dense + 0), strict=True)
    return len(set(rows)) == len(hidden)


def _label(text: str) -> str:
    return text.replace("\t", " ").strip() or "∅"
