from itertools import chain

import numpy as np
import pytest

from otsolve import (
    InputError,
    evaluate,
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
