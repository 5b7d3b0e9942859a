import pytest

from benchmarks.stress_languages import LEARNED, least_probability, stress_languages
from otsolve.formats.files import read_tableaux
from otsolve.maxent.fit import fit_maxent
from tests.maxent.maxent_problems import contest, problem
from tests.running import EXAMPLES

MIRROR = contest("AB", [("x", [1, 0], 1, "left"), ("x", [0, 1], 1, "right"), ("y", [0.4, 0.4], 0)])
"""Either parse of x can win, but neither does when the two weights are equal."""


@pytest.fixture(scope="module")
def languages(corpus):
    return stress_languages(corpus)


@pytest.mark.parametrize("language", ["27", "44", "45", "52", "56", "70", "78", "83", "121"])
def test_the_hard_stress_languages_are_learned(languages, language):
    fit = fit_maxent(languages[language])
    assert fit.converged
    assert least_probability(fit) >= LEARNED


def test_the_solver_finds_a_basin_that_equal_weights_miss(languages):
    alone = {"tableaux": languages["52"], "restarts": 0}
    assert least_probability(fit_maxent(**alone, solver_start=False)) < LEARNED
    best, *others = fit_maxent(**alone).optima
    assert (best.starts, [other.starts for other in others]) == (("solver",), [("ones",)])


def test_a_form_sums_its_parses_and_counts_once():
    fit = fit_maxent(read_tableaux(EXAMPLES / "feet.csv"))
    assert (fit.observations, len(fit.predictions)) == (3, 9)
    assert {p.hidden for p in fit.parses if p.probability > 0.99} == {"pa(táka)", "pata(káma)"}
    assert sum(parse.probability for parse in fit.parses) == pytest.approx(2)
    assert not fit.certificate.convex


def test_mirror_images_are_distinct_optima():
    first, second, neither = fit_maxent(MIRROR, restarts=8).optima
    assert neither.weights == {"A": 0, "B": 0}
    assert first.objective == pytest.approx(second.objective)
    assert first.weights["A"] == pytest.approx(second.weights["B"], abs=0.01)
    assert abs(first.weights["A"] - first.weights["B"]) > 10


def test_equal_weights_do_not_stop_on_a_saddle():
    level = contest("AB", [("x", [2, 0], 1), ("x", [0, 2], 1), ("y", [1, 1], 0)])
    assert least_probability(fit_maxent(level, restarts=0, solver_start=False)) > 0.99


def test_a_seed_repeats_its_answer():
    tableaux = problem(14, hidden=True)
    assert fit_maxent(tableaux, seed=5) == fit_maxent(tableaux, seed=5)
