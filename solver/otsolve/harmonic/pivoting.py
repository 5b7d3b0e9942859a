"""Many weighting problems at once, each resumed from the optimum of one with fewer rows.

A typology is thousands of small linear programs that differ by a tableau, and a solver would spend
its time in starting each afresh. The dual simplex method resumes them in a few pivots. A *basis* is
as many conditions as there are weights, which the weights meet exactly. Each pivot brings in the
condition that is furthest from being met, and drops one so that the weights rise least in sum.

The answers are checked as ``linear`` checks its own, and whatever fails is left to it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from otsolve.harmonic.linear import TOLERANCE, refutes
from otsolve.model.arrays import Bools, Floats, Ints

_LEAST_PIVOT = 1e-9
_PIVOTS_A_WEIGHT = 10

Tightest = Callable[[Ints, Floats], Floats]
"""For some of the programs and their weights, the row of differences that comes to least."""


class Bases(NamedTuple):
    """The state of each of some programs.

    Attributes:
        weights: Programs by constraints.
        rows: Programs by conditions by constraints. A weight's own lower bound is a row of zeros.
        inverses: The inverse of each basis, with a row for each condition.
    """

    weights: Floats
    rows: Floats
    inverses: Floats

    @staticmethod
    def at(least: Floats, programs: int) -> "Bases":
        """Where every program can start: with each weight at its lower bound."""
        inverses = np.tile(np.eye(len(least)), (programs, 1, 1))
        return Bases(np.tile(least, (programs, 1)), np.zeros_like(inverses), inverses)

    def take(self, programs: Ints | Bools) -> "Bases":
        """A copy of some of the programs."""
        return Bases._make(part[programs] for part in self)


def resume(bases: Bases, tightest: Tightest, least: Floats) -> tuple[Bools, Bools]:
    """Pivot in place. Say which programs are solved, and which are proved to have no solution."""
    solved, refuted = np.zeros((2, len(bases.weights)), np.bool_)
    active: Ints = np.arange(len(solved))
    for _ in range(_PIVOTS_A_WEIGHT * len(least)):
        if not active.size:
            break
        row, shortfall, is_bound = _furthest(bases.weights[active], tightest, active, least)
        met = (shortfall <= TOLERANCE) & ~is_bound
        solved[active[met]] = True
        active, row, shortfall, is_bound = active[~met], row[~met], shortfall[~met], is_bound[~met]
        inverse = bases.inverses[active]
        mix = np.einsum("pck,pk->pc", inverse, row)  # the new row, in terms of the basis
        row[is_bound] = 0

        # With no positive entry in the mix, meeting the new row can only undo those of the basis.
        stuck = mix.max(axis=1, initial=0) <= _LEAST_PIVOT
        rows = np.concatenate([bases.rows[active[stuck]], row[stuck, None]], axis=1)
        multipliers = np.where(mix[stuck] < -_LEAST_PIVOT, -mix[stuck], 0)
        refuted[active[stuck]] = refutes(np.insert(multipliers, len(least), 1, axis=1), rows)
        active, row, shortfall, inverse, mix = (
            a[~stuck] for a in (active, row, shortfall, inverse, mix)
        )

        ratios = np.full_like(mix, np.inf)
        np.divide(inverse.sum(axis=2), mix, out=ratios, where=mix > _LEAST_PIVOT)
        each, leaving = np.arange(len(active)), ratios.argmin(axis=1)
        direction = inverse[each, leaving] / mix[each, leaving, None]
        inverse -= mix[:, :, None] * direction[:, None]
        inverse[each, leaving] = direction
        bases.inverses[active], bases.rows[active, leaving] = inverse, row
        bases.weights[active] += shortfall[:, None] * direction
    return solved, refuted


def _furthest(
    weights: Floats, tightest: Tightest, programs: Ints, least: Floats
) -> tuple[Floats, Floats, Bools]:
    """The row that is furthest from being met, by how much, and whether it is a lower bound."""
    row = tightest(programs, weights)
    shortfall = np.where(row.any(axis=1), 1 - (row * weights).sum(axis=1), 0)
    under = least - weights
    is_bound = under.max(axis=1) > np.maximum(shortfall, TOLERANCE / 1000)
    row[is_bound] = np.eye(len(least))[under[is_bound].argmax(axis=1)]
    return row, np.where(is_bound, under.max(axis=1), shortfall), is_bound
