"""Every question asked of a project, against the same question asked of all its candidates."""

from functools import cache
from random import Random

import pytest

import otsolve
from otsolve import Candidate, Observation, Tableau, Tableaux
from tests.phonology.systems import every_candidate, random_project

pytestmark = pytest.mark.parametrize("seed", range(60))


@cache
def observed(seed):
    """A project whose outputs come from one ranking, or now and then from two, and its tableaux."""
    random, project = Random(seed), random_project(seed, inputs=4)
    order, heard, tableaux = random.sample(range(6), 6), [], []
    for typed in project.inputs:
        rows = sorted(set(every_candidate(project, typed)))
        tableaux.append(Tableau(typed, [Candidate(o, marks, hidden=h) for o, h, marks in rows]))
        for _ in range(random.choice([0, 1, 1, 1, 1, 1, 1, 1, 2])):
            order = random.sample(range(6), 6) if random.random() < 0.2 else order
            winner, _, _ = min(rows, key=lambda row: [row[2][c] for c in order])
            heard.append(Observation(typed, winner, random.randint(1, 5)))
    project = project.observe(heard)
    full = Tableaux.of(project.constraints, tableaux).observe(heard)
    if seed % 5:
        return project, full
    a_priori = " >> ".join(random.sample(project.constraints.names, 2))
    return project.declare(a_priori=a_priori), full.declare(a_priori=a_priori)


def test_check_gives_a_ranking_that_fits_or_a_real_conflict(seed):
    project, full = observed(seed)
    found, expected = otsolve.check(project), otsolve.check(full)
    assert (found.consistent, found.unobserved) == (expected.consistent, expected.unobserved)
    assert {each.input for each in found.variation} == {each.input for each in expected.variation}
    if found.consistent:
        assert not otsolve.evaluate(full, ranking=found.ranking).errors
    else:
        blamed = {pair.input for pair in found.conflict}
        assert not otsolve.check(full.observe(o for o in project.mappings if o.input in blamed))


def test_the_losers_found_allow_the_same_rankings(seed):
    project, full = observed(seed)
    assert set(otsolve.rankings(project)) == set(otsolve.rankings(full))
    assert otsolve.count(project).count == otsolve.count(full).count
    assert otsolve.compare(project, full).equivalent


def test_repair_costs_the_same(seed):
    project, full = observed(seed)
    found = otsolve.repair(project, weighted=True)
    assert found.cost == otsolve.repair(full, weighted=True).cost
    errors = otsolve.evaluate(full, ranking=found.ranking).errors
    assert set(errors) == {observation.input for observation in found.observations}


def test_weights_are_found_if_there_are_any(seed):
    project, full = observed(seed)
    found = otsolve.hg_weights(project)
    assert found.consistent == otsolve.hg_weights(full).consistent
    if found.consistent:
        assert not otsolve.evaluate(full, weights=found.weights).errors


def test_typologies_and_evaluations_are_the_same(seed):
    project, full = observed(seed)

    def won(answer):
        tableaux = answer.tableaux
        return {(tableaux.tableau_of[c], *tableaux.dense[c]) for c in answer.candidates}

    for typology in otsolve.typology, otsolve.hg_typology:
        sizes = [sorted(language.count for language in typology(data)) for data in (project, full)]
        assert sizes[0] == sizes[1]
    names = Random(seed).sample(project.constraints.names, 6)
    grammars = (
        {"ranking": names},
        {"ranking": [names[:3], names[3:]]},
        {"weights": dict(zip(names, [0.5, 1, 1, 2, 3, 5], strict=True))},
    )
    for grammar in () if project.a_priori else grammars:
        found, expected = (otsolve.evaluate(data, **grammar) for data in (project, full))
        assert (won(found), found.errors) == (won(expected), expected.errors)
