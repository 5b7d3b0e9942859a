from itertools import chain

from otsolve import (
    Tableaux,
)
from tests.ranking.brute_force import allowed_orders, winning


def languages(tableaux):
    """The rankings of each set of winning candidates."""
    found = {}
    for order in allowed_orders(tableaux):
        found.setdefault(tuple(chain(*winning(tableaux, order))), []).append(order)
    return found


GANG = Tableaux.from_dict("ABC", {"x": {"a": [1, 1, 0], "b": [0, 0, 1]}}, winners={"x": "a"})
