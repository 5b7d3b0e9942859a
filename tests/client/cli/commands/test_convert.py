"""The convert command."""

import shutil

import pytest

from otsolve.formats.files import read
from tests.running import EXAMPLES, otsolve, otsolve_json

CV = EXAMPLES / "cv.txt"


@pytest.mark.parametrize("flag", [[], ["-o"]])
def test_the_target_is_an_argument_or_an_option(tmp_path, flag):
    done = otsolve("convert", CV, *flag, tmp_path / "cv.xlsx")
    assert (done.exit_code, done.stdout) == (0, "")
    assert done.stderr == f"otsolve: {read(CV).account}\n"
    assert read(tmp_path / "cv.xlsx") == read(CV)


def test_what_the_target_cannot_hold_is_said_on_standard_error(tmp_path):
    options = "--a-priori", "Max >> Dep", "--data", EXAMPLES / "cv-heard.csv"
    done = otsolve("convert", CV, tmp_path / "cv.csv", *options)
    assert (done.exit_code, done.stdout) == (0, "")
    assert done.stderr.splitlines()[:-1] == [
        "otsolve: csv cannot hold the a priori rankings",
        "otsolve: csv cannot hold the features of the observations",
    ]
    assert otsolve_json("convert", CV, tmp_path / "cv.OTGrammar")["lost"] == ["the frequencies"]


def test_an_input_is_never_written_over(tmp_path):
    path = shutil.copy(CV, tmp_path)
    (tmp_path / "link.csv").symlink_to(path)
    for target in path, tmp_path / "link.csv":
        assert otsolve("convert", path, target).exit_code == 2
    assert (tmp_path / "cv.txt").read_bytes() == CV.read_bytes()


@pytest.mark.parametrize("arguments", [[], ["a.csv", "-o", "b.csv"], ["absent/a.csv"]])
def test_a_missing_or_doubled_target_is_refused(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert otsolve("convert", CV, *arguments).exit_code == 2
    assert not list(tmp_path.iterdir())


def test_standard_output_has_no_byte_order_mark():
    assert otsolve("convert", CV, "--to", "csv").stdout.startswith("input,output,frequency,Onset")
