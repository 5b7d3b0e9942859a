"""The sheets of a workbook, as grids."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from otsolve.formats.grid import Grid
from otsolve.model.errors import InputError, suggestion
from otsolve.model.limits import enforce


class Workbook:
    """An .xlsx, .xlsm, .xls or .ods file, whose sheets are read when they are asked for."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        with self._opening():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = self._book.sheets_metadata
        self.sheets = [sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet]

    def grid(self, sheet: str) -> Grid:
        """The cells of the sheet with this name."""
        if sheet not in self.sheets:
            nearest = suggestion(sheet, self.sheets)
            raise InputError(f'{self.source}: there is no sheet "{sheet}"{nearest}', "sheet")
        with self._opening():
            rows = self._book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
        return Grid.of(rows, f'{self.source}, sheet "{sheet}"')

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, zlib.error, OSError):
            raise InputError(
                f"{self.source}: this is not a workbook that can be opened (save it again as "
                ".xlsx, with no password)"
            ) from None
