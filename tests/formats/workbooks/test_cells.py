"""Merged, uncomputed and stray cells, in each kind of workbook."""

import io
import re
import zipfile
from datetime import date

import openpyxl
import pytest
import xlwt

from otsolve.formats.files import read
from tests.running import otsolve_capped

TABLE = [
    ["input", "output", "frequency", "Onset", "Dep"],
    ["a", "ʔa", 1, 0, 1],
    [None, "a", 0, 1, 0],
    [None, "aa", 0, None, 0],
]
VIOLATIONS = [[0, 1], [1, 0], [0, 0]]


def filled(changes):
    cells = {(r, c): value for r, row in enumerate(TABLE) for c, value in enumerate(row)}
    return {at: value for at, value in (cells | changes).items() if value is not None}


def xlsx(changes=(), merged=()):
    """TABLE with some cells changed. A merged block is its top, bottom, left and right."""
    book = openpyxl.Workbook()
    for (row, column), value in filled(dict(changes)).items():
        book.active.cell(row + 1, column + 1, value)
    for top, bottom, left, right in merged:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(out := io.BytesIO())
    return out.getvalue()


def xls(changes=(), merged=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for at, value in filled(dict(changes)).items():
        style = xlwt.easyxf(num_format_str="D-MMM" if isinstance(value, date) else "General")
        sheet.write(*at, value, style)
    sheet.merged_ranges.extend(merged)
    book.save(out := io.BytesIO())
    return out.getvalue()


def ods(changes=(), merged=(), after=""):
    """As LibreOffice writes it, with blank rows and cells repeated. A value may be a cell's XML."""
    cells, spans = filled(dict(changes)), {(t, l): (b - t + 1, r - l + 1) for t, b, l, r in merged}
    body, next_row = "", 0
    for row in sorted({row for row, _ in cells}):
        body += ods_rows(row - next_row, ods_blanks(1024)) if row > next_row else ""
        line, next_column, next_row = "", 0, row + 1
        for column in sorted(c for r, c in cells if r == row):
            line += ods_blanks(column - next_column) if column > next_column else ""
            line += ods_cell(cells[row, column], *spans.get((row, column), (1, 1)))
            next_column = column + 1
        body += ods_rows(1, line)
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet">{body}{after}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def ods_rows(times, cells):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_blanks(times):
    return f'<table:table-cell table:number-columns-repeated="{times}"/>'


def ods_cell(value, rows=1, columns=1, times=1):
    if str(value).startswith("<"):
        return value
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return (
        f'<table:table-cell office:value-type={kind} table:number-rows-spanned="{rows}" '
        f'table:number-columns-spanned="{columns}" table:number-columns-repeated="{times}">'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def rewritten(book, old, new):
    """An .xlsx file with a pattern replaced in its XML."""
    with (
        zipfile.ZipFile(io.BytesIO(book)) as before,
        zipfile.ZipFile(out := io.BytesIO(), "w") as after,
    ):
        for name in before.namelist():
            after.writestr(name, re.sub(old.encode(), new.encode(), before.read(name)))
    return out.getvalue()


every_kind = pytest.mark.parametrize("kind", [xlsx, xls, ods])


@every_kind
@pytest.mark.parametrize(("mark", "count"), [(1, 1), ("**!", 2)])
def test_a_merged_mark_counts_for_each_candidate(saved, kind, mark, count):
    tableaux = read(saved(kind({(2, 3): mark}, merged=[(2, 3, 3, 3), (1, 3, 0, 0)])))
    assert tableaux.inputs == ("a",)
    assert tableaux.dense.tolist() == [[0, 1], [count, 0], [count, 0]]


@every_kind
def test_a_mark_merged_across_constraints_counts_for_each(saved, kind):
    tableaux = read(saved(kind({(2, 4): None}, merged=[(2, 2, 3, 4)])))
    assert tableaux.dense.tolist() == [[0, 1], [1, 1], [0, 0]]


def test_a_merge_to_the_end_of_the_sheet_stops_with_the_table(saved):
    book = rewritten(xlsx(merged=[(2, 3, 3, 3)]), "D3:D4", "D3:D1048576")
    assert read(saved(book)).dense.tolist() == [[0, 1], [1, 0], [1, 0]]


FORMULA = xlsx({(1, 4): "=LEN(B2)-1"})
NO_VALUE = "<v ?/>|<v></v>"


@pytest.mark.parametrize(
    "book",
    [
        FORMULA,
        rewritten(FORMULA, NO_VALUE, "<v>0</v>"),
        rewritten(FORMULA, "<f>", '<f t="array" ref="E2">'),
        ods({(1, 4): '<table:table-cell table:formula="of:=LEN(B2)-1"/>'}),
    ],
    ids=["no value", "a zero", "an array", "ods"],
)
def test_a_formula_that_was_never_computed_is_named(refusal, book):
    assert "row 2, column 5: the formula =LEN(B2)-1 was never computed" in refusal(read, book)


def test_a_computed_formula_has_its_value(saved):
    assert read(saved(rewritten(FORMULA, NO_VALUE, "<v>1</v>"))).dense.tolist() == VIOLATIONS
    zero = rewritten(xlsx({(1, 3): "=1-1"}), NO_VALUE, "<v>0</v>")
    assert read(saved(rewritten(zero, 'fullCalcOnLoad="1"', ""))).dense.tolist() == VIOLATIONS


ODS_ERROR = (
    '<table:table-cell table:formula="of:=#REF!" office:value-type="string" office:string-value="" '
    'calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>'
)


@pytest.mark.parametrize("column", [1, 3])
@pytest.mark.parametrize(("kind", "cell"), [(xlsx, "#REF!"), (ods, ODS_ERROR)])
def test_an_error_is_neither_a_label_nor_a_zero(refusal, kind, cell, column):
    message = refusal(read, kind({(1, column): cell}))
    assert f"row 2, column {column + 1}: this cell has the error #REF!" in message


@pytest.mark.parametrize("kind", [xlsx, xls])
def test_a_date_is_no_violation_count(refusal, kind):
    assert "2020-01-02" in refusal(read, kind({(1, 3): date(2020, 1, 2)}))


def test_labels_that_were_stored_as_numbers_or_formulas_are_text(saved):
    tableaux = read(saved(xlsx({(1, 0): 1, (1, 1): "=clitic"})))
    assert (tableaux.inputs, tableaux.outputs[0]) == (("1",), "=clitic")


FAR = {
    "xlsx corner": lambda: xlsx({(1_048_575, 16_383): 1}),
    "xlsx last row": lambda: xlsx({(1_048_575, 25): " ."}),
    "xlsx bare cell": lambda: rewritten(xlsx({(1_048_575, 0): 1}), 'c r="A1048576"', "c"),
    "xls corner": lambda: xls({(65_535, 255): 1}),
    "ods gap": lambda: ods({(90_000, 1000): "x"}),
    "ods repeats": lambda: ods(after=ods_rows(1_000_000, ods_cell(0, times=1000))),
}


@pytest.mark.parametrize("name", FAR)
def test_a_stray_cell_far_away_is_named_in_little_memory(saved, name):
    done = otsolve_capped("check", saved(FAR[name]()))
    assert done.returncode == 2
    assert re.search(r'sheet "Sheet", out to row [\d,]+ and .* \(delete any stray', done.stderr)


def test_blank_rows_to_the_end_of_the_sheet_cost_nothing(saved):
    done = otsolve_capped("count", saved(ods(after=ods_rows(1_048_000, ods_blanks(16_384)))))
    assert "3 candidates, 2 constraints" in done.stdout
