"""The examples command."""

from tests.running import EXAMPLES, otsolve, otsolve_json


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_examples_are_copied_and_may_be_copied_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert otsolve("examples").exit_code == 0
    assert contents(tmp_path / "examples") == contents(EXAMPLES)
    assert len(otsolve_json("examples")["files"]) == len(contents(EXAMPLES))


def test_a_file_that_differs_is_kept_and_nothing_is_copied(tmp_path):
    (tmp_path / "harmony.toml").write_bytes(b"mine")
    done = otsolve("examples", tmp_path)
    assert (done.exit_code, contents(tmp_path)) == (2, {"harmony.toml": b"mine"})
    assert "harmony.toml: a different file is there" in done.stderr
