from itertools import chain, permutations

import numpy as np
import pytest

from otsolve import (
    contenders,
)
from otsolve.ranking.ercs.bounding import contender_mask
from tests.ranking.brute_force import allowed_orders, random_tableaux
from tests.typologies.brute_force import languages


def test_contenders_win_somewhere_and_bounders_suffice_minimally():
    collective = 0
    for seed in range(250):
        tableaux = random_tableaux(seed, 5)
        contests = contenders(tableaux).tableaux
        able = set(chain(*languages(tableaux)))
        assert {c for contest in contests for c in contest.contenders} == able, seed
        bounds = [bound for contest in contests for bound in contest.bounded]
        assert {bound.candidate for bound in bounds} == set(range(len(tableaux.outputs))) - able
        for bound in bounds:
            size = len(tableaux.constraints)
            orders = allowed_orders(tableaux) if bound.a_priori else permutations(range(size))
            tables = [tableaux.violations[:, order].tolist() for order in orders]
            beaten_by = [{b for b in bound.bounders if t[b] < t[bound.candidate]} for t in tables]
            assert all(beaten_by), seed
            assert all({b} in beaten_by for b in bound.bounders), seed
            collective += len(bound.bounders) > 1
    assert collective


@pytest.mark.parametrize("scale", [1, 0.5])
def test_contenders_of_a_tableau_large_enough_to_be_thinned(scale):
    violations = scale * np.random.default_rng(0).multinomial(14, [0.2] * 5, size=3000)
    best = {tuple(violations[np.lexsort(violations.T[list(o)])[0]]) for o in permutations(range(5))}
    assert contender_mask(violations).tolist() == [tuple(row) in best for row in violations]
