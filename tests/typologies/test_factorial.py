from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import otsolve
from otsolve import (
    LimitError,
    Tableaux,
    t_order,
    typology,
)
from tests.ranking.brute_force import random_tableaux, satisfies
from tests.typologies.brute_force import GANG, languages


def test_typology_agrees_with_brute_force():
    for seed in range(200):
        tableaux = random_tableaux(seed, 7 if seed < 40 else 5)
        expected, found = languages(tableaux), list(typology(tableaux, basis=True))
        assert len(found) == len(expected), seed
        assert [x.count for x in found] == sorted(map(len, expected.values()), reverse=True)
        for language in found[:3]:
            ercs = list(map(str, language.basis))
            orders = permutations(range(len(tableaux.constraints)))
            fitting = [order for order in orders if all(satisfies(erc, order) for erc in ercs)]
            assert fitting == expected[language.candidates], seed
        assert all(x.count == len(expected[x.candidates]) for x in found), seed


def overt_forms(tableaux, candidates):
    return frozenset(
        (tableaux.inputs[tableaux.tableau_of[c]], tableaux.outputs[c]) for c in candidates
    )


def test_overt_languages_and_their_t_order():
    for seed in range(150):
        tableaux = random_tableaux(seed, 5)
        expected = Counter()
        for candidates, orders in languages(tableaux).items():
            expected[overt_forms(tableaux, candidates)] += len(orders)
        found = [
            (overt_forms(tableaux, x.candidates), x.count) for x in typology(tableaux, overt=True)
        ]
        assert (dict(found), len(found)) == (expected, len(expected)), seed
        mappings = t_order(tableaux, overt=True).mappings
        names = [(mapping.input, mapping.output) for mapping in mappings]
        assert set(names) == set().union(*expected)
        for name, mapping in zip(names, mappings, strict=True):
            always = frozenset.intersection(*(forms for forms in expected if name in forms))
            assert {names[i] for i in mapping.implies} == always - {name}, seed


def test_a_typology_past_the_state_budget_is_refused():
    with otsolve.limited(states=1), pytest.raises(LimitError, match="typology"):
        list(typology(Tableaux.from_dict("ABC", {"x": dict(zip("abc", np.eye(3), strict=True))})))


def test_a_stream_displays_itself_without_being_used_up(tmp_path):
    stream = typology(GANG)
    assert "2 languages" in stream._repr_html_()
    assert list(stream.to_pandas()["rankings"]) == [4, 2]
    otsolve.save(otsolve.rankings(GANG), tmp_path / "rankings.txt")
    assert "Exactly 2 rankings" in (tmp_path / "rankings.txt").read_text("utf-8")
