from collections import Counter
from math import factorial

import pytest
from scipy.stats import chisquare

from otsolve import (
    Erc,
    ErcSet,
    LimitError,
    count,
    limited,
    sample,
)
from otsolve.ranking.counting import counter
from tests.ranking.brute_force import (
    columns,
    fitting,
    random_data,
)


@pytest.mark.usefixtures("_either_end")
def test_count_agrees_with_brute_force():
    for seed in range(400):
        data = random_data(seed)
        assert count(data).count == len(fitting(data)), seed


@pytest.fixture(params=[False, True], ids=["as usual", "often from the bottom"])
def _either_end(request, monkeypatch):
    """Systems small enough for brute force would seldom be worked from the bottom."""
    if request.param:
        monkeypatch.setattr(counter, "_BOTTOM_ADVANTAGE", 0.5)


def test_count_does_not_visit_the_subsets_of_a_star_or_of_independent_parts():
    star = ErcSet.parse(*(str(Erc(1 << c, 1, 61)) for c in range(1, 61)))
    pairs = ErcSet.parse(*(str(Erc(1 << c, 2 << c, 200)) for c in range(0, 200, 2)))
    with limited(states=1000):
        assert count(star).count == factorial(60)
        assert count(pairs).count == factorial(200) // 2**100


@pytest.mark.parametrize("operation", [count, sample])
def test_the_state_budget_is_a_refusal_and_not_an_estimate(operation):
    with limited(states=3), pytest.raises(LimitError, match="3 states"):
        operation(ErcSet.parse("WLeee", "eWLee", "eeWLe", "WeeeL"))


@pytest.mark.usefixtures("_either_end")
def test_samples_are_uniform():
    cases = [random_data(seed, 5) for seed in range(60)]
    cases.append(ErcSet.parse("WeeeL", "eWeeL", "eeWeL", "eeWWL"))
    statistics = []
    for data in cases:
        expected = fitting(data)
        if 1 < len(expected) <= 40:
            draws = sample(data, n=30 * len(expected), seed=7).rankings
            seen = Counter(columns(data, ranking) for ranking in draws)
            assert sorted(seen) == expected
            statistics.append(chisquare(list(seen.values())).pvalue)
    assert len(statistics) > 15
    assert min(statistics) > 0.01 / len(statistics)


def test_a_seed_fixes_the_sample():
    data = ErcSet.parse("WLeee")
    assert sample(data, seed=1) == sample(data, seed=1) != sample(data, seed=2)
