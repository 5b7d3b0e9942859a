"""The case studies of Jesney, Pater and Staubs (2009), with its settings and with the defaults."""

from functools import cache
from statistics import fmean

import pytest

from otsolve import learn_urs, predict_words, ur_tableaux
from otsolve.formats.project.reader import read_project
from otsolve.model.prior import Prior
from tests.running import EXAMPLES, otsolve_json

PAPER = {"sigma2": 46, "bias": 1}


@cache
def learned(name):
    project = read_project(EXAMPLES / f"{name}.toml")
    return project, learn_urs(project)


def of_observed(fit):
    return [form.predicted for form in fit.predictions if form.frequency]


def test_french_has_the_weights_of_35_and_the_probabilities_of_36():
    fit = otsolve_json("ur", "learn", EXAMPLES / "french.toml", "--sigma2", 46, "--bias", 1)
    weights = {
        "*Schwa": 43.54,
        "Align": 45.75,
        "*Adjunct": 48.71,
        "Max": 0,
        "semaine → /semaine/": 44.25,
        "semaine → /s'maine/": 47.75,
        "semestre → /semestre/": 45.67,
        "semestre → /s'mestre/": 46.33,
    }
    assert {name: fit["weights"][name] for name in weights} == pytest.approx(weights, abs=0.006)
    deleted = [form["predicted"] for form in fit["predictions"] if "'" in form["output"]]
    assert deleted == pytest.approx([0.10, 0, 0.80, 0.16, 0.25, 0.02], abs=0.006)
    assert fit["converged"]
    assert {"log_likelihood", "objective", "lexicon", "rich_base"} <= fit.keys()


def test_french_by_default_is_near_every_observed_rate():
    _, fit = learned("french")
    assert max(abs(form.observed - form.predicted) for form in fit.predictions) < 0.01


def test_the_optimum_of_the_papers_objective_for_paka():
    fit = learn_urs(learned("paka")[0], Prior(**PAPER), urs="allomorphs")
    assert fit.objective == pytest.approx(-315.114, abs=1e-3)
    assert fmean(of_observed(fit)) == pytest.approx(0.809, abs=1e-3)


def test_the_printed_weights_for_paka_fit_the_words_but_are_not_that_optimum():
    project, _ = learned("paka")
    printed = [58.61, 34.10, 63.51, 0.26, 30.98, 14.99]
    printed += [29.94, 62.27, 46.35, 45.66, 18.11, 96.68, 0, 38.80, 53.91, 46.35, 46.35]
    fixed = dict(zip(ur_tableaux(project).constraints, printed, strict=True))
    fit = learn_urs(project, Prior(**PAPER, fixed=fixed))
    terms = sum(w * w / 92 - w for w in printed) + 2 * (30.98 + 14.99)
    assert terms - fit.log_likelihood == pytest.approx(-190, abs=1)
    assert fmean(of_observed(fit)) > 0.995


def test_paka_by_default_is_accurate_and_never_has_an_unstressed_long_vowel():
    project, fit = learned("paka")
    assert len(of_observed(fit)) == 12
    assert min(of_observed(fit)) > 0.99
    [gap] = fit.rich_base.gaps
    assert (gap.constraint, fit.rich_base.complete) == ("WeightToStress", True)
    assert 0 < gap.probability < 1e-6

    vowels = ["e", "e:", "'e", "'e:"]
    base = [f"/r{one}+s{two}/" for one in vowels for two in vowels]
    forms = predict_words(project, fit.weights, base).predictions
    unattested = {"'rese:", "'re:se:", "re:'se", "re:'se:"}
    chances = [form.predicted for form in forms if form.output in unattested]
    assert len(chances) == 64
    assert max(chances) <= gap.probability * (1 + 1e-9)


def test_dutch_devoices_a_new_root_only_at_the_end_of_the_word():
    project, fit = learned("dutch")
    forms = predict_words(project, fit.weights, ["/bad/", "bad-PL", "bat-PL"]).predictions
    likely = [(form.input, form.output) for form in forms if form.predicted > 0.99]
    assert likely == [("/bad/", "bat"), ("bad-PL", "bada"), ("bat-PL", "bata")]


def test_turkish_keeps_three_kinds_of_stop():
    project, fit = learned("turkish")
    assert min(of_observed(fit)) > 0.99
    urs = {m.meaning: [ur.form for ur in m.urs] for m in fit.lexicon}
    assert urs == {"bush": ["mat", "mad"], "PL": ["a"], "tree": ["pat"], "flower": ["bad"]}
    mat, mad = fit.lexicon[0].urs
    assert mat.contexts == pytest.approx({"bush": 1, "bush-PL": 0}, abs=1e-3)
    assert mad.contexts == pytest.approx({"bush": 0, "bush-PL": 1}, abs=1e-3)
    assert predict_words(project, fit.weights, ["/tad/"]).predictions[0].output == "tad"


@pytest.mark.parametrize("urs", ["single", "allomorphs"])
def test_dutch_is_not_learned_under_the_papers_prior(urs):
    fit = learn_urs(read_project(EXAMPLES / "dutch.toml"), Prior(**PAPER), urs=urs)
    assert of_observed(fit)[-1] < 0.1
    assert [(e.output, e.instead) for e in fit.exceptions] == [("pata", "pada")]
