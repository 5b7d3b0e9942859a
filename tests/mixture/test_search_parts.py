import math
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from otsolve.mixture.likelihood.climbing import Climber
from otsolve.mixture.likelihood.prior import log_share
from otsolve.mixture.likelihood.proposals import Proposer
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Space
from otsolve.typologies.evaluation import winners
from tests.mixture.dialects import random_system


@pytest.mark.parametrize(("constraints", "scale"), [(1, 1), (5, 0.5), (70, -3)])
def test_many_rankings_at_once_agree_with_the_evaluator(constraints, scale):
    tableaux = random_system(constraints, constraints)
    sparse = tableaux.dense * (
        np.random.default_rng(0).random(tableaux.dense.shape) < 3 / constraints
    )
    space = Space(tableaux := replace(tableaux, violations=sparse * scale))
    orders = space.random_orders(30, np.random.default_rng(0))
    for order, won in zip(orders, space.winners(orders), strict=True):
        expected = tableaux.forms.of[winners(tableaux, order)]
        assert set(space.parse_form[np.isin(space.parse_profile, won)]) == set(expected)


@pytest.mark.parametrize("seed", range(10))
def test_a_form_implies_only_what_holds_whenever_it_wins(seed):
    space = Space(tableaux := random_system(seed).declare(a_priori="C0 >> C1"))
    seen = set()
    for order in (o for o in permutations(range(4)) if o.index(0) < o.index(1)):
        seen.update(forms := tableaux.forms.of[winners(tableaux, order)].tolist())
        assert all(erc.holds(order) for form in forms for erc in space.implied(form))
    assert set(np.flatnonzero(space.possible)) == seen


@pytest.mark.parametrize(("seed", "size"), [*((seed, 6) for seed in range(8)), (0, 65)])
def test_a_climb_ends_where_no_move_gains(seed, size):
    space = Space(random_system(seed, size, inputs=12).declare(a_priori="C0 >> C1"))
    random = np.random.default_rng(seed)
    gains, [start] = random.random(len(space.tableau)), space.random_orders(1, random).tolist()
    top = Climber(space, np.arange(len(gains))).climb(start, gains)
    moved = []
    for source, target in product(range(size), repeat=2):
        order = list(top)
        order.insert(target, order.pop(source))
        moved += [order] * (order.index(0) < order.index(1))
    totals = gains[space.winners(np.array([top, start, *moved]))].sum(axis=1)
    assert top.index(0) < top.index(1)
    assert totals[0] == pytest.approx(totals.max())


def test_a_share_too_small_for_the_pool_is_still_estimated():
    size = 12
    tableaux = random_system(0, size, inputs=size - 1, candidates=2)
    chain = np.eye(size).repeat(2, axis=0)[1:-1]  # input n pits constraint n against n + 1
    space = Space(replace(tableaux, violations=chain, outputs=("a", "b") * (size - 1)))
    language = space.language(range(size))
    forms = np.flatnonzero(space.chances(language))
    assert log_share(space, language, forms) == pytest.approx(-math.lgamma(size + 1))
    assert log_share(space, language, forms[:2]) == pytest.approx(-math.log(6), abs=0.1)


@pytest.mark.parametrize("seed", range(12))
def test_a_sole_grammar_is_found_whenever_there_is_one(seed):
    tableaux, random = random_system(seed), np.random.default_rng(seed)
    space = Space(tableaux)
    forms = random.choice(np.flatnonzero(space.possible), 3)
    sample = Sample.tally(space, forms, np.ones(3), [()] * 3)
    fits = any(space.chances(space.language(o))[forms].all() for o in permutations(range(4)))
    sole = Proposer(sample, random).sole_grammar()
    assert space.chances(sole)[forms].all() if fits else sole is None
