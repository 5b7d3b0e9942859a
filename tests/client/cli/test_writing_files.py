"""No command writes over something that it reads."""

import shutil
from pathlib import Path

import pytest

from tests.running import EXAMPLES, otsolve, otsolve_process


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check cv.txt -o cv.txt", "this is an input"),
        ("check cv.txt --data cv-heard.csv -o ./cv-heard.csv", "this is an input"),
        ("ur learn harmony.toml -o harmony-words.csv", "this is an input"),
        ("ur learn harmony.toml --save harmony-words.csv", "this is an input"),
        ("maxent fit deletion.txt --save fit.json -o fit.json", "two results"),
        ("maxent fit deletion.txt --save missing/fit.json", "folder does not exist"),
    ],
)
def test_a_destination_that_would_lose_something_is_refused(
    arguments, message, tmp_path, monkeypatch
):
    monkeypatch.chdir(folder := shutil.copytree(EXAMPLES, tmp_path / "examples"))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = otsolve(*arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_standard_input_is_an_input_too(tmp_path):
    path = shutil.copy(EXAMPLES / "cv.txt", tmp_path)
    with Path(path).open("rb") as file:
        done = otsolve_process("check", "-", "-o", path, stdin=file)
    assert (done.returncode, "this is an input" in done.stderr) == (2, True)
    assert Path(path).read_bytes() == (EXAMPLES / "cv.txt").read_bytes()
