"""OpenDocument spreadsheets.

A few bytes can repeat a row or a cell a million times, and calamine expands every sheet as it opens
the file. So the XML is measured first, which also finds merges, errors and uncomputed formulas.
"""

import io
from dataclasses import dataclass, field
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from otsolve.formats.workbooks.sheet import Block, Sheet, check_extent, worksheets

CONTENT = "content.xml"

_CELLS = "table:table-cell", "table:covered-table-cell"


@dataclass
class _Survey:
    """What the XML of one sheet shows. It is told of each row, cell and text in turn."""

    filled_rows: set[int] = field(default_factory=set)
    filled_columns: set[int] = field(default_factory=set)
    height: int = 0
    width: int = 0
    merged: list[Block] = field(default_factory=list)
    uncomputed: list[tuple[int, int, str]] = field(default_factory=list)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    rows: range = range(0)
    columns: range = range(0)

    def next_row(self, attributes: dict[str, str]) -> None:
        self.rows = _span(self.rows.stop, attributes, "rows-repeated")
        self.columns = range(0)

    def next_cell(self, attributes: dict[str, str]) -> None:
        self.columns = _span(self.columns.stop, attributes, "columns-repeated")
        row, column = self.rows.start, self.columns.start
        if "office:value-type" not in attributes and "office:value" not in attributes:
            if "table:formula" not in attributes:
                return
            self.uncomputed.append((row, column, attributes["table:formula"].removeprefix("of:")))
        if attributes.get("calcext:value-type") == "error":
            self.errors[row, column] = ""
        self.filled_rows.add(row)
        self.filled_columns.add(column)
        self.height, self.width = self.rows.stop, max(self.width, self.columns.stop)
        rows = _span(row, attributes, "rows-spanned")
        columns = _span(column, attributes, "columns-spanned")
        if len(rows) * len(columns) > 1:
            self.merged.append((rows, columns))

    def text(self, text: str) -> None:
        if self.errors and (cell := (self.rows.start, self.columns.start)) in self.errors:
            self.errors[cell] += text.strip()


class Ods:
    """A workbook whose sheets are all loaded at once."""

    def __init__(self, data: bytes, archive: ZipFile, source: str) -> None:
        self._surveys = _surveys(archive.read(CONTENT))
        for name, survey in self._surveys.items():
            filled = len(survey.filled_rows), len(survey.filled_columns)
            check_extent(*filled, survey.height, survey.width, f'{source}, sheet "{name}"')
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.sheets = worksheets(self._book)

    def sheet(self, name: str, source: str) -> Sheet:
        """The cells of a sheet."""
        sheet = Sheet.of(self._book.get_sheet_by_name(name, load_merged_cells=False))
        survey = self._surveys[name]
        for (row, column), error in survey.errors.items():
            sheet.put_error(row, column, error)
        for row, column, formula in survey.uncomputed:
            sheet.put_uncomputed(row, column, formula)
        sheet.spread(survey.merged)
        return sheet


def _surveys(markup: bytes) -> dict[str, _Survey]:
    surveys, current = dict[str, _Survey](), _Survey()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current
        if tag in _CELLS:
            current.next_cell(attributes)
        elif tag == "table:table-row":
            current.next_row(attributes)
        elif tag == "table:table":
            current = surveys.setdefault(attributes.get("table:name", ""), _Survey())

    parser = ParserCreate()
    parser.StartElementHandler = start
    parser.CharacterDataHandler = lambda text: current.text(text)
    parser.Parse(markup, True)
    return surveys


def _span(start: int, attributes: dict[str, str], kind: str) -> range:
    return range(start, start + int(attributes.get(f"table:number-{kind}", 1)))
