from random import Random

import pytest

from otsolve import Erc, ErcSet, repair
from otsolve.ranking.engines.selection import MOST_CONSTRAINTS
from tests.ranking.brute_force import allowed_orders, columns, failures, random_data


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("solver", ["MaxSAT", "CP-SAT"])
def test_a_repair_is_the_cheapest_there_is(weighted, solver, monkeypatch):
    if solver == "CP-SAT":
        monkeypatch.setitem(MOST_CONSTRAINTS, "sat", 0)
    for seed in range(200):
        data = random_data(seed, 5)
        answer = repair(data, weighted=weighted)
        if isinstance(data, ErcSet):
            price, aside = {}, {int(pair.label.split()[1]) - 1 for pair in answer.ercs}
        else:
            price = {(o.input, o.output): o.count for o in data.observations() if weighted}
            aside = {(o.input, o.output) for o in answer.observations}
        least = min(sum(price.get(x, 1) for x in failures(data, o)) for o in allowed_orders(data))
        assert (answer.cost, answer.lower_bound, answer.optimal) == (least, least, True), seed
        assert columns(data, answer.ranking) in allowed_orders(data)
        assert failures(data, columns(data, answer.ranking)) == aside, seed


def test_a_repair_that_runs_out_of_effort_says_so():
    random = Random(0)
    pairs = [random.sample(range(30), 2) for _ in range(400)]
    answer = repair(ErcSet.parse(*(str(Erc(1 << a, 1 << b, 30)) for a, b in pairs)), effort=1e-9)
    assert not answer.optimal
    assert answer.lower_bound < answer.cost == len(answer.ercs)
