from dataclasses import asdict
from functools import partial
from inspect import signature
from typing import get_type_hints

import pytest

import otsolve
from otsolve.maxent.optimize.options import SearchKeywords, SearchOptions
from tests.maxent.maxent_problems import problem

HIDDEN = problem(40, hidden=True)
MODELS = [otsolve.MaxentModel(name, HIDDEN) for name in "ab"]
FITTING = [
    partial(otsolve.fit_maxent, HIDDEN),
    partial(otsolve.cross_validate_maxent, HIDDEN, [otsolve.Prior()], folds=2),
    partial(otsolve.bootstrap_maxent, HIDDEN, replicates=2),
    partial(otsolve.compare_maxent, MODELS),
    partial(otsolve.drop_one_maxent, HIDDEN),
]


def test_type_checkers_see_the_same_options():
    assert get_type_hints(SearchKeywords) == get_type_hints(SearchOptions)


@pytest.mark.parametrize("call", FITTING, ids=lambda call: call.func.__name__)
def test_the_options_reach_every_operation_that_fits(call, monkeypatch):
    defaults = {name: each.default for name, each in signature(call.func).parameters.items()}
    assert asdict(SearchOptions()).items() <= defaults.items()
    assert not call(max_iterations=1).converged
    with pytest.raises(TypeError, match="restart"):
        call(restart=1)

    searches, search = [], otsolve.maxent.fit.search

    def watched(likelihood, penalty, options, starts):
        searches.append((options, "solver" in starts))
        return search(likelihood, penalty, options, starts)

    monkeypatch.setattr("otsolve.maxent.fit.search", watched)
    given = {"restarts": 1, "solver_start": False, "seed": 5, "tolerance": 0.1, "max_iterations": 9}
    with otsolve.running_on(1):
        call(**given)
    assert set(searches) == {(SearchOptions(**given), False)}
