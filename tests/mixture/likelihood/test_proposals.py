from itertools import permutations

import numpy as np
import pytest

from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.mixture.likelihood.proposals import Proposer
from tests.mixture.dialects import random_system


@pytest.mark.parametrize("seed", range(12))
def test_a_sole_grammar_is_found_whenever_there_is_one(seed):
    tableaux, random = random_system(seed), np.random.default_rng(seed)
    table = ParseTable(tableaux)
    forms = random.choice(np.flatnonzero(table.possible), 3)
    sample = SampleCounts.tally(table, forms, np.ones(3), [()] * 3)
    fits = any(table.chances(table.grammar(o))[forms].all() for o in permutations(range(4)))
    sole = Proposer(sample, random).sole_grammar()
    assert table.chances(sole)[forms].all() if fits else sole is None
