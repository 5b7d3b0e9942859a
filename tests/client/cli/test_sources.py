"""The options about FILE mean the same to every command."""

import pytest

from tests.running import EXAMPLES, otsolve, otsolve_json


@pytest.mark.parametrize(
    ("command", "key"), [("mixture", "grammars"), ("fewest", "grammars"), ("graph", "clusters")]
)
def test_without_data_the_frequencies_in_the_file_are_the_sample(tmp_path, command, key):
    path = tmp_path / "hiatus.csv"
    path.write_text("input,output,count,Onset,Dep\na,a,30,1,0\na,?a,70,0,1\n")
    assert len(otsolve_json(command, path)[key]) == 2


def test_the_most_frequent_outputs_keep_their_speakers(tmp_path):
    heard = tmp_path / "heard.csv"
    heard.write_text("input,output,speaker,n\ntak,tak,A,5\ntak,tak,B,4\ntak,ta,B,6\n")
    found = otsolve_json("mixture", EXAMPLES / "cv.txt", "--data", heard, "--most-frequent")
    kept = [(o["output"], o["features"]["speaker"]) for o in found["observations"]]
    assert kept == [("tak", "A"), ("tak", "B")]


def test_a_priori_rankings_hold_on_both_sides_of_a_comparison():
    found = otsolve_json("compare", "--erc=WLe", "--with-erc=WLe", "--a-priori=C2>>C3")
    assert found["equivalent"]


@pytest.mark.parametrize(("onset", "status"), [(1, 2), (9, 0)])
def test_weights_must_be_in_line_with_a_priori_rankings(onset, status):
    weights = [f"--weight={w}" for w in (f"Onset={onset}", "Max=5", "Dep=2", "NoCoda=1")]
    done = otsolve("evaluate", EXAMPLES / "cv.txt", *weights, "--a-priori=Onset>>Max")
    assert done.exit_code == status
    assert ("in line with" in done.stderr) == bool(status)


@pytest.mark.parametrize("command", ["ur learn", "ur tableaux", "constraints"])
def test_a_project_is_read_in_the_encoding_that_is_named(tmp_path, command):
    text = 'words = """\nmeaning form\nété ta\n"""\n[markedness]\n"Été" = "t #"\n'
    (path := tmp_path / "p.toml").write_text(text, "mac-roman")
    assert "Été" in otsolve(*command.split(), path, "--encoding=mac-roman").stdout
