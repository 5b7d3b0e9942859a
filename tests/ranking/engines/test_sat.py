from itertools import permutations

from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Glucose4

from otsolve import Erc
from otsolve.ranking.engines.sat import SatRanking, find_model
from tests.ranking.brute_force import random_ercs, satisfies


def test_the_models_are_the_rankings_whatever_else_the_pool_holds():
    pool = IDPool()
    other = pool.id("taken first")
    ranking = SatRanking(pool, 4)
    with Glucose4(bootstrap_with=[[other], *ranking.total_order()]) as solver:
        orders = [tuple(ranking.order(model)) for model in solver.enum_models()]
    assert sorted(orders) == list(permutations(range(4)))


def test_a_cardinality_constraint_can_be_laid_over_a_ranking():
    verdicts = set()
    for seed in range(60):
        ercs, pool = random_ercs(seed, size=4).ercs, IDPool()
        excused = [pool.id(("excused", number)) for number in range(len(ercs) + 2)]
        ranking = SatRanking(pool, 4)
        clauses = [*ranking.total_order(), *CardEnc.atmost(excused, 1, vpool=pool).clauses]
        for erc, switch in zip(ercs, excused, strict=False):
            clauses += ranking.clauses([erc], switch)

        def fits(order, ercs=ercs):
            return sum(not satisfies(str(erc), order) for erc in ercs) <= 1

        with Glucose4(bootstrap_with=clauses) as solver:
            model = find_model(solver, [])
        verdicts.add(model is None)
        assert fits(ranking.order(model)) if model else not any(map(fits, permutations(range(4))))
    assert verdicts == {True, False}


def test_two_rankings_share_a_pool():
    pool = IDPool()
    one, other = SatRanking(pool, 3), SatRanking(pool, 3)
    clauses = [*one.total_order(), *other.total_order()]
    clauses += one.clauses(map(Erc.parse, ["WLe", "eWL"]))
    for a, b in permutations(range(3), 2):
        clauses.append([-one.above[a][b], other.above[b][a]])
    with Glucose4(bootstrap_with=clauses) as solver:
        model = find_model(solver, [])
    assert (one.order(model), other.order(model)) == ([0, 1, 2], [2, 1, 0])
