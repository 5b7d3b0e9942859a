"""A named engine is obeyed or refused, and every answer says which one ran."""

from itertools import product
from random import Random

import pytest

from otsolve import Candidate, Erc, ErcSet, LimitError, Tableau, Tableaux, check, rankings
from otsolve.ranking.engines import selection
from otsolve.ranking.engines.top_down import BeamSearch
from otsolve_proto.codec import decode, encode
from otsolve_proto.v1 import ranking_pb2 as pb
from tests.ranking.brute_force import ENGINES, columns, failures

SOLVERS = {
    "sat": "pysat.solvers.Glucose4.solve_limited",
    "cp-sat": "ortools.sat.python.cp_model.CpSolver.solve",
}


class DisabledError(Exception):
    pass


def disable(monkeypatch, *engines):
    def fail(*_, **__):
        raise DisabledError

    for engine in engines:
        monkeypatch.setattr(SOLVERS[engine], fail)


def chain(size):
    return ErcSet.parse(*(str(Erc(1 << c, 2 << c, size)) for c in range(size - 1)))


def with_parses(size, inputs):
    random = Random(1)
    truth, tableaux = random.sample(range(size), size), []
    for t in range(inputs):
        rows = [(o, random.choices([0, 0, 0, 1], k=size)) for o, _ in product("abcd", range(3))]
        winner = min(rows, key=lambda row: [row[1][c] for c in truth])[0]
        tableaux.append(Tableau(str(t), [Candidate(o, v, o == winner) for o, v in rows]))
    return Tableaux.of(map(str, range(size)), tableaux)


DATA = {
    "small": chain(3),
    "inconsistent": ErcSet.parse("WL", "LW"),
    "nothing matters": ErcSet.parse("Wee"),
    "many constraints": chain(50),
    "many cells": ErcSet.parse(*["WL" + "W" * 28] * 7000),
    "parses": with_parses(5, 4),
    "parses and many constraints": with_parses(45, 3),
}


def by_check(data, **options):
    return check(data, **options).engine


def by_rankings(data, **options):
    return rankings(data, limit=2, **options).collect().engine


@pytest.mark.parametrize("run", [by_check, by_rankings])
@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("engine", SOLVERS)
def test_a_named_solver_runs_and_the_other_does_not(engine, kind, run, monkeypatch):
    disable(monkeypatch, *SOLVERS.keys() - {engine})
    assert run(DATA[kind], engine=engine) == engine
    disable(monkeypatch, engine)
    with pytest.raises(DisabledError):
        run(DATA[kind], engine=engine)


@pytest.mark.parametrize("run", [by_check, by_rankings])
def test_demotion_needs_no_solver_unless_there_are_parses(run, monkeypatch):
    disable(monkeypatch, *SOLVERS)
    assert run(DATA["small"], engine="demotion") == "demotion"
    assert run(DATA["inconsistent"], engine="demotion") == "demotion"


def test_cp_sat_is_refused_where_one_erc_opposes_too_many_constraints():
    with pytest.raises(LimitError, match=r"have 250,000 .*--engine demotion"):
        check(ErcSet.parse("WL" * 500), engine="cp-sat")


@pytest.mark.parametrize("run", [by_check, by_rankings])
def test_the_default_says_what_it_chose(run, monkeypatch):
    assert run(DATA["small"]) == run(DATA["parses"]) == "sat"
    disable(monkeypatch, *SOLVERS)
    assert run(DATA["many constraints"]) == run(DATA["many cells"]) == "demotion"


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
def test_only_the_default_guesses_parses_from_the_top(engine, monkeypatch):
    guesses, guess = [], BeamSearch.guess
    monkeypatch.setattr(BeamSearch, "guess", lambda *a: guesses.append(a) or guess(*a))
    data = DATA["parses and many constraints"]
    answer = check(data, engine=engine)
    assert not failures(data, columns(data, answer.ranking))
    assert (answer.engine, len(guesses)) == (("demotion", 1) if engine == "auto" else (engine, 0))


@pytest.mark.parametrize("operation", [check, rankings])
@pytest.mark.parametrize("engine", SOLVERS)
def test_data_too_large_for_a_named_solver_are_refused_at_once(engine, operation, monkeypatch):
    size = selection.MOST_CONSTRAINTS[engine] + 1
    data = ErcSet.parse("W" + "L" * (size - 1))
    with pytest.raises(LimitError, match=f"have {size:,} .*--engine demotion"):
        operation(data, engine=engine)
    assert operation(data, engine="demotion").engine == "demotion"
    monkeypatch.setattr(selection, "MOST_CELLS", 5)
    with pytest.raises(LimitError, match="have 3 and 6"):
        operation(DATA["small"], engine=engine)


def test_a_request_that_names_no_engine_leaves_the_choice():
    for operation, message in (check, pb.CheckRequest), (rankings, pb.RankingsRequest):
        request = encode(message, {"data": DATA["many constraints"]}, operation)
        assert request.engine == pb.ENGINE_UNSPECIFIED
        assert operation(**decode(operation, request)).engine == "demotion"
