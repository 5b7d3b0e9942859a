from itertools import chain, permutations, product

import pytest

from otsolve import ErcSet, InputError, rank
from tests.ranking.brute_force import columns, fitting, random_data, random_ercs


@pytest.mark.parametrize("bias", ["none", "bcd", "lfcd"])
def test_every_order_within_the_strata_fits(bias):
    for seed in range(200):
        data = random_data(seed, 6)
        data = data.declare(faithfulness=data.constraints.names[::2])
        answer, expected = rank(data, bias=bias), set(fitting(data))
        assert answer.consistent == bool(expected)
        for parts in product(*map(permutations, answer.strata)) if expected else ():
            assert columns(data, chain(*parts)) in expected, seed


def test_plain_demotion_puts_on_top_whatever_can_be():
    for seed in range(100):
        data = random_ercs(seed)
        if orders := fitting(data):
            assert set(columns(data, rank(data).strata[0])) == {order[0] for order in orders}


def test_a_bias_never_guesses_faithfulness_from_names():
    with pytest.raises(InputError, match="--faithfulness"):
        rank(ErcSet.parse("WL", constraints=["Max", "*Coda"]), bias="bcd")
