from itertools import product

import numpy as np
import pytest

from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.mixture.likelihood.hill_climbing import HillClimber
from tests.mixture.dialects import random_system


@pytest.mark.parametrize(("seed", "size"), [*((seed, 6) for seed in range(8)), (0, 65)])
def test_a_climb_ends_where_no_move_gains(seed, size):
    table = ParseTable(random_system(seed, size, inputs=12).declare(a_priori="C0 >> C1"))
    random = np.random.default_rng(seed)
    gains, [start] = random.random(len(table)), table.random_orders(1, random).tolist()
    top = HillClimber(table, np.arange(len(gains))).climb(start, gains)
    moved = []
    for source, target in product(range(size), repeat=2):
        order = list(top)
        order.insert(target, order.pop(source))
        moved += [order] * (order.index(0) < order.index(1))
    totals = gains[table.winners(np.array([top, start, *moved]))].sum(axis=1)
    assert top.index(0) < top.index(1)
    assert totals[0] == pytest.approx(totals.max())
