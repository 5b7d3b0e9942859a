import pytest

from otsolve import Prior, cross_validate_maxent, fit_maxent
from otsolve.render.notebook import to_html
from tests.maxent.maxent_problems import problem

TABLEAUX = problem(41, width=2)


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        (Prior(sigma2_of={"C0": 2, "C1": 30}), "σ² = 2 to 30, μ = 0, weights ≥ 0."),
        (Prior(sigma2_of={"C0": 2}, fixed={"C1": 1}), "σ² = 2, μ = 0, weights ≥ 0, C1 fixed."),
        (Prior(3, mu_of={"C0": 1, "C1": 1}), "σ² = 3, μ = 1, weights ≥ 0."),
        (Prior(3, lower_of={"C0": -1, "C1": -1}), "σ² = 3, μ = 0, weights ≥ -1."),
        (Prior(3, sigma2_of={"C0": 2}), "σ² = 3, μ = 0 (but their own for C0), weights ≥ 0."),
    ],
)
def test_a_summary_quotes_only_values_that_some_constraint_has(prior, words):
    for result in (fit_maxent(TABLEAUX, prior), cross_validate_maxent(TABLEAUX, [prior])):
        page = to_html(result)
        assert f"rior: {words}" in page
        assert "100,000" not in page
        assert ">100000<" not in page


def test_a_summary_quotes_no_prior_if_every_weight_is_fixed():
    assert "Prior: C0, C1 fixed." in to_html(fit_maxent(TABLEAUX, Prior(fixed={"C0": 1, "C1": 1})))
