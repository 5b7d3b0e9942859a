from itertools import permutations, product

import pytest

from otsolve import ErcSet, InputError, compare, dominations
from tests.ranking.brute_force import columns, fitting, random_data


def test_dominations_are_those_of_every_fitting_ranking():
    for seed in range(300):
        data = random_data(seed, 6)
        orders = fitting(data)
        found = {columns(data, (d.higher, d.lower)) for d in dominations(data).dominations}
        pairs = permutations(range(len(data.constraints)), 2) if orders else ()
        assert found == {(a, b) for a, b in pairs if all(o.index(a) < o.index(b) for o in orders)}


def test_comparison_agrees_with_brute_force():
    by_size = {}
    for seed in range(120):
        data = random_data(seed, 4)
        by_size.setdefault(len(data.constraints), []).append((data, set(fitting(data))))
    for group in by_size.values():
        for (first, mine), (second, theirs) in product(group[:14], repeat=2):
            answer = compare(first, second)
            assert (answer.entails, answer.entailed) == (mine <= theirs, theirs <= mine)
            assert answer.equivalent == (mine == theirs)
            assert answer.entails or columns(first, answer.only_first) in mine - theirs
            assert answer.entailed or columns(first, answer.only_second) in theirs - mine


def test_comparison_matches_constraints_by_name():
    first = ErcSet.parse("WL", constraints=["Max", "Dep"])
    assert compare(first, ErcSet.parse("LW", constraints=["Dep", "Max"])).equivalent
    with pytest.raises(InputError, match='"Onset"'):
        compare(first, ErcSet.parse("LWe", constraints=["Dep", "Max", "Onset"]))
