"""No command writes over something that it reads."""

import shutil

import pytest

from tests.running import EXAMPLES, otsolve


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
