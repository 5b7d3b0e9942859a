import json

import pytest

import otsolve as library
from otsolve import InputError, NoiseVariant, StochasticGrammar
from tests.running import EXAMPLES, otsolve, otsolve_json

DELETION = EXAMPLES / "deletion.txt"


def predicted(answer):
    return [form["predicted"] for form in answer["predictions"]]


@pytest.mark.parametrize("name", ["g.json", "g.OTGrammar"])
@pytest.mark.parametrize("options", [["--model=ot"], ["--model=hg", "--clip", "--restarts=0"]])
def test_a_saved_grammar_predicts_what_its_fit_did(name, options, tmp_path):
    fit = otsolve_json("stochastic", "fit", DELETION, *options, "--save", tmp_path / name)
    again = otsolve_json("stochastic", "predict", DELETION, "--grammar", tmp_path / name)
    assert predicted(again) == pytest.approx(predicted(fit), abs=1e-9)
    assert again["log_likelihood"] == pytest.approx(fit["log_likelihood"])


def test_a_fits_own_json_is_a_grammar_and_typed_values_override_it(tmp_path):
    fit = otsolve_json("stochastic", "fit", DELETION, "--model=hg", "--noise-on=cells")
    (path := tmp_path / "fit.json").write_text(json.dumps(fit))
    found = otsolve_json("stochastic", "predict", DELETION, "--grammar", path, "--value=Max=9")
    assert found["values"] == {**fit["values"], "Max": 9}
    assert (found["model"], found["variant"]) == ("hg", fit["variant"])


def test_a_grammar_is_saved_whole(tmp_path):
    variant = NoiseVariant(site="cells", after_multiplying=True, zero_cells=True, clip=True)
    grammar = StochasticGrammar({"*ŋ": 1 / 3, "Max": -2}, "hg", 0.7, variant, 0.01)
    library.write_grammar(grammar, tmp_path / "g.json")
    assert library.read_stochastic_grammar(tmp_path / "g.json") == grammar


def test_a_grammar_of_the_other_kind_is_sent_to_its_command(tmp_path):
    for ours, theirs in ("stochastic", "maxent"), ("maxent", "stochastic"):
        otsolve(theirs, "fit", DELETION, "--save", tmp_path / "g.json")
        done = otsolve(ours, "predict", DELETION, "--grammar", tmp_path / "g.json")
        assert (done.exit_code, f"`otsolve {theirs}`" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": None}, "model must be"),
        ({"model": "maxent"}, "model must be one of"),
        ({"noise": "2"}, "noise must be"),
        ({"values": {"Max": 1e300}}, "values must be"),
        ({"slip": 2}, "slip must be"),
        ({"values": {"Max": None}}, '"Max" in values'),
        ({"variant": {"clipp": True}}, 'did you mean "clip"'),
        ({"variant": {"clip": "no"}}, "clip must be true or false"),
        ({"variant": {"site": ["cells"]}}, "site must be"),
        ({"variant": {"zero_cells": True}}, "zero_cells must be"),
        ({"version": 2}, "upgrade otsolve"),
    ],
)
def test_a_damaged_grammar_is_refused_with_the_cause(change, message, tmp_path):
    (path := tmp_path / "g.json").write_text(
        json.dumps({"values": {"Max": 1}, "model": "hg"} | change)
    )
    with pytest.raises(InputError, match=f"g.json: .*{message}"):
        library.read_stochastic_grammar(path)


def test_simulated_data_can_be_fitted(tmp_path):
    fit = otsolve_json("stochastic", "fit", DELETION, "--save", tmp_path / "g.json")
    heard = tmp_path / "heard.csv"
    otsolve(
        "stochastic", "simulate", DELETION, "--grammar", tmp_path / "g.json", "-n50000", "-o", heard
    )
    again = otsolve_json("stochastic", "fit", DELETION, "--data", heard)
    assert predicted(again) == pytest.approx(predicted(fit), abs=0.01)


def test_the_comparison_has_a_plot_of_all_three(tmp_path):
    otsolve("stochastic", "compare", DELETION, "-k2", "--no-clip", "-o", tmp_path / "plot.svg")
    plot = (tmp_path / "plot.svg").read_text("utf-8")
    assert all(f"{name}: -3" in plot for name in ("MaxEnt", "Noisy HG", "Stochastic OT"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit --clip", "--clip has no effect"),
        ("fit --model=hg --clip --exponential", "clip must be"),
        ("fit --model=hg --no-clip --restarts=2", "restarts"),
        ("predict", "give the values"),
        ("cross-validate --sigma2=1,x", "not a valid float"),
    ],
)
def test_options_that_make_no_sense_are_refused_or_noted(line, message):
    command, *options = line.split()
    assert message in otsolve("stochastic", command, DELETION, *options).output
