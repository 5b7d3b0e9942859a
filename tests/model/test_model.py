from dataclasses import replace
from decimal import Decimal
from math import factorial, nan
from random import Random

import numpy as np
import pytest

import otsolve
from otsolve import Candidate, Constraints, Erc, ErcSet, InputError, Observation, Tableau, Tableaux
from otsolve.render.json import to_json


def parses(*frequencies):
    rows = [Candidate("a", [n], frequency) for n, frequency in enumerate(frequencies)]
    return Tableaux.of(["C"], [Tableau("x", [*rows, Candidate("é", [5])])])


def test_ercs_of_any_width_survive_being_written_and_read():
    random = Random(0)
    for size in 1, 64, 65, 5000:
        marks = "".join(random.choices("WLe", k=size))
        assert str(Erc.parse(marks)) == marks
    assert Erc.parse("⟨w, L, E⟩") == Erc.parse("WLe")


@pytest.mark.parametrize("frequencies", [(3, 3), (3, 0), (0, 3)])
def test_the_frequency_of_an_overt_form_counts_once(frequencies):
    assert parses(*frequencies).observations() == (Observation("x", "a", 3),)


def test_observations_replace_frequencies_and_match_decomposed_accents():
    heard = [Observation("x", "e\u0301", 2), Observation("x", "é", 0.5)]
    assert parses(1).observe(heard).observations() == (Observation("x", "é", 2.5),)


def test_taking_candidates_keeps_the_frequency_of_a_form_whose_first_parse_goes():
    assert parses(3, 0).take(np.array([1, 2])).observations() == (Observation("x", "a", 3),)


def twice(second):
    tableaux = [Tableau("x", [Candidate("a", [violations])]) for violations in (0, second)]
    return Tableaux.of(["C"], tableaux).observe([Observation("x", "a")])


def test_an_observation_of_a_repeated_tableau_counts_once():
    assert twice(0).frequencies.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Erc.parse("WxL"), "is not an ERC"),
        (lambda: ErcSet.parse("WL", "WLe"), "ERC 2.* 3 marks for 2 constraints"),
        (lambda: Constraints(("Max", "Max")), 'two constraints are called "Max"'),
        (lambda: Constraints(("Max", "Dep")).index("max"), 'did you mean "Max"'),
        (lambda: Constraints(("A1", "A2"), ("A", "A")).index("A"), "abbreviates several"),
        (lambda: Constraints(("A",), markedness=("A",), faithfulness=("A",)), "both"),
        (lambda: ErcSet.parse("WL").declare(a_priori="C1 >> C2 >> C1"), "circle"),
        (lambda: ErcSet.parse("WL").declare(a_priori="C1"), "ranks nothing"),
        (lambda: Observation("x", "a", -1), "not a count"),
        (lambda: parses(3, 5).observations(), "frequencies 3 and 5"),
        (lambda: parses(nan), "not a frequency"),
        (lambda: parses(1).observe([Observation("y", "a", row=4)]), "row 4.*no tableau"),
        (lambda: parses(1).observe([Observation("x", "b")]), "no such candidate"),
        (lambda: twice(1), "several different tableaux"),
        (lambda: replace(parses(1), starts=[0, 1]), "starts must be"),
        (lambda: Tableaux.from_dict(["C"], {"x": {"a": [nan]}}), "not a finite number"),
        (lambda: Tableaux.from_dict(["C"], {"x": {"a": [1, 2]}}), "2 violations for 1"),
        (lambda: Tableaux.from_dict(["C"], {"x": {}}), "has no candidates"),
        (lambda: otsolve.limited(state=1).__enter__(), 'did you mean "states"'),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_a_count_too_long_for_str_is_still_written_in_full():
    answer = otsolve.count(ErcSet.parse("e" * 2000))
    assert f'"count":"{Decimal(factorial(2000))}"' in to_json(answer)


def test_every_public_name_exists():
    assert all(getattr(otsolve, name) for name in otsolve.__all__)
