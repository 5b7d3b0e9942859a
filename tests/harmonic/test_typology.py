from dataclasses import replace
from itertools import product
from random import Random

import pytest

import otsolve
from otsolve import (
    evaluate,
)
from tests.harmonic.linear_programs import weights_exist
from tests.ranking.brute_force import random_tableaux
from tests.running import EXAMPLES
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


def test_a_language_has_one_number_in_both_typologies():
    projects = [otsolve.read_project(EXAMPLES / name) for name in ("ngx.toml", "lenition.toml")]
    for data in *projects, *(random_tableaux(seed, 4) for seed in range(30)):
        ranked = [(language.winners, language.count) for language in otsolve.typology(data)]
        weighted = [(language.winners, language.count) for language in otsolve.hg_typology(data)]
        assert weighted[: len(ranked)] == ranked
        assert not any(count for _, count in weighted[len(ranked) :])


def test_the_t_order_has_what_holds_in_every_weighted_language():
    for seed in range(30):
        tableaux = random_tableaux(seed, 4)
        found = [set(language.candidates) for language in otsolve.hg_typology(tableaux)]
        winners = sorted(set().union(*found))
        order = otsolve.hg_t_order(tableaux)
        assert order.languages == len(found)
        for winner, mapping in zip(winners, order.mappings, strict=True):
            always = set.intersection(*(some for some in found if winner in some)) - {winner}
            assert [winners[n] for n in mapping.implies] == sorted(always)


def test_ngx_has_fewer_implications_under_weights(corpus):
    ngx = otsolve.read_tableaux(corpus / "otworkplace/ngx.csv")
    orders = otsolve.hg_t_order(ngx), otsolve.t_order(ngx)
    assert [sum(len(m.implies) for m in order.mappings) for order in orders] == [54, 66]


@pytest.mark.parametrize("pivots", [0, 1, 10])
def test_each_language_has_the_weights_of_least_sum_however_soon_pivoting_stops(
    pivots, monkeypatch
):
    random = Random(1)
    contests = {
        f"i{t}": {f"o{c}": random.choices(range(4), k=4) for c in range(6)} for t in range(4)
    }
    tableaux = otsolve.Tableaux.from_dict("ABCD", contests).declare(a_priori="A >> D")
    expected = [language.winners for language in otsolve.hg_typology(tableaux)]
    monkeypatch.setattr("otsolve.harmonic.pivoting._PIVOTS_A_WEIGHT", pivots)
    monkeypatch.setattr("otsolve.harmonic.search._BATCH", 100)
    found = list(otsolve.hg_typology(tableaux))
    assert [language.winners for language in found] == expected
    assert not found[-1].count
    for language in found:
        observed = tableaux.observe(dict(zip(tableaux.inputs, language.winners, strict=True)))
        least = sum(otsolve.hg_weights(observed).weights.values())
        assert sum(language.weights.values()) == pytest.approx(least)
