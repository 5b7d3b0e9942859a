from collections import Counter
from itertools import chain, permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog

import otsolve
from otsolve import (
    Candidate,
    InputError,
    LimitError,
    Tableau,
    Tableaux,
    contenders,
    evaluate,
    t_order,
    typology,
)
from otsolve.typologies.contenders import contender_mask
from tests.ranking.brute_force import allowed_orders, random_tableaux, satisfies, winning


def languages(tableaux):
    """The rankings of each set of winning candidates."""
    found = {}
    for order in allowed_orders(tableaux):
        found.setdefault(tuple(chain(*winning(tableaux, order))), []).append(order)
    return found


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


def test_contenders_win_somewhere_and_bounders_suffice_minimally():
    collective = 0
    for seed in range(250):
        tableaux = random_tableaux(seed, 5)
        contests = contenders(tableaux).tableaux
        able = set(chain(*languages(tableaux)))
        assert {c for contest in contests for c in contest.contenders} == able, seed
        bounds = [bound for contest in contests for bound in contest.bounded]
        assert {bound.candidate for bound in bounds} == set(range(len(tableaux.outputs))) - able
        for bound in bounds:
            size = len(tableaux.constraints)
            orders = allowed_orders(tableaux) if bound.a_priori else permutations(range(size))
            tables = [tableaux.violations[:, order].tolist() for order in orders]
            beaten_by = [{b for b in bound.bounders if t[b] < t[bound.candidate]} for t in tables]
            assert all(beaten_by), seed
            assert all({b} in beaten_by for b in bound.bounders), seed
            collective += len(bound.bounders) > 1
    assert collective


@pytest.mark.parametrize("scale", [1, 0.5])
def test_contenders_of_a_tableau_large_enough_to_be_thinned(scale):
    violations = scale * np.random.default_rng(0).multinomial(14, [0.2] * 5, size=3000)
    best = {tuple(violations[np.lexsort(violations.T[list(o)])[0]]) for o in permutations(range(5))}
    assert contender_mask(violations).tolist() == [tuple(row) in best for row in violations]


def test_evaluation_under_a_ranking_marks_the_fatal_column():
    for seed in range(100):
        tableaux = random_tableaux(seed, 5)
        order = allowed_orders(tableaux)[-1]
        answer = evaluate(tableaux, ranking=tableaux.constraints.ranking(order))
        won = winning(tableaux, order)
        assert answer.candidates == tuple(chain(*won))
        for c, fatal in enumerate(answer.fatal):
            gap = tableaux.violations[c] - tableaux.violations[won[tableaux.tableau_of[c]][0]]
            assert fatal == next((column for column in order if gap[column]), -1)


GANG = Tableaux.from_dict("ABC", {"x": {"a": [1, 1, 0], "b": [0, 0, 1]}}, winners={"x": "a"})


def test_evaluation_under_weights():
    assert evaluate(GANG, weights={"A": 2, "B": 2, "C": 3}).errors == ("x",)
    assert evaluate(GANG, weights={"A": 0.1, "B": 0.2, "C": 0.3}).winners == ("a ~ b",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "ranking must be given"),
        ({"ranking": [*"AB"]}, "C left out"),
        ({"ranking": [*"ABB"]}, '"B" only once'),
        ({"ranking": "A >> B >> C"}, "a list of names"),
        ({"ranking": [*"BAC"]}, "a priori ranking A >> B"),
        ({"weights": {"A": 1, "B": 1, "C": np.nan}}, "finite"),
    ],
)
def test_a_bad_grammar_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(GANG.declare(a_priori="A >> B"), **options)


def test_a_typology_past_the_state_budget_is_refused():
    with otsolve.limited(states=1), pytest.raises(LimitError, match="typology"):
        list(typology(Tableaux.from_dict("ABC", {"x": dict(zip("abc", np.eye(3), strict=True))})))


def weights_exist(tableaux, winners):
    """By SciPy's HiGHS, where the product uses GLOP."""
    violations, names = tableaux.violations, tableaux.constraints.names
    rows = [
        violations[c] - violations[w]
        for w in winners
        for c in tableaux.spans[tableaux.tableau_of[w]]
    ]
    unit = dict(zip(names, np.eye(len(names)), strict=True))
    rows += [unit[d.higher] - unit[d.lower] for d in tableaux.constraints.a_priori]
    rows = np.array([row for row in rows if row.any()])
    return not len(rows) or linprog(np.ones(len(names)), -rows, -np.ones(len(rows))).success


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


def test_a_proof_with_hidden_structure_covers_every_parse():
    parses = [Candidate("x", [0, 1], 1, "x1"), Candidate("x", [0, 2], 1, "x2")]
    first = Tableau("a", [*parses, Candidate("y", [1, 0])])
    second = Tableau("b", [Candidate("z", [1, 0], 1), Candidate("w", [0, 1])])
    answer = otsolve.hg_weights(Tableaux.of("AB", [first, second]))
    assert {pair.winner for pair in answer.conflict} == {"x1", "x2", "z"}
    assert set(answer.cases) == {1, 2}


def test_a_stream_displays_itself_without_being_used_up(tmp_path):
    stream = typology(GANG)
    assert "2 languages" in stream._repr_html_()
    assert list(stream.to_pandas()["rankings"]) == [4, 2]
    otsolve.save(otsolve.rankings(GANG), tmp_path / "rankings.txt")
    assert "Exactly 2 rankings" in (tmp_path / "rankings.txt").read_text("utf-8")
