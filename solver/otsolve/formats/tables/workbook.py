"""The sheets of a workbook, and the choice of one."""

import html
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.runtime.errors import InputError, OtsolveError, suggestion
from otsolve.runtime.limits import enforce

T = TypeVar("T")

_BYTES_PER_CELL = 32  # what the reader sets aside for every cell of the rectangle, blank or not
_CELL = rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})([0-9]{1,9})"'
_FILLED = re.compile(_CELL + rb"[^<>/]*+>")
_UNCOMPUTED = re.compile(_CELL + rb'(?![^<>]*t="str")[^<>/]*+><f>([^<]*+)</f>(?!<v>[^<])')


class Workbook:
    """An .xlsx, .xlsm, .xls or .ods file, whose sheets are read when they are asked for."""

    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        with self._opening():
            self._archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
            members = self._archive.infolist() if self._archive else []
            enforce("bytes", sum(member.file_size for member in members), f"{source}, expanded,")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._sheets = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def read(self, parse: Callable[[Grid], T], sheet: str | None, usual: str, cure: str) -> T:
        """The table on the named sheet, or else on the only visible one that has such a table.

        Sheets whose names match the pattern ``usual`` come first. ``cure`` says how to choose.
        """
        if sheet is not None:
            return _parsed(parse, *self._grid(sheet))
        visible = [name for name, shown in self._sheets.items() if shown]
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
        """The cells of a sheet, and what to say of the first that has an error, if any has."""
        if sheet not in self._sheets:
            nearest = suggestion(sheet, self._sheets)
            raise InputError(f'{self._source}: there is no sheet "{sheet}"{nearest}', "sheet")
        source = f'{self._source}, sheet "{sheet}"'
        with self._opening():
            markup = self._markup(sheet)
            _check_extent(markup, source)
            cells = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            rows: list[list[Any]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
            _show_formulas(rows, markup)
        return Grid.of(map(_shown, rows), source), next(_faults(rows), "")

    def _markup(self, sheet: str) -> bytes:
        """The XML of a sheet of an .xlsx file, and nothing for the other kinds."""
        if not self._archive or "xl/workbook.xml" not in self._archive.namelist():
            return b""
        entries = fromstring(self._archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        entry = next(entry for entry in entries if entry.get("name") == sheet)
        [link] = (value for key, value in entry.items() if key.endswith("}id"))
        links = fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        [target] = (each.attrib["Target"] for each in links if each.get("Id") == link)
        return self._archive.read(target[1:] if target.startswith("/") else f"xl/{target}")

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


def _parsed(parse: Callable[[Grid], T], grid: Grid, fault: str) -> T:
    """The table on a sheet, unless a cell has an error, which would pass for a label."""
    table = parse(grid)
    if fault:
        raise InputError(f"{grid.source}, {fault}")
    return table


def _holders(outcomes: dict[str, T | InputError]) -> list[str]:
    """The sheets that have a table, even one with a mistake, which must not go unnoticed."""
    return [sheet for sheet, outcome in outcomes.items() if not isinstance(outcome, NoTableError)]


def _show_formulas(rows: list[list[Any]], markup: bytes) -> None:
    """Put in each formula that no spreadsheet has yet computed, which would pass for a blank."""
    for letters, number, formula in _UNCOMPUTED.findall(markup) if b"<f>" in markup else ():
        rows += ([] for _ in range(int(number) - len(rows)))
        row, column = rows[int(number) - 1], _column(letters)
        row += [""] * (column - len(row))
        row[column - 1] = "=" + html.unescape(formula.decode())


def _faults(rows: list[list[Any]]) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        if CellError in (kinds := list(map(type, row))):
            column = kinds.index(CellError)
            yield (
                f"row {number}, column {column + 1}: this cell has the error {row[column].value} "
                "(mend it; for a label such as -se, type an apostrophe first)"
            )


def _shown(row: list[Any]) -> list[Any]:
    if row.count("") == len(row):
        return []
    return [cell.value if isinstance(cell, CellError) else cell for cell in row]


def _check_extent(markup: bytes, source: str) -> None:
    columns, height = {b"A"}, 0
    for cell in _FILLED.finditer(markup):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(columns, key=_column)
    what, cure = f"{source}, out to {last.decode()}{height},", "delete any stray cells"
    enforce("cells", height * _column(last), what, cure)
    enforce("bytes", height * _column(last) * _BYTES_PER_CELL, what, cure)


def _column(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
