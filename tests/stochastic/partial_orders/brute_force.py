"""Partial orders by listing every ranking."""

from itertools import permutations, product

import numpy as np

from otsolve.model.tableaux import Candidate, Tableau, Tableaux


def varying(seed, size):
    """Tableaux with counts, ties, hidden structure, bounded forms and sometimes a priori pairs."""
    random, names = np.random.default_rng(seed), "ABCDEFG"[:size]
    tableaux = []
    for number in range(random.integers(2, 6)):
        counts = dict(zip("xyz", random.integers([1, 0, 0], 30), strict=True))
        outputs = ["x", *random.choice(list("xyz"), random.integers(1, 5)).tolist()]
        rows = [Candidate(o, random.integers(0, 3, size).tolist(), counts[o]) for o in outputs]
        tableaux.append(Tableau(f"i{number}", rows))
    data = Tableaux.of(names, tableaux)
    return (
        data if seed % 3 else data.declare(a_priori=" >> ".join(random.permutation([*names])[:2]))
    )


def pairs_of(tableaux, dominations):
    column = tableaux.constraints.index
    return {(column(pair.higher), column(pair.lower)) for pair in dominations}


class Judge:
    def __init__(self, tableaux):
        self.tableaux, size = tableaux, len(tableaux.constraints)
        orders = list(permutations(range(size)))
        self.places = np.argsort(orders, axis=1)
        self.wins = np.zeros((len(orders), len(tableaux.forms)))
        for (row, order), span in product(enumerate(orders), tableaux.spans):
            marks = {c: tableaux.dense[c, list(order)].tolist() for c in span}
            won = [c for c in span if marks[c] == min(marks.values())]
            np.add.at(self.wins[row], tableaux.forms.of[won], 1 / len(won))
        chances = [1 / len(span) for span in tableaux.spans for _ in span]
        self.chances = np.bincount(tableaux.forms.of, chances)
        self.a_priori = pairs_of(tableaux, tableaux.constraints.a_priori)

    def allowed(self, pairs):
        allowed = np.ones(len(self.places), bool)
        for higher, lower in pairs:
            allowed &= self.places[:, higher] < self.places[:, lower]
        return allowed

    def shares(self, pairs):
        return self.wins[self.allowed(pairs)].mean(axis=0)

    def log_likelihood(self, pairs, slip):
        frequencies = self.tableaux.forms.frequencies
        chances = (1 - slip) * self.shares(pairs) + slip * self.chances
        return frequencies[frequencies > 0] @ np.log(chances[frequencies > 0])

    def best(self, orders, slip):
        return max(self.log_likelihood(pairs, slip) for pairs in orders if pairs >= self.a_priori)


def all_strata(size):
    columns = range(size)
    return [
        {(i, j) for i in columns for j in columns if levels[i] < levels[j]}
        for levels in product(columns, repeat=size)
        if set(levels) == set(range(max(levels) + 1))
    ]


def all_partial_orders(size):
    couples = [(i, j) for i in range(size) for j in range(i)]
    for choice in product(*[[None, pair, pair[::-1]] for pair in couples]):
        pairs = set(filter(None, choice))
        if all((a, d) in pairs for a, b in pairs for c, d in pairs if b == c):
            yield pairs
