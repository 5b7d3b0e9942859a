import math
from dataclasses import replace

import numpy as np
import pytest

from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.mixture.likelihood.prior import log_share
from tests.mixture.dialects import random_system


def test_a_share_too_small_for_the_pool_is_still_estimated():
    size = 12
    tableaux = random_system(0, size, inputs=size - 1, candidates=2)
    chain = np.eye(size).repeat(2, axis=0)[1:-1]  # input n pits constraint n against n + 1
    table = ParseTable(replace(tableaux, violations=chain, outputs=("a", "b") * (size - 1)))
    grammar = table.grammar(range(size))
    forms = np.flatnonzero(table.chances(grammar))
    assert log_share(table, grammar, forms) == pytest.approx(-math.lgamma(size + 1))
    assert log_share(table, grammar, forms[:2]) == pytest.approx(-math.log(6), abs=0.1)
