"""Excel's .xlsx and .xlsm files.

Calamine reads the values. How far a sheet reaches, and which formulas have no value yet, show only
in its XML, which patterns search many times faster than a parser could.
"""

import html
import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from otsolve.formats.workbooks.sheet import Sheet, check_extent, worksheets

_CELL = rb'<(?:\w+:)?c\b(?=[^<>]*?\br="([A-Z]{1,3})([0-9]{1,9})")([^<>/]*+)>\s*+'
_FILLED = re.compile(_CELL + rb"<[^/]")
_FORMULA = re.compile(
    _CELL + rb"<(?:\w+:)?f\b[^<>/]*+(?:/>|>([^<]*+)<[^>]*+>)\s*+(?:<(?:\w+:)?v>([^<]*+))?"
)
_ANY_FORMULA = re.compile(rb"f[ >/](?<=[<:]f.)")
# A row may leave out the references of its cells, which then follow one another.
_UNNUMBERED = re.compile(rb'row\b[^<>]*?\br="([0-9]{1,9})"[^<>/]*+>\s*+<(?:\w+:)?c\b(?![^<>]*\br=)')


class Xlsx:
    """A workbook whose sheets are loaded one at a time."""

    def __init__(self, data: bytes, archive: ZipFile) -> None:
        self._archive, self._book = archive, CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._index = fromstring(archive.read("xl/workbook.xml"))
        self.sheets = worksheets(self._book)

    def sheet(self, name: str, source: str) -> Sheet:
        """The cells of a sheet."""
        markup = self._markup(name)
        _check_extent(markup, source)
        cells = self._book.get_sheet_by_name(name, load_merged_cells=True)
        sheet = Sheet.of(cells)
        for row, column, formula in self._uncomputed(markup):
            sheet.put_uncomputed(row, column, formula)
        sheet.spread(
            (range(top, bottom + 1), range(left, right + 1))
            for (top, left), (bottom, right) in cells.merged_cell_ranges
        )
        return sheet

    def _markup(self, name: str) -> bytes:
        entries = self._index.iterfind(".//{*}sheet")
        entry = next(entry for entry in entries if entry.get("name") == name)
        [link] = (value for key, value in entry.items() if key.endswith("}id"))
        links = fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        [target] = (each.attrib["Target"] for each in links if each.get("Id") == link)
        return self._archive.read(target[1:] if target.startswith("/") else f"xl/{target}")

    def _uncomputed(self, markup: bytes) -> Iterator[tuple[int, int, str]]:
        """A script leaves a formula's value out, or writes 0 for all and asks for a calculation."""
        formulas = _FORMULA.findall(markup) if _ANY_FORMULA.search(markup) else []
        settings = self._index.iterfind("{*}calcPr")
        asked = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
        all_pending = asked and all(value in (b"", b"0") for *_, value in formulas)
        for letters, number, attributes, formula, value in formulas:
            if all_pending or not (value or b't="str"' in attributes):  # text may be empty
                yield int(number) - 1, _column(letters) - 1, "=" + html.unescape(formula.decode())


def _check_extent(markup: bytes, source: str) -> None:
    columns, rows = set[bytes](), set(_UNNUMBERED.findall(markup))
    for cell in _FILLED.finditer(markup):
        columns.add(cell[1])
        rows.add(cell[2])
    height, width = max(map(int, rows), default=0), max(map(_column, columns), default=1)
    check_extent(len(rows), len(columns) or 1, height, width, source)


def _column(letters: bytes) -> int:
    """A column's number.

    >>> _column(b"A"), _column(b"AB")
    (1, 28)
    """
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
