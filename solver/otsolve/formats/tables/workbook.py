"""The sheets of a workbook, and the choice of one."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from zipfile import ZipFile

from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.workbooks.ods import CONTENT, Ods
from otsolve.formats.workbooks.sheet import Book
from otsolve.formats.workbooks.xlsx import Xlsx
from otsolve.runtime.errors import InputError, OtsolveError, suggestion
from otsolve.runtime.limits import enforce

T = TypeVar("T")


class Workbook:
    """An .xlsx, .xlsm, .xls or .ods file."""

    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        with self._opening():
            self._book = _open(data, source)

    def read(self, parse: Callable[[Grid], T], sheet: str | None, usual: str, cure: str) -> T:
        """The table on the named sheet, or else on the only visible one that has such a table.

        Sheets whose names match the pattern ``usual`` come first. ``cure`` says how to choose.
        """
        if sheet is not None:
            return _parsed(parse, *self._grid(sheet))
        visible = [name for name, shown in self._book.sheets.items() if shown]
        outcomes = self._try(parse, [n for n in visible if re.fullmatch(usual, n, re.IGNORECASE)])
        if not (holders := _holders(outcomes)):
            holders = _holders(outcomes := self._try(parse, visible))
        if len(holders) > 1:
            names = ", ".join(f'"{name}"' for name in holders)
            raise InputError(
                f"{self._source}: the sheets {names} all have tables ({cure})", "sheet"
            )
        if not outcomes:
            raise InputError(f"{self._source}: every sheet is empty (check that it was saved)")
        outcome = outcomes[next(iter(holders or outcomes))]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _try(self, parse: Callable[[Grid], T], sheets: list[str]) -> dict[str, T | InputError]:
        outcomes: dict[str, T | InputError] = {}
        for sheet in sheets:
            grid, fault = self._grid(sheet)
            if len(grid):
                try:
                    outcomes[sheet] = _parsed(parse, grid, fault)
                except InputError as error:
                    outcomes[sheet] = error
        return outcomes

    def _grid(self, sheet: str) -> tuple[Grid, str]:
        """The cells of a sheet, and what to say of the first that has no value, if any has."""
        if sheet not in self._book.sheets:
            nearest = suggestion(sheet, self._book.sheets)
            raise InputError(f'{self._source}: there is no sheet "{sheet}"{nearest}', "sheet")
        source = f'{self._source}, sheet "{sheet}"'
        with self._opening():
            cells = self._book.sheet(sheet, source)
        faults = (f"row {r + 1}, column {c + 1}: {why}" for (r, c), why in cells.faults.items())
        rows = ([] if row.count("") == len(row) else row for row in cells.rows)
        return Grid.of(rows, source), next(faults, "")

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (OtsolveError, MemoryError):
            raise
        except Exception:  # zip, zlib, XML and the reader each fail in several ways of their own
            raise InputError(
                f"{self._source}: this is not a workbook that can be opened (save it again as "
                ".xlsx, with no password)"
            ) from None


def _open(data: bytes, source: str) -> Book:
    if not data.startswith(b"PK"):
        from otsolve.formats.workbooks.xls import Xls

        return Xls(data)
    archive = ZipFile(io.BytesIO(data))
    enforce("bytes", sum(member.file_size for member in archive.infolist()), f"{source}, expanded,")
    return Ods(data, archive, source) if CONTENT in archive.namelist() else Xlsx(data, archive)


def _parsed(parse: Callable[[Grid], T], grid: Grid, fault: str) -> T:
    """The table on a sheet. A cell with no value is refused before whatever it may have caused."""
    if not fault:
        return parse(grid)
    try:
        parse(grid)
    except NoTableError:
        raise
    except InputError:
        pass
    raise InputError(f"{grid.source}, {fault}")


def _holders(outcomes: dict[str, T | InputError]) -> list[str]:
    """The sheets that have a table, even one with a mistake, which must not go unnoticed."""
    return [sheet for sheet, outcome in outcomes.items() if not isinstance(outcome, NoTableError)]
