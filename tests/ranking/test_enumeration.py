from random import Random

import pytest

from otsolve import Erc, ErcSet, check, rankings
from tests.ranking.brute_force import ENGINES, columns, fitting, random_data


@pytest.mark.parametrize("engine", ENGINES)
def test_rankings_are_those_of_brute_force_each_once(engine):
    for seed in range(250, 330 if engine == "cp-sat" else 500):
        data = random_data(seed, 5 if engine == "cp-sat" else 7)
        stream = rankings(data, engine=engine)
        assert sorted(columns(data, ranking) for ranking in stream) == fitting(data), seed
        assert stream.complete


@pytest.mark.parametrize("engine", ENGINES)
def test_projected_rankings_are_the_distinct_orders_of_the_chosen(engine):
    for seed in range(100):
        data = random_data(seed, 6)
        size = len(data.constraints)
        chosen = Random(seed).sample(range(size), min(size, 3))
        expected = {tuple(c for c in order if c in chosen) for order in fitting(data)}
        found = rankings(data, onto=data.constraints.ranking(chosen), engine=engine)
        assert sorted(columns(data, ranking) for ranking in found) == sorted(expected), seed


def test_a_limit_leaves_the_list_incomplete_only_if_something_is_left():
    for limit, length, complete in [(0, 0, False), (2, 2, False), (3, 3, True), (9, 3, True)]:
        stream = rankings(ErcSet.parse("WLe"), limit=limit)
        assert (len(list(stream)), stream.complete) == (length, complete)


@pytest.mark.parametrize("engine", ENGINES)
def test_more_than_64_constraints(engine):
    size = 70
    chain = [Erc(1 << c + 1, 1 << c, size) for c in range(size - 1)]
    data = ErcSet.parse(*map(str, chain))
    assert list(rankings(data, engine=engine)) == [data.constraints.names[::-1]]
    circle = ErcSet.parse(*map(str, [*chain, Erc(1, 1 << size - 1, size)]))
    assert len(check(circle, engine=engine).conflict) == size


@pytest.mark.parametrize("engine", ENGINES)
def test_constraints_that_do_not_matter_are_ordered_freely_in_a_projection(engine):
    data = ErcSet.parse("WL" + "e" * 3000)
    found = rankings(data, onto=["C1", "C2", "C9"], engine=engine)
    assert sorted(map(str, found)) == ["C1 >> C2 >> C9", "C1 >> C9 >> C2", "C9 >> C1 >> C2"]
