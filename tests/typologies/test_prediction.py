from collections import Counter

import pytest

from otsolve import (
    predict,
)
from tests.ranking.brute_force import (
    fitting,
    random_tableaux,
    winning,
)


def test_predictions_are_shares_of_the_fitting_rankings():
    doubtful = 0
    for seed in range(400):
        data = random_tableaux(seed)
        answer, orders = predict(data), fitting(data)
        assert answer.consistent == bool(orders)
        for forecast in answer.forecasts:
            t = data.inputs.index(forecast.input)
            wins = Counter(
                output for o in orders for output in {data.outputs[c] for c in winning(data, o)[t]}
            )
            assert {share.output: share.count for share in forecast.shares} == wins, seed
            assert forecast.shares[0].share == pytest.approx(max(wins.values()) / len(orders))
        if answer.elicit:
            doubtful += 1
            best = max(answer.forecasts, key=lambda forecast: forecast.entropy)
            assert (answer.elicit, len(best.shares) > 1) == (best.input, True)
    assert doubtful > 20
