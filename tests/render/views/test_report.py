import pytest

from tests.running import EXAMPLES, otsolve, otsolve_json

CV = EXAMPLES / "cv.txt"


def parts_of(*arguments):
    report = otsolve_json("report", *arguments)
    return {name for name, part in report.items() if part} - {"title"}


@pytest.fixture
def two_dialects(tmp_path):
    path = tmp_path / "heard.csv"
    path.write_text("input,output,count\ntak,tak,20\ntak,ta,20\n", "utf-8")
    return path


def test_each_part_is_what_its_own_command_gives():
    report = otsolve_json("report", CV)
    for command in "check", "count", "basis", "typology":
        assert report[command] == otsolve_json(command, CV)
    assert report["evaluation"] == otsolve_json("evaluate", CV)
    assert report["maxent"] is report["mixture"] is None


def test_ercs_get_a_ranking_and_a_basis():
    assert parts_of("--erc", "WLe") == {"check", "count", "basis", "data"}


def test_data_that_no_ranking_fits_get_a_conflict_and_a_mixture(two_dialects):
    assert parts_of(CV, "--data", two_dialects) == {
        "check",
        "mixture",
        "maxent",
        "typology",
        "data",
    }
    text = otsolve("report", CV, "--data", two_dialects).stdout
    assert "Inconsistent" in text
    assert "Mixture of grammars" in text


def test_a_mixture_and_maxent_can_be_asked_for():
    assert {"mixture", "maxent"} <= parts_of(CV, "--mixture", "--maxent")


def test_with_nothing_observed_there_is_only_the_typology(tmp_path):
    (path := tmp_path / "bare.txt").write_text("\t\t\tOnset\tDep\na\ta\t\t1\t\n\tta\t\t\t1\n")
    assert parts_of(path) == {"typology", "data"}
    assert otsolve("report", path).stdout.startswith("No output is observed")


def test_a_part_past_a_limit_is_noted_and_the_rest_go_on():
    done = otsolve("report", CV, "--max", "states=1")
    assert done.exit_code == 0
    assert "Skipped: the typology is past the limit of 1 states" in done.stdout
    assert "{Onset, Max} >> Dep >> NoCoda" in done.stdout


def test_a_project_gets_its_underlying_representations():
    assert parts_of(EXAMPLES / "french.toml") == {"ur"}


def test_the_page_has_every_section_and_picture(tmp_path):
    assert otsolve("report", CV, "--maxent", "-o", tmp_path / "report.html").exit_code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    for heading in "Ranking", "Ranking conditions", "MaxEnt fit", "Factorial typology", "Tableaux":
        assert f">{heading}</h2>" in page
    assert page.count("<svg") >= 3


@pytest.mark.parametrize("source", [[CV], [CV, "--mixture"], [EXAMPLES / "french.toml"]])
def test_a_server_gives_the_same_report(server, source):
    served = otsolve_json("report", *source, "--server", server.address)
    assert served == otsolve_json("report", *source)
