"""What the kinds of workbook share: a sheet's cells, and the checks on them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Protocol, Self

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from otsolve.runtime.errors import InputError
from otsolve.runtime.limits import enforce

Block = tuple[range, range]
"""The rows and the columns of a rectangle of cells, counted from 0."""

_BYTES_PER_CELL = 32  # what is set aside for every cell up to the last, blank or not
_HARMLESS_CELLS = 500_000
_STRAY = 10
"""A sheet has a stray cell if it is this many times larger than its filled rows and columns."""
_MARKS = re.compile(r"[-−+\d.,*∗✱!☞\s]+|[WL]")
_CLITIC = re.compile(r"=[^\W\d]+")


@dataclass
class Sheet:
    """The rows of a sheet from its first, and what is wrong with each cell that has no value."""

    rows: list[list[Any]]
    faults: dict[tuple[int, int], str] = field(default_factory=dict)

    @classmethod
    def of(cls, cells: CalamineSheet) -> Self:
        """The sheet that calamine has read."""
        rows: list[list[Any]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
        sheet = cls(rows)
        for number, row in enumerate(rows):
            if CellError in map(type, row):
                for column, cell in enumerate(row):
                    if isinstance(cell, CellError):
                        sheet.put_error(number, column, cell.value)
        return sheet

    def put_error(self, row: int, column: int, error: str) -> None:
        """Note a cell with an error such as #REF!, which would pass for a label."""
        self._put(row, column, error)
        cure = "mend it; for a label such as -se, type an apostrophe first"
        self.faults[row, column] = f"this cell has the error {error} ({cure})"

    def put_uncomputed(self, row: int, column: int, formula: str) -> None:
        """Note a formula that no spreadsheet has computed, which would pass for 0.

        A label such as ``=clitic``, which a script has stored as a formula, is only text.
        """
        self._put(row, column, formula)
        if not _CLITIC.fullmatch(formula):
            cure = "open the file in a spreadsheet, recalculate it and save it"
            self.faults[row, column] = f"the formula {formula} was never computed ({cure})"

    def spread(self, merged: Iterable[Block]) -> None:
        """Give a merged number or mark to each cell that it covers. A label stays in the first."""
        height, width = len(self.rows), max(map(len, self.rows), default=0)
        for rows, columns in merged:
            value = self._get(rows.start, columns.start)
            if isinstance(value, int | float) or _MARKS.fullmatch(str(value)):
                down = range(rows.start, min(rows.stop, height))
                for row, column in product(down, range(columns.start, min(columns.stop, width))):
                    self._put(row, column, value)

    def _get(self, row: int, column: int) -> Any:
        within = row < len(self.rows) and column < len(self.rows[row])
        return self.rows[row][column] if within else ""

    def _put(self, row: int, column: int, value: Any) -> None:
        self.rows += ([] for _ in range(row + 1 - len(self.rows)))
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = value


class Book(Protocol):
    """An open workbook. ``sheets`` says of each sheet's name whether it is visible."""

    sheets: dict[str, bool]

    def sheet(self, name: str, source: str) -> Sheet:
        """The cells of a sheet, which a message calls ``source``."""


def worksheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each sheet of cells is visible."""
    return {
        sheet.name: sheet.visible == SheetVisibleEnum.Visible
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def check_extent(rows: int, columns: int, height: int, width: int, source: str) -> None:
    """Refuse a sheet before it is loaded, if the rectangle up to its last cell is too large.

    ``rows`` and ``columns`` count those in which the file spells out a value.
    """
    what, cure = f"{source}, out to row {height:,} and column {width:,},", "delete any stray cells"
    if height * width > max(_HARMLESS_CELLS, _STRAY * rows * columns):
        raise InputError(f"{what} has cells far beyond any table ({cure})")
    enforce("cells", height * width, what, cure)
    enforce("bytes", height * width * _BYTES_PER_CELL, what, cure)
