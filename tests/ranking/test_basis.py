from itertools import permutations
from random import Random

import networkx as nx

from otsolve import Erc, ErcSet, basis
from otsolve.model.bits import members
from tests.ranking.brute_force import fitting, random_data, satisfies


def satisfying(ercs, size):
    marks = list(map(str, ercs))
    return [o for o in permutations(range(size)) if all(satisfies(erc, o) for erc in marks)]


def test_a_basis_has_the_rankings_of_the_data_and_nothing_to_spare():
    partial = 0
    for seed in range(400):
        data = random_data(seed, 6)
        size, expected = len(data.constraints), fitting(data)
        skeletal, informative = basis(data), basis(data, kind="mib")
        assert skeletal.consistent == bool(expected)
        if not expected:
            continue
        ercs = [argument.erc for argument in skeletal.ercs]
        orders = satisfying(ercs, size)
        assert set(orders) <= set(expected), seed
        assert skeletal.exhaustive == (orders == expected), seed
        partial += not skeletal.exhaustive
        for i, (bare, full) in enumerate(zip(skeletal.ercs, informative.ercs, strict=True)):
            assert satisfying(ercs[:i] + ercs[i + 1 :], size) != orders, seed
            assert bare.erc.w == full.erc.w
            never_first = {c for c in range(size) if not bare.erc.w >> c & 1} - {
                c
                for o in orders
                for c in o[: min(i for i, x in enumerate(o) if bare.erc.w >> x & 1)]
            }
            assert full.erc.l == sum(1 << c for c in never_first), seed
            for argument in bare, full:
                supported = satisfying([pair.erc for pair in argument.support], size)
                assert all(satisfies(str(argument.erc), order) for order in supported), seed
    assert partial


def test_a_basis_of_many_independent_ercs_takes_no_exponential_search():
    star = ["e" * c + "W" + "e" * (79 - c) + "L" for c in range(80)]
    assert {str(argument.erc) for argument in basis(ErcSet.parse(*star)).ercs} == set(star)


def test_the_basis_of_a_long_order_is_its_covering_pairs():
    random, size = Random(3), 300
    column = random.sample(range(size), size)
    pairs = [(column[max(0, c - random.randint(1, 5))], column[c]) for c in [*range(1, size)] * 2]
    data = ErcSet.parse(*(str(Erc(1 << high, 1 << low, size)) for high, low in pairs))
    found = {
        (w, l)
        for each in basis(data).ercs
        for w in members(each.erc.w)
        for l in members(each.erc.l)
    }
    assert found == set(nx.transitive_reduction(nx.DiGraph(pairs)).edges)
