import pytest

from tests.running import EXAMPLES, otsolve, otsolve_json

DELETION = EXAMPLES / "deletion.txt"


def test_a_fit_shows_its_prior_and_has_the_promised_keys():
    assert "σ² = 100,000" in otsolve("maxent", "fit", DELETION).stdout
    fit = otsolve_json("maxent", "fit", DELETION)
    assert {"weights", "log_likelihood", "objective", "converged"} <= fit.keys()
    assert {"input", "output", "observed", "predicted"} <= fit["predictions"][0].keys()


def test_options_lie_over_a_file_of_priors(tmp_path):
    (priors := tmp_path / "priors.txt").write_text("Max\t1\t3\n*CT\t2\t5\n")
    options = "--sigma2 7 --sigma2 Max=2 --l1 0.5 --negative --upper Max=4 --fix Max-Past=1"
    fit = otsolve_json(
        "maxent", "fit", DELETION, "--priors", priors, "--priors-give=sigma", *options.split()
    )
    assert fit["prior"] == {
        "sigma2": 7,
        "mu": 0,
        "bias": 0,
        "l1": 0.5,
        "lower": None,
        "upper": None,
        "sigma2_of": {"*CT": 25, "Max": 2},
        "mu_of": {"*CT": 2, "Max": 1},
        "lower_of": {},
        "upper_of": {"Max": 4},
        "fixed": {"Max-Past": 1},
    }


def test_a_saved_grammar_predicts_and_simulates_data_that_can_be_fitted(tmp_path):
    grammar, data = tmp_path / "grammar.json", tmp_path / "data.csv"
    fit = otsolve_json("maxent", "fit", DELETION, "--save", grammar)
    predicted = otsolve_json("maxent", "predict", DELETION, "--grammar", grammar)
    assert predicted["predictions"] == fit["predictions"]
    changed = ["--grammar", grammar, "--weight", "Max-Past=3"]
    otsolve("maxent", "simulate", DELETION, *changed, "-n", 100_000, "-o", data)
    refit = otsolve_json("maxent", "fit", DELETION, "--data", data)
    assert refit["weights"] == pytest.approx(fit["weights"] | {"Max-Past": 3}, abs=0.05)


def test_a_grid_is_every_combination():
    grid = otsolve_json("maxent", "cross-validate", DELETION, "--sigma2", "1,10", "--mu", "0,2")
    priors = [(score["prior"]["sigma2"], score["prior"]["mu"]) for score in grid["scores"]]
    assert priors == [(1, 0), (1, 2), (10, 0), (10, 2)]


def test_files_are_compared_as_models(tmp_path):
    rows = ["\t".join(line.split("\t")[:-1]) for line in DELETION.read_text().splitlines()]
    (smaller := tmp_path / "smaller.txt").write_text("\n".join(rows))
    tests = otsolve_json("maxent", "compare", DELETION, smaller, "--without", "Max-Past")["tests"]
    assert [test["smaller"] for test in tests] == [str(smaller), "without Max-Past"]
    assert tests[0]["statistic"] == pytest.approx(tests[1]["statistic"])


def test_an_unconverged_fit_exits_as_stopped():
    done = otsolve("maxent", "fit", DELETION, "--max-iterations", 1)
    assert (done.exit_code, done.stdout[:13]) == (3, "NOT CONVERGED")


@pytest.mark.parametrize(("command", "pictures"), [("fit", 2), ("bootstrap", 1), ("drop-one", 0)])
def test_a_page_has_the_plots(tmp_path, command, pictures):
    assert otsolve("maxent", command, DELETION, "-o", page := tmp_path / "a.html").exit_code == 0
    assert page.read_text(encoding="utf-8").count("<svg") == pictures


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit --sigma2 1,2", "takes one number"),
        ("cross-validate --sigma2 10,000", "separators of thousands"),
        ("fit --sigma2 wide", "--sigma2"),
        ("fit --sigma2 -1", "sigma2 must be"),
        ("fit --mu max=1", 'did you mean "Max"'),
        ("fit --l1 Max=1", "not NAME=X"),
        ("fit --bias 1", "--faithfulness"),
        ("fit --priors-give sigma", "--priors"),
        ("predict", "--grammar FILE"),
        ("compare", "another FILE"),
    ],
)
def test_bad_usage_gets_one_line(arguments, message):
    done = otsolve("maxent", *arguments.split(), DELETION)
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_random_effects_come_from_the_columns_of_the_data(tmp_path):
    (tableaux := tmp_path / "t.csv").write_text("input,output,Max\nat,at,0\nat,a,1\n")
    (heard := tmp_path / "heard.csv").write_text(
        "input,output,count,speaker\nat,at,90,A\nat,a,10,A\nat,at,50,B\nat,a,50,B\n"
    )
    given = tableaux, "--data", heard, "--random", "speaker=Max"
    fit = otsolve_json("maxent", "fit", *given)
    first, second = fit["random_effects"][0]["deviations"]
    assert (first["level"], second["level"]) == ("A", "B")
    assert first["deviation"] > 0.9 > -0.9 > second["deviation"]
    full, _ = otsolve_json("maxent", "compare", *given, "--without", "Max")["models"]
    assert full["aic"] == fit["aic"]
    assert 'there is no "speaker"' in otsolve("maxent", "fit", DELETION, *given[3:]).stderr
