from dataclasses import replace
from itertools import product

import otsolve
from otsolve import (
    evaluate,
)
from tests.harmonic.linear_programs import weights_exist
from tests.ranking.brute_force import random_tableaux
from tests.typologies.brute_force import languages


def test_hg_typology_agrees_with_trying_every_choice_of_winners():
    beyond_ot = 0
    for seed in range(70):
        tableaux = random_tableaux(seed, 4)
        able = [[c for c in span if weights_exist(tableaux, [c])] for span in tableaux.spans]
        profile = [tuple(row) for row in tableaux.violations.tolist()]
        expected = {
            tuple(
                c
                for w, some in zip(won, able, strict=True)
                for c in some
                if profile[c] == profile[w]
            )
            for won in product(*able)
            if weights_exist(tableaux, won)
        }
        found, ranked = list(otsolve.hg_typology(tableaux)), languages(tableaux)
        assert sorted(language.candidates for language in found) == sorted(expected), seed
        for language in found:
            assert language.count == len(ranked.get(language.candidates, ()))
            assert evaluate(tableaux, weights=language.weights).candidates == language.candidates
            beyond_ot += not language.count
    assert beyond_ot


def test_least_weights_raise_the_weights_and_keep_the_languages():
    for seed in range(20):
        plain = random_tableaux(seed, 4)
        least = tuple(range(1, len(plain.constraints) + 1))
        tableaux = replace(plain, constraints=replace(plain.constraints, least_weights=least))
        found = list(otsolve.hg_typology(tableaux))
        assert [x.candidates for x in found] == [x.candidates for x in otsolve.hg_typology(plain)]
        for language in found:
            assert all(w >= x for w, x in zip(language.weights.values(), least, strict=True))
            assert evaluate(tableaux, weights=language.weights).candidates == language.candidates
