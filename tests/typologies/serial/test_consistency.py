from dataclasses import replace
from random import Random

import pytest

from otsolve import InputError, Observation, read_project, serial_basis, serial_check
from otsolve.runtime.limits import limited
from tests.phonology.systems import every_candidate
from tests.running import EXAMPLES
from tests.typologies.serial.brute_force import every_derivation, serial_project

LENITION = read_project(EXAMPLES / "lenition.toml")


@pytest.mark.parametrize("seed", range(60))
def test_check_and_basis_allow_the_rankings_that_brute_force_does(seed):
    project, random = serial_project(seed), Random(seed)
    judged, heard = every_derivation(project), {}
    for typed in project.inputs:
        outputs = {d[-1] for each in judged.values() for d in each[typed]}
        if seed % 5 == 0 and not project.phonology.prosody:
            outputs = {overt for overt, _, _ in every_candidate(project, typed)}
        heard[typed] = random.choice(sorted(outputs))
    fitting = {
        order
        for order, each in judged.items()
        if all(any(d[-1] == heard[typed] for d in each[typed]) for typed in heard)
    }
    found, basis = serial_check(project.observe(heard)), serial_basis(project.observe(heard))
    assert found.consistent == basis.consistent == bool(fitting)
    if not fitting:
        assert found.conflict
        assert all(pair.input in heard and "step" in pair.label for pair in found.conflict)
        return
    assert tuple(map(project.constraints.index, found.ranking)) in fitting
    allowed = {order for order in judged if all(a.erc.holds(order) for a in basis.ercs)}
    assert allowed == fitting if basis.exhaustive else set() < allowed < fitting


def test_a_conflict_names_its_steps_and_their_candidates():
    found = serial_check(LENITION.observe({"patka": "paga", "sapat": "sapat"}))
    assert {(p.input, p.label, p.winner, p.loser) for p in found.conflict} == {
        ("patka", "step 2 from paka", "paga", "paka"),
        ("sapat", "step 1", "sapat", "sabat"),
    }


def test_an_output_that_no_ranking_derives_is_shown_where_it_fails():
    [pair] = serial_check(LENITION.observe({"patka": "pata"})).conflict
    assert (pair.label, pair.winner, pair.loser, pair.erc.w) == ("step 1", "pata", "paka", 0)


def test_an_output_that_gen_cannot_reach_is_refused_with_the_missing_change():
    with pytest.raises(InputError, match="without inserting s"):
        serial_check(LENITION.observe({"patka": "patkas"}))


def test_the_order_of_independent_changes_is_no_part_of_the_basis():
    together = serial_basis(LENITION.observe({"apakt": "abak", "akt": "ak", "apa": "aba"}))
    apart = serial_basis(LENITION.observe({"akt": "ak", "apa": "aba"}))
    assert together.exhaustive
    assert {argument.erc for argument in together.ercs} == {argument.erc for argument in apart.ercs}


def test_a_basis_says_when_it_could_not_consider_every_derivation():
    project = read_project(EXAMPLES / "yawelmani.toml")
    whole = serial_basis(project)
    with limited(states=1200):
        stopped = serial_basis(project)
    assert (whole.complete, stopped.complete, stopped.exhaustive) == (True, False, False)
    assert [found.erc for found in stopped.ercs] == [found.erc for found in whole.ercs]
    assert str(stopped).startswith("Stopped at a limit")


def test_several_outputs_are_variation_unless_they_tie():
    both = [Observation("patka", "paka"), Observation("patka", "pata")]
    assert serial_check(LENITION.observe(both)).variation[0].outputs == ("paka", "pata")
    phonology = replace(LENITION.phonology, faithfulness=LENITION.phonology.faithfulness[:2])
    tied = replace(LENITION, phonology=phonology)
    assert serial_check(tied.observe(both)).consistent
    assert serial_check(tied.observe(both[:1])).ties[0].rivals == ("pata",)


def test_feet_are_hidden_behind_stress():
    footing = read_project(EXAMPLES / "footing.toml")
    found = serial_check(footing.observe({"σσσσσ": "ˈσσˈσσσ", "σσσσ": "ˈσσˈσσ", "σσσ": "ˈσσσ"}))
    assert found.parses[-1].hidden == "σσσσσ → (ˈσσ)σσσ → (ˈσσ)(ˈσσ)σ"
    assert "σσ" in found.unobserved
