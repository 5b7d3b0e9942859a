"""The prior over grammars: every ranking is as likely as any other.

So a grammar is as probable as the share of all rankings that would do its work. The pool gives
that share unless it is tiny. Then it is estimated as by Knuth (1975): rank from the top at random
among the constraints that may go next, and multiply the fractions that might have.
"""

import math
from random import Random

import numpy as np

from otsolve.mixture.space import Language, Space
from otsolve.model.arrays import Ints
from otsolve.ranking.ercs.table import ErcTable

_WALKS = 8
_SURVEY = 48
"""Walks among which the most typical is chosen."""


def log_share(space: Space, language: Language, forms: Ints) -> float:
    """The log of the share of rankings that produce these forms, as ``language`` does."""
    pool, tableaux = space.pool, space.tableaux.forms.tableau[forms]
    wanted, fits = np.zeros(len(space.possible), np.bool_), np.zeros(len(space.tableau), np.bool_)
    wanted[forms] = True
    fits[space.parse_profile[wanted[space.parse_form]]] = True
    if share := pool.shares[fits[pool.winners[tableaux]].all(axis=0)].sum():
        return math.log(share)
    producing, allowed = (
        np.logaddexp.reduce(_walks(space.table(profiles), _WALKS)[1])
        for profiles in (language.winners[tableaux], forms[:0])
    )
    return min(float(producing - allowed), -math.log(pool.draws))


def most_typical(space: Space, language: Language, forms: Ints) -> Language:
    """Of the rankings that produce these forms as ``language`` does, the most like the others."""
    profiles = language.winners[space.tableaux.forms.tableau[forms]]
    orders, logs = _walks(space.table(profiles), _SURVEY)
    winners = space.winners(orders)
    votes = np.bincount(winners.ravel(), np.exp(logs - logs.max()).repeat(winners.shape[1]))
    best = votes[winners].sum(axis=1).argmax()
    return Language(orders[best].tolist(), winners[best])


def _walks(table: ErcTable, n: int) -> tuple[Ints, np.ndarray]:
    random = Random(0)
    orders, logs = zip(*(_walk(table, random) for _ in range(n)), strict=True)
    return np.array(orders), np.array(logs)


def _walk(table: ErcTable, random: Random) -> tuple[list[int], float]:
    """A ranking that satisfies consistent ERCs, and the log of its importance weight.

    A constraint with no mark left keeps its place in the first shuffle, which is as good as any.
    """
    w, l, live, weight = table.w, table.l, table.demanding, 0.0
    order, places = random.sample(range(table.size), table.size), range(table.size)
    while live:
        marked = [p for p in places if l[order[p]] & live or w[order[p]] & live]
        allowed = [p for p in marked if not l[order[p]] & live]
        weight += math.log(len(allowed) / len(marked))
        top, chosen = marked[0], random.choice(allowed)
        order[top], order[chosen] = order[chosen], order[top]
        live ^= live & w[order[top]]
        places = range(top + 1, table.size)
    return order, weight
