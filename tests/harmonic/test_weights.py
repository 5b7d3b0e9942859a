from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

import otsolve
from otsolve import (
    Candidate,
    Tableau,
    Tableaux,
    evaluate,
)
from tests.harmonic.linear_programs import weights_exist
from tests.ranking.brute_force import random_tableaux


def test_hg_weights_exist_when_some_choice_of_parses_has_them():
    verdicts = set()
    for seed in range(200):
        tableaux = random_tableaux(seed, 5)
        answer, forms = otsolve.hg_weights(tableaux), tableaux.forms
        parses = product(*map(forms.parses, np.flatnonzero(forms.frequencies)))
        assert answer.consistent == any(weights_exist(tableaux, some) for some in parses), seed
        verdicts.add(answer.consistent)
        if answer.consistent:
            assert not evaluate(tableaux, weights=answer.weights).errors, seed
        else:
            assert len(answer.multipliers) == len(answer.conflict) > 0
    assert verdicts == {True, False}


def test_the_proof_that_no_weights_exist_adds_up():
    tableaux = Tableaux.from_dict(
        "AB",
        {"x": {"a": [0, 2], "b": [1, 0]}, "y": {"c": [2, 0], "d": [0, 4]}},
        winners={"x": "a", "y": "c"},
    )
    answer = otsolve.hg_weights(tableaux)
    assert [(pair.winner, pair.loser) for pair in answer.conflict] == [("a", "b"), ("c", "d")]
    assert answer.multipliers == (2, 1)


def test_a_proof_with_hidden_structure_covers_every_parse():
    parses = [Candidate("x", [0, 1], 1, "x1"), Candidate("x", [0, 2], 1, "x2")]
    first = Tableau("a", [*parses, Candidate("y", [1, 0])])
    second = Tableau("b", [Candidate("z", [1, 0], 1), Candidate("w", [0, 1])])
    answer = otsolve.hg_weights(Tableaux.of("AB", [first, second]))
    assert {pair.winner for pair in answer.conflict} == {"x1", "x2", "z"}
    assert set(answer.cases) == {1, 2}


def test_least_weights_are_kept_at_the_least_sum():
    checked = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        least, violations = random.integers(4, size=4), random.integers(4, size=(4, 4))
        candidates = {"x": dict(zip("abcd", violations, strict=True))}
        constraints = otsolve.Constraints(tuple("ABCD"), least_weights=tuple(least))
        answer = otsolve.hg_weights(Tableaux.from_dict(constraints, candidates, {"x": "a"}))
        rows = violations[0] - violations[1:]
        best = linprog(np.ones(4), rows, -1.0 * rows.any(axis=1), bounds=[(x, None) for x in least])
        assert answer.consistent == best.success, seed
        if best.success:
            assert (list(answer.weights.values()) >= least).all()
            assert sum(answer.weights.values()) == pytest.approx(best.fun)
            checked += 1
    assert checked > 10
