"""Partial orders as matrices, in which ``above[i, j]`` says that constraint i dominates j."""

from collections.abc import Iterable

import numpy as np

from otsolve.model.arrays import Bools, Ints
from otsolve.model.constraints import Constraints, Domination
from otsolve.runtime.limits import enforce


def order_of(constraints: Constraints, dominations: Iterable[Domination]) -> Bools:
    """All that some dominations entail."""
    enforce("cells", len(constraints) ** 2, "the table of dominations")
    above = np.zeros((len(constraints),) * 2, np.bool_)
    for given in dominations:
        above = with_domination(above, *constraints.columns([given.higher, given.lower], "order"))
    return above


def with_domination(above: Bools, higher: int, lower: int) -> Bools:
    """An order with one more domination, and all that follows from it."""
    column = np.arange(len(above))
    tops, bottoms = above[:, higher] | (column == higher), above[lower] | (column == lower)
    return np.asarray(above | np.outer(tops, bottoms))


def covers(above: Bools) -> Bools:
    """The dominations that no others entail: the arrows of the Hasse diagram."""
    return above & ~(above @ above)


def dominations_of(constraints: Constraints, above: Bools) -> tuple[Domination, ...]:
    """Those arrows, by name."""
    arrows = np.argwhere(covers(above)).tolist()
    return tuple(Domination(*constraints.ranking(arrow)) for arrow in arrows)


def stratified(levels: Ints) -> Bools:
    """The order of some strata, given the number of each constraint's. The highest has the least.

    >>> strata_of(stratified(np.array([5, 0, 5])))
    [[1], [0, 2]]
    """
    return levels[..., :, None] < levels[..., None, :]


def strata_of(above: Bools) -> list[list[int]]:
    """The columns in each stratum of an order, or nothing if it is not stratified."""
    levels = above.sum(axis=0)
    if not np.array_equal(above, stratified(levels)):
        return []
    return [np.flatnonzero(levels == level).tolist() for level in np.unique(levels)]


def neighbours(above: Bools, higher: int) -> Bools:
    """The orders with a constraint set free, or with one arrow from it more, fewer or reversed."""
    others = np.arange(len(above)) != higher
    found = [above & np.outer(others, others)]
    unranked = np.flatnonzero(others & ~above[higher] & ~above[:, higher]).tolist()
    found += [with_domination(above, higher, lower) for lower in unranked]
    for lower in np.flatnonzero(covers(above)[higher]).tolist():
        fewer = above.copy()
        fewer[higher, lower] = False
        found += [fewer, with_domination(fewer, lower, higher)]
    return np.array(found)


def all_orders(least: Bools) -> Bools:
    """Every partial order that includes one.

    >>> len(all_orders(np.zeros((4, 4), bool)))
    219
    """
    found, seen = [least], {least.tobytes()}
    for above in found:
        for higher, lower in np.argwhere(~(above | above.T)).tolist():
            if (
                higher != lower
                and (more := with_domination(above, higher, lower)).tobytes() not in seen
            ):
                seen.add(more.tobytes())
                found.append(more)
    return np.array(found)
