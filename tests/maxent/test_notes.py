import math
from functools import partial

import pytest

from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.prediction import predict_maxent
from otsolve.maxent.selection import (
    bootstrap_maxent,
    cross_validate_maxent,
    drop_one_maxent,
    simulate_maxent,
)
from otsolve.model.prior import Prior
from otsolve.render.notebook import to_html
from tests.maxent.maxent_problems import coin, problem


def cross_validate(tableaux, prior, **options):
    return cross_validate_maxent(tableaux, [prior, prior], **options)


@pytest.mark.parametrize(
    ("prior", "options", "note"),
    [
        (Prior(), {"restarts": 9}, "whatever is given for restarts"),
        (Prior(), {"solver_start": False}, "whatever is given for solver_start"),
        (Prior(math.inf, mu=2), {}, "μ has no effect on A"),
        (Prior(5, sigma2_of={"A": 1000}), {}, "general sigma2 has no effect"),
        (Prior(upper=5, upper_of={"A": 9}), {}, "general upper has no effect"),
    ],
)
@pytest.mark.parametrize(
    "operation",
    [fit_maxent, drop_one_maxent, cross_validate, partial(bootstrap_maxent, replicates=2)],
)
def test_a_setting_with_no_effect_is_named(operation, prior, options, note):
    [found] = operation(coin(30, 10), prior, **options).notes
    assert note in found


def test_a_seed_is_named_only_where_nothing_is_random():
    hidden = problem(40, hidden=True)
    assert "seed" in fit_maxent(coin(30, 10), seed=1).notes[-1]
    assert "seed" in fit_maxent(hidden, seed=1, restarts=0).notes[-1]
    assert fit_maxent(hidden, seed=1, restarts=1).notes == fit_maxent(hidden).notes
    assert bootstrap_maxent(coin(30, 10), replicates=2, seed=1).notes == ()


@pytest.mark.parametrize("operation", [predict_maxent, simulate_maxent])
def test_a_priori_rankings_are_said_not_to_apply(operation):
    tableaux, weights = problem(0, width=2), {"C0": 1, "C1": 2}
    assert operation(tableaux, weights).notes == ()
    assert "A priori rankings" in to_html(operation(tableaux.declare(a_priori="C0 >> C1"), weights))
