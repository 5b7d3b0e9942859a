from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.typologies.evaluation import winners
from tests.mixture.dialects import random_system
from tests.ranking.brute_force import winning


@pytest.mark.parametrize(("constraints", "scale"), [(1, 1), (5, 0.5), (70, -3)])
def test_many_rankings_at_once_agree_with_brute_force(constraints, scale):
    tableaux = random_system(constraints, constraints)
    sparse = tableaux.dense * (
        np.random.default_rng(0).random(tableaux.dense.shape) < 3 / constraints
    )
    table = ParseTable(tableaux := replace(tableaux, violations=sparse * scale))
    orders = table.random_orders(30, np.random.default_rng(0))
    for order, won in zip(orders, table.winners(orders), strict=True):
        expected = tableaux.forms.of[np.concatenate(winning(tableaux, order))]
        assert set(table.parse_form[np.isin(table.parse_profile, won)]) == set(expected)


@pytest.mark.parametrize("seed", range(10))
def test_a_form_implies_only_what_holds_whenever_it_wins(seed):
    table = ParseTable(tableaux := random_system(seed).declare(a_priori="C0 >> C1"))
    seen = set()
    for order in (o for o in permutations(range(4)) if o.index(0) < o.index(1)):
        seen.update(forms := tableaux.forms.of[winners(tableaux, order)].tolist())
        assert all(erc.holds(order) for form in forms for erc in table.implied(form))
    assert set(np.flatnonzero(table.possible)) == seen
