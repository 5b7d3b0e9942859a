"""Choosing a sheet, and the cells that only a workbook can have."""

import io
import zipfile

import openpyxl
import pytest

from otsolve.formats.files import read, read_observations
from otsolve.formats.tables.grid_writer import to_xlsx
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited

HEADER = ["input", "output", "frequency", "A"]
ONE, OTHER = [HEADER, ["a", "x", 1, 2]], [HEADER, ["b", "y", 1, 2]]


def workbook(**cells):
    """The tableau ONE with some cells changed, where a string may be a formula or an error."""
    book = openpyxl.Workbook()
    for row in ONE:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_the_only_sheet_with_tableaux_needs_no_name(saved):
    sheets = {"empty": [], "notes": [["From the 2019 survey"]], "hiatus": [[], [], *ONE]}
    assert read(saved(to_xlsx(sheets))).rows.tolist() == [4]


def test_otworkplace_s_source_sheet_comes_before_those_derived(saved):
    assert read(saved(to_xlsx({"P.hb": OTHER, "P.vt": ONE}))).inputs == ("a",)


def test_several_sheets_are_listed_even_if_one_has_a_mistake(saved, refusal):
    data = to_xlsx({"one": ONE, "other": [HEADER, ["b", "y", 1, "two"]]})
    assert refusal(read, data).startswith('the sheets "one", "other" all have tables (choose')
    assert read(saved(data), sheet="one").inputs == ("a",)
    assert refusal(read, data, sheet="other").startswith('sheet "other", row 2, column A: "two"')
    assert refusal(read, data, sheet="On") == 'there is no sheet "On" (did you mean "one"?)'


def test_one_workbook_holds_tableaux_and_their_data(saved):
    path = saved(to_xlsx({"Tableaux": ONE, "Data": [["input", "output", "age"], ["a", "x", 30]]}))
    assert read(path).inputs == ("a",)
    assert read_observations(path)[0].features == {"age": "30"}


def test_a_text_file_has_no_sheets(refusal):
    assert refusal(read, "|||A\na|x\n", sheet="one").startswith("only a workbook has sheets")


@pytest.mark.parametrize("cell", ["#REF!", "=1+1"])
def test_an_error_or_an_uncomputed_formula_is_not_zero(refusal, cell):
    assert f'row 2, column A: "{cell}" is not a violation' in refusal(read, workbook(D2=cell))


def test_an_error_is_no_label(refusal):
    assert "row 2, column 2: this cell has the error #NAME?" in refusal(read, workbook(B2="#NAME?"))


def test_labels_that_were_stored_as_numbers_or_formulas_are_text(saved):
    tableaux = read(saved(workbook(A2=1, B2="=clitic")))
    assert (tableaux.inputs, tableaux.outputs) == (("1",), ("=clitic",))


@pytest.mark.parametrize("place", ["XFD1048576", "BZ1048576"])
def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded(saved, place):
    with pytest.raises(LimitError, match=f"out to {place}"):
        read(saved(workbook(**{place: 1})))


def test_the_expanded_size_is_limited(saved):
    data = io.BytesIO(workbook())
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 1_000_000)
    with limited(bytes=100_000), pytest.raises(LimitError, match="expanded"):
        read(saved(data.getvalue()))
