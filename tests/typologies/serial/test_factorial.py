from collections import Counter
from dataclasses import replace
from itertools import permutations, product
from math import factorial

import pytest

from otsolve import read_project, serial_typology
from tests.running import EXAMPLES
from tests.typologies.serial.brute_force import FOOTING, every_derivation, footed, serial_project


@pytest.mark.parametrize("seed", range(40))
def test_languages_and_counts_are_those_of_brute_force(seed):
    project = serial_project(seed)
    first, second, *_ = names = project.constraints.names
    judged = every_derivation(project)
    if seed % 4 == 0:
        project = project.declare(a_priori=[f"{second} >> {first}"])
        judged = {order: each for order, each in judged.items() if order.index(1) < order.index(0)}
    outputs = {o: [{d[-1] for d in ds} for ds in each.values()] for o, each in judged.items()}
    expected = Counter(language for each in outputs.values() for language in product(*each))
    assert {each.winners: each.count for each in serial_typology(project, overt=True)} == expected

    covered = set()
    for language in serial_typology(project, basis=True):
        orders = [
            o for o in permutations(range(len(names))) if all(e.holds(o) for e in language.basis)
        ]
        assert language.count == len(orders)
        for derivation in language.derivations:
            steps = tuple(s.split(" ~ ")[0].replace(".", "") for s in derivation.steps)
            assert all(steps in judged[order][derivation.input] for order in orders)
        covered |= set(product(orders, [tuple(d.output for d in language.derivations)]))
    assert len(covered) == expected.total()


def test_footing_with_ties_is_that_of_brute_force():
    project = read_project(EXAMPLES / "footing.toml")
    marked = tuple(c for c in project.phonology.markedness if c.name in FOOTING)
    for kept in marked[:5], marked[1:], (*marked[:3], *marked[4:]):
        small = replace(project, phonology=replace(project.phonology, markedness=kept))
        expected = {
            language
            for ranking in permutations(c.name for c in kept)
            for language in product(*(footed("s" * n, ranking) for n in (2, 3, 4)))
        }
        found = serial_typology(replace(small, inputs=project.inputs[:3]))
        assert {language.winners for language in found} == expected


def test_serial_footing_has_its_known_size():
    project = read_project(EXAMPLES / "footing.toml")
    typology = serial_typology(project).collect()
    assert len(typology.languages) == 265
    assert sum(language.count for language in typology.languages) == factorial(10)
    assert "same outputs by different steps" in str(typology)
    assert len(list(serial_typology(project, overt=True))) == 230
