"""The prior over grammars: every ranking is as likely as any other.

So a grammar is as probable as the share of all rankings that produce the forms which it explains.
The pool gives that share unless it is tiny. Then it is estimated as by Knuth (1975): rank from the
top at random among the constraints that may go next, and multiply the fractions that might have.
"""

import math
from random import Random

import numpy as np

from otsolve.mixture.fitting.constants import SHARE_WALKS, TYPICALITY_WALKS
from otsolve.mixture.fitting.parse_table import OtGrammar, ParseTable
from otsolve.model.arrays import Floats, Ints
from otsolve.ranking.ercs.table import ErcTable


def log_share(table: ParseTable, grammar: OtGrammar, forms: Ints) -> float:
    """The log of the share of rankings that produce these forms, as ``grammar`` does."""
    pool, has_form = table.pool, np.zeros(len(table), np.bool_)
    has_form[table.parse_profile[np.isin(table.parse_form, forms, kind="table")]] = True
    if share := pool.shares[has_form[pool.winners[table.forms.tableau[forms]]].all(axis=0)].sum():
        return math.log(share)
    producing = np.logaddexp.reduce(_walks(table, grammar, forms, SHARE_WALKS)[1])
    allowed = np.logaddexp.reduce(_walks(table, grammar, forms[:0], SHARE_WALKS)[1])
    return min(float(producing - allowed), -math.log(pool.draws))


def most_typical(table: ParseTable, grammar: OtGrammar, forms: Ints) -> OtGrammar:
    """Of the rankings that produce these forms as ``grammar`` does, the most like the others."""
    orders, logs = _walks(table, grammar, forms, TYPICALITY_WALKS)
    winners = table.winners(orders)
    votes = np.bincount(winners.ravel(), np.exp(logs - logs.max()).repeat(winners.shape[1]))
    best = votes[winners].sum(axis=1).argmax()
    return OtGrammar(orders[best].tolist(), winners[best].tobytes())


def _walks(table: ParseTable, grammar: OtGrammar, forms: Ints, n: int) -> tuple[Ints, Floats]:
    ercs, random = table.ercs(table.parses_under(grammar, forms)), Random(0)
    orders, logs = zip(*(_walk(ercs, random) for _ in range(n)), strict=True)
    return np.array(orders), np.array(logs)


def _walk(ercs: ErcTable, random: Random) -> tuple[list[int], float]:
    """A ranking that satisfies consistent ERCs, and the log of its importance weight.

    A constraint with no mark left keeps its place in the first shuffle, which is as good as any.
    """
    w, l, undecided, log_weight = ercs.w, ercs.l, ercs.demanding, 0.0
    order, unplaced = random.sample(range(ercs.size), ercs.size), range(ercs.size)
    while undecided:
        marked = [p for p in unplaced if l[order[p]] & undecided or w[order[p]] & undecided]
        allowed = [p for p in marked if not l[order[p]] & undecided]
        log_weight += math.log(len(allowed) / len(marked))
        top, chosen = marked[0], random.choice(allowed)
        order[top], order[chosen] = order[chosen], order[top]
        undecided ^= undecided & w[order[top]]
        unplaced = range(top + 1, ercs.size)
    return order, log_weight
