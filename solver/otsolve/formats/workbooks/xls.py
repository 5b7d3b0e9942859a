"""Excel's older .xls files, read by xlrd, which sets nothing aside for the rows that are blank."""

import io

import xlrd

from otsolve.formats.workbooks.sheet import Sheet, check_extent


class Xls:
    """A workbook whose sheets are all loaded at once."""

    def __init__(self, data: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.sheets = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}

    def sheet(self, name: str, source: str) -> Sheet:
        """The cells of a sheet."""
        cells = self._book.sheet_by_name(name)
        sheet = Sheet([cells.row_values(row) for row in range(cells.nrows)])
        for row, values in enumerate(sheet.rows):
            for column, kind in enumerate(cells.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    sheet.put_error(row, column, xlrd.error_text_from_code[values[column]])
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    values[column] = bool(values[column])
                elif kind == xlrd.XL_CELL_DATE:  # or it would pass for a number
                    values[column] = xlrd.xldate_as_datetime(values[column], self._book.datemode)
        sheet.spread((range(*ends[:2]), range(*ends[2:])) for ends in cells.merged_cells)
        filled = [row for row, values in enumerate(sheet.rows) if values.count("") < len(values)]
        columns = {c for row in filled for c, value in enumerate(sheet.rows[row]) if value != ""}
        height, width = max(filled, default=0) + 1, max(columns, default=0) + 1
        check_extent(len(filled), len(columns), height, width, source)
        return sheet
