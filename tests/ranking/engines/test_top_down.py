import pytest

from otsolve import check
from otsolve.ranking.engines import demotion, sat, selection
from otsolve.ranking.engines.top_down import BeamSearch
from otsolve.ranking.ercs.demotion import order_for
from otsolve.ranking.ercs.evidence import Evidence
from tests.ranking.brute_force import columns, failures, fitting, random_tableaux
from tests.ranking.engines.test_selection import disable, with_parses


def test_a_beam_that_holds_every_top_agrees_with_brute_force():
    searched = 0
    for seed in range(500):
        data = random_tableaux(seed)
        conditions = Evidence.of(data).conditions
        conditions = conditions.restricted(conditions.table.demanding).propagated()
        if conditions.choices and all(conditions.choices):
            rows, expected = BeamSearch(conditions).guess(1000), fitting(data)
            assert (rows is not None) == bool(expected), seed
            assert rows is None or tuple(order_for(conditions.table, rows)) in expected, seed
            searched += 1
    assert searched > 10


def test_many_ambiguous_forms_over_many_constraints_need_no_solver(monkeypatch):
    disable(monkeypatch, "sat", "cp-sat")
    data = with_parses(100, 100)
    answer = check(data)
    assert not failures(data, columns(data, answer.ranking))
    assert answer == check(data)


@pytest.mark.parametrize("most_for_sat", [0, 160])
@pytest.mark.parametrize("widest", [0, 100])
def test_taking_turns_with_an_engine_agrees_with_brute_force(most_for_sat, widest, monkeypatch):
    monkeypatch.setitem(selection.MOST_CONSTRAINTS, "sat", most_for_sat)
    for name, value in ("_FEW_CONSTRAINTS", 0), ("_NARROW_BEAM", 0), ("_WIDE_BEAM", widest):
        monkeypatch.setattr(selection, name, value)
    monkeypatch.setattr(sat, "_FEW_CONFLICTS", 1)
    monkeypatch.setattr(demotion, "_FEW_PROPOSALS", 0)
    for seed in range(200):
        data = random_tableaux(seed, 5)
        answer, expected = check(data), fitting(data)
        assert answer.consistent == bool(expected), seed
        assert not expected or columns(data, answer.ranking) in expected, seed
