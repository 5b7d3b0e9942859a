from math import factorial, prod
from random import Random

import pytest

from otsolve import Erc, ErcSet, LimitError, count, limited
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.elimination import Elimination
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.evidence import Evidence
from tests.ranking.brute_force import fitting, random_data


def sparse(seed, size, rows, disjunctive=0.0):
    random = Random(seed)
    ercs = []
    for _ in range(rows):
        high, low = sorted(random.sample(range(size), 2))
        other = random.randrange(size) if random.random() < disjunctive else high
        ercs.append(Erc((1 << high | 1 << other) & ~(1 << low), 1 << low, size))
    return ercs


def test_elimination_agrees_with_brute_force():
    planned = with_parses = 0
    for seed in range(500):
        data = random_data(seed, 6)
        conditions, expected = Evidence.of(data).conditions, len(fitting(data))
        if expected and (elimination := Elimination.plan(conditions)):
            assert elimination.count() == expected, seed
            planned += 1
            with_parses += bool(conditions.propagated().choices)
    assert planned > 150
    assert with_parses > 10


@pytest.mark.parametrize("disjunctive", [0, 0.25])
def test_elimination_agrees_with_counting_from_the_top(disjunctive):
    for seed in range(20):
        conditions = Conditions.of(sparse(seed, 20, 20, disjunctive), 20)
        placement = Placement(conditions)
        expected = RankingCounter(placement).count(placement.start)
        assert Elimination.plan(conditions).count() == expected, seed


def test_a_rooted_tree_has_the_count_of_the_hook_formula():
    random, size = Random(0), 200
    parents, hooks = {c: random.randrange(c) for c in range(1, size)}, [1] * size
    for child in reversed(parents):
        hooks[parents[child]] += hooks[child]
    conditions = Conditions.of([Erc(1 << p, 1 << c, size) for c, p in parents.items()], size)
    assert Elimination.plan(conditions).count() == factorial(size) // prod(hooks)


def test_a_sparse_order_of_fifty_has_as_many_rankings_as_its_reverse():
    ercs = sparse(7, 50, 58)
    reverse = [Erc(erc.l, erc.w, 50) for erc in ercs]
    with limited(states=50_000):
        up, down = (count(ErcSet.parse(*map(str, some))).count for some in (ercs, reverse))
    assert 0 < up == down < factorial(50)


def test_elimination_is_refused_at_the_limit_on_states():
    elimination = Elimination.plan(Conditions.of(sparse(7, 50, 58), 50))
    with limited(states=10), pytest.raises(LimitError, match="10 states"):
        elimination.count()


def test_dense_conditions_have_no_plan():
    ercs = [Erc(1 << high, 1 << low, 30) for high in range(15) for low in range(15, 30)]
    assert Elimination.plan(Conditions.of(ercs, 30)) is None
