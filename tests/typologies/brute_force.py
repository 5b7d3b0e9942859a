from itertools import chain
from random import Random

from otsolve import (
    Tableaux,
)
from tests.ranking.brute_force import allowed_orders, random_tableaux, winning


def languages(tableaux):
    """The rankings of each set of winning candidates."""
    found = {}
    for order in allowed_orders(tableaux):
        found.setdefault(tuple(chain(*winning(tableaux, order))), []).append(order)
    return found


GANG = Tableaux.from_dict("ABC", {"x": {"a": [1, 1, 0], "b": [0, 0, 1]}}, winners={"x": "a"})


def systems():
    """Small systems with ties and a priori rankings, and then some with dozens of languages."""
    yield from map(random_tableaux, range(90))
    for seed in range(12):
        random = Random(seed)
        contests = {
            f"i{t}": {f"o{c}": random.choices([0, 0, 1, 2], k=6) for c in range(4)}
            for t in range(6)
        }
        tableaux = Tableaux.from_dict("ABCDEF", contests)
        yield tableaux.declare(a_priori=["A >> B >> C", "D >> C"][: seed % 3])
