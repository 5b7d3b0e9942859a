"""Opening a workbook, and choosing its sheet."""

import io
import zipfile

import pytest

from otsolve.formats.files import read, read_observations
from otsolve.formats.tables.grid_writer import to_xlsx
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited

HEADER = ["input", "output", "frequency", "A"]
ONE, OTHER = [HEADER, ["a", "x", 1, 2]], [HEADER, ["b", "y", 1, 2]]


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


def test_the_expanded_size_is_limited(saved):
    data = io.BytesIO(to_xlsx({"one": ONE}))
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 1_000_000)
    with limited(bytes=100_000), pytest.raises(LimitError, match="expanded"):
        read(saved(data.getvalue()))
