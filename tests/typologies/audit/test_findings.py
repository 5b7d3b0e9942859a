from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from otsolve import (
    Candidate,
    Constraints,
    InputError,
    Tableau,
    Tableaux,
    audit,
    read_project,
    read_tableaux,
)
from tests.phonology.systems import every_candidate, random_project
from tests.running import EXAMPLES

LENITION = read_project(EXAMPLES / "lenition.toml")


def best(profiles, order):
    return min(profiles, key=lambda profile: [profile[column] for column in order])


@pytest.mark.parametrize("seed", range(60))
def test_what_is_forgotten_is_what_brute_force_finds(seed):
    project, random = random_project(seed, inputs=2, constraints=4), Random(seed)
    orders = list(permutations(range(4)))
    every = {x: sorted(set(every_candidate(project, x))) for x in project.inputs}
    typed, grammar = {}, random.choice(orders)
    for x, candidates in every.items():
        some = {c[0]: c for c in random.sample(candidates, min(len(candidates), 6))}
        if seed % 3:
            top = best([c[2] for c in candidates], grammar)
            some |= {c[0]: c for c in candidates if c[2] == top}
        typed[x] = sorted(some.values(), key=lambda c: [c[2][column] for column in grammar])
    tableaux = Tableaux.of(
        project.constraints,
        [
            Tableau(x, [Candidate(c[0], c[2], float(c is rows[0])) for c in rows])
            for x, rows in typed.items()
        ],
    )
    found = audit(tableaux, project)
    assert found.miscounted == found.impossible == found.conflict == ()

    parses = {x: {c[2] for c in every[x] if c[0] == typed[x][0][0]} for x in typed}

    def wins(x, rivals, order):
        return best([*parses[x], *rivals], order) in parses[x]

    allowed = [
        order
        for order in orders
        if all(best([c[2] for c in rows], order) == rows[0][2] for rows in typed.values())
    ]
    truly = [o for o in allowed if all(wins(x, [c[2] for c in every[x]], o) for x in typed)]
    named = {x: [f.violations for f in found.forgotten if f.input == x] for x in typed}
    assert [o for o in allowed if all(wins(x, named[x], o) for x in typed)] == truly
    assert found.consistent == any(
        all(wins(x, [c[2] for c in every[x]], order) for x in typed) for order in orders
    )
    for rival in found.forgotten:
        assert rival.violations in {c[2] for c in every[rival.input]}
        spared = [wins(rival.input, [rival.violations], order) for order in allowed]
        threat = "ties" if all(spared) else "changes-ranking" if any(spared) else "beats"
        assert rival.threat == threat
        assert (rival.violations in parses[rival.input]) == (threat == "ties")
    for x, rows in typed.items() if truly else ():
        unseen = {c[0] for c in every[x] if c[2] == rows[0][2]} - {c[0] for c in rows}
        if unseen and any(best([c[2] for c in every[x]], o) == rows[0][2] for o in truly):
            assert rows[0][2] in named[x]


@pytest.mark.parametrize("seed", range(20))
def test_a_cell_is_miscounted_when_no_parse_has_its_marks(seed):
    project, random = random_project(seed, inputs=1), Random(seed)
    [typed] = project.inputs
    _, parse, marks = random.choice(sorted(every_candidate(project, typed)))
    wrong = [count + 9 * (column == seed % 6) for column, count in enumerate(marks)]
    for row, faults in (marks, set()), (wrong, {project.constraints.names[seed % 6]}):
        found = audit(Tableaux.from_dict(project.constraints, {typed: {parse: row}}), project)
        assert {cell.constraint for cell in found.miscounted if cell.typed >= 9} == faults
        assert found.passed == (not faults)


def test_each_kind_of_fault_is_reported_with_its_row():
    found = audit(read_tableaux(EXAMPLES / "lenition-typed.csv"), LENITION)
    [cell], [impossible] = found.miscounted, found.impossible
    assert (cell.candidate, cell.constraint, cell.counted, cell.row) == ("[pa.ga]", "IDENT", 1, 5)
    assert (impossible.row, "inserting a" in impossible.reason) == (6, True)
    assert found.untyped == ("Max", "MaxOnset")
    assert not found


def test_the_typed_syllable_system_agrees_with_its_declaration():
    typed = read_tableaux(EXAMPLES / "syllables.txt")
    found = audit(typed, read_project(EXAMPLES / "syllables.toml"))
    assert (found.passed, found.undeclared, found.untyped) == (True, (), ())


def test_tableaux_in_another_notation_are_refused():
    with pytest.raises(InputError, match="can make none of the candidates"):
        audit(Tableaux.from_dict(["Max"], {"2s": {".Xu.": [0]}}), LENITION)


def test_names_match_in_spite_of_case_spacing_and_abbreviation():
    typed = Constraints(("No clusters", "* vtv", "IDENT-IO [voice]", "Dep"), ("*CC", "", "", "D"))
    found = audit(Tableaux.from_dict(typed, {"atka": {"atka": [1, 0, 0, 7]}}), LENITION)
    assert (found.passed, found.undeclared, found.untyped) == (True, ("Dep",), ("Max", "MaxOnset"))


def test_tableaux_with_none_of_the_constraints_are_refused():
    with pytest.raises(InputError, match="no constraint of the tableaux"):
        audit(Tableaux.from_dict(["A"], {"a": {"a": [0]}}), LENITION)


@pytest.mark.parametrize(
    "label", ["paka", "[pa.ka]", "/paka/", ".pa.ka.", "(pa)(ka)", "b. [pa<t>ka]", "p₁a₂k₄a₅"]
)
def test_a_candidate_is_read_as_people_type_it(label):
    assert audit(Tableaux.from_dict(["Max"], {"/patka/": {label: [1]}}), LENITION).passed


def test_feet_that_are_typed_are_binding_and_others_are_hidden():
    rows = {"ˈσσσ": [2], "(ˈσσ)σ": [1], "[(ˈσ)σσ]": [1]}
    found = audit(Tableaux.from_dict(["Parse"], {"σσσ": rows}), read_project(EXAMPLES / "ngx.toml"))
    assert [(cell.candidate, cell.counted) for cell in found.miscounted] == [("[(ˈσ)σσ]", 2)]


def test_winners_that_the_right_marks_defeat_are_a_conflict():
    rows = {"ta": {"ta": [1], "da": [0]}}
    found = audit(Tableaux.from_dict(["Ident"], rows, {"ta": "da"}), LENITION)
    assert (len(found.miscounted), found.conflict[0].loser, found.consistent) == (2, "ta", False)


def test_typed_a_priori_rankings_hold():
    typed = Tableaux.from_dict(["*vtv", "ident"], {"ata": {"ada": [0, 1]}}, {"ata": "ada"})
    project = replace(LENITION, mappings=())
    threats = {f.candidate: f.threat for f in audit(typed, project).forgotten}
    assert threats["ata"] == "changes-ranking"
    found = audit(typed.declare(a_priori="ident >> *vtv"), project)
    assert {f.candidate: f.threat for f in found.forgotten}["ata"] == "beats"
