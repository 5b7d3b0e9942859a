from dataclasses import replace
from itertools import chain, compress, pairwise
from random import Random

import numpy as np
import pytest

from otsolve import (
    InputError,
    evaluate,
    rank,
)
from tests.ranking.brute_force import allowed_orders, random_tableaux, winning
from tests.typologies.brute_force import GANG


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


@pytest.mark.parametrize("scale", [0.37, -1, 1000])
def test_violations_need_not_be_small_counts(scale):
    for seed in range(20):
        tableaux = random_tableaux(seed, 5)
        tableaux = replace(tableaux, violations=tableaux.dense * scale)
        order = allowed_orders(tableaux)[-1]
        answer = evaluate(tableaux, ranking=tableaux.constraints.ranking(order))
        assert answer.candidates == tuple(chain(*winning(tableaux, order))), seed


def test_strata_give_the_winners_of_all_their_orders():
    undecided = 0
    for seed in range(200):
        tableaux, random = random_tableaux(seed, 5), Random(seed)
        names, allowed = tableaux.constraints.ranking, allowed_orders(tableaux)
        order = random.choice(allowed)
        cuts = [0, *(n for n in range(1, len(order)) if random.random() < 0.4), len(order)]
        strata = [sorted(order[start:end]) for start, end in pairwise(cuts)]
        orders = [o for o in allowed if [sorted(o[a:b]) for a, b in pairwise(cuts)] == strata]
        by_input = list(zip(*(winning(tableaux, o) for o in orders), strict=True))
        answer = evaluate(tableaux, ranking=list(map(names, strata)))
        assert set(answer.candidates) == {c for ways in by_input for c in chain(*ways)}, seed
        varying = [len(set(map(tuple, ways))) > 1 for ways in by_input]
        assert answer.undecided == tuple(compress(tableaux.inputs, varying)), seed
        assert answer.order in map(names, orders)
        assert {c for c, fatal in enumerate(answer.fatal) if fatal < 0} == set(answer.candidates)
        undecided += any(varying)
    assert undecided > 20


def test_the_strata_that_rank_finds_fit_the_data():
    ranked = [(t, rank(t)) for t in (random_tableaux(seed, 5) for seed in range(60))]
    answers = [evaluate(t, ranking=found.strata) for t, found in ranked if found.consistent]
    assert any(answer.strata for answer in answers)
    assert not any(answer.errors for answer in answers)


@pytest.mark.parametrize("ranking", ["A, C >> B", "{A, C} >> B", [("A", "C"), "B"], ["A,C", "B"]])
def test_strata_are_typed_or_listed(ranking):
    answer = evaluate(GANG, ranking=ranking)
    assert answer.strata == (("A", "C"), ("B",))
    assert (answer.winners, answer.undecided) == (("a ~ b",), ("x",))


def test_evaluation_under_weights():
    assert evaluate(GANG, weights={"A": 2, "B": 2, "C": 3}).errors == ("x",)
    assert evaluate(GANG, weights={"A": 0.1, "B": 0.2, "C": 0.3}).winners == ("a ~ b",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranking": [*"ABC"], "weights": {"A": 1}}, "a ranking or weights, not both"),
        ({"ranking": [*"AB"]}, "C left out"),
        ({"ranking": [*"ABB"]}, '"B" only once'),
        ({"ranking": "A, B"}, "C left out"),
        ({"ranking": "B, C >> A"}, "a priori ranking A >> B"),
        ({"ranking": [*"BAC"]}, "a priori ranking A >> B"),
        ({"weights": {"A": 1, "B": 1, "C": np.nan}}, "finite"),
    ],
)
def test_a_bad_grammar_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(GANG.declare(a_priori="A >> B"), **options)
