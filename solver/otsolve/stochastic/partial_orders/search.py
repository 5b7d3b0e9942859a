"""The strata or the partial order of greatest likelihood.

Hill climbing finds good strata, and branch and bound then proves them best or finds better. It
chooses strata from the top down. A form can get no more than the mass that it still survives in,
which bounds the likelihood. Of two beginnings that place the same constraints and leave the same
mass in the undecided tableaux, only the likelier is kept.

Partial orders are all tried for a few constraints, and for more there is only hill climbing.
Wherever there is no proof, the best order is perturbed and climbed from again while that helps.
"""

from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import cycle
from typing import NamedTuple

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limits
from otsolve.runtime.progress import report
from otsolve.stochastic.partial_orders.likelihood import UNPLACED, Graphs, Mass, OrderLikelihood
from otsolve.stochastic.partial_orders.orders import all_orders, neighbours, stratified

_PATIENCE, _FREED = 12, 3
_MOST_ENUMERATED = 5
"""Five constraints have 4,231 partial orders, and six have 130,023."""
_MOST_ORDERED = 40
"""A state of the count needs a bit for each constraint."""
_STATES_AN_ORDER = 32
_ROUNDING = 1e-11
"""As a share of the total frequency, the least difference in log likelihood that counts."""


class Found(NamedTuple):
    """An order, the share that it gives each observed form, and whether none can be likelier."""

    above: Bools
    shares: Floats
    proven: bool


def best_strata(
    likelihood: OrderLikelihood, random: np.random.Generator, near: Bools, thorough: bool
) -> Found:
    """Strata that keep the a priori rankings: one climb from ``near``, or else the likeliest."""
    graphs = likelihood.graphs

    def score(levels: Ints) -> Floats:
        parts = _batches(levels, graphs.batch)
        return np.concatenate([likelihood(graphs.under_strata(part)) for part in parts])

    def climb(levels: Ints) -> tuple[Ints, float]:
        return _climb(levels, _moves, score, stratified, likelihood)

    def perturbed(levels: Ints) -> Ints:
        """The strata with one of them split at random, and a few constraints moved anywhere."""
        levels = 2 * np.unique(levels, return_inverse=True)[1]
        levels += (levels == random.choice(levels)) * random.integers(2, size=len(levels))
        levels[random.permutation(len(levels))[:_FREED]] = random.choice(levels)
        for lower in graphs.a_priori.sum(axis=0).argsort():
            levels[lower] = max(
                levels[lower], levels[graphs.a_priori[:, lower]].max(initial=-1) + 1
            )
        return levels

    (levels, value), proven = climb(near.sum(axis=0)), False
    if thorough:
        better, proven = _branch_and_bound(likelihood, value)
        if better is not None:
            levels, value = climb(better)
        if not proven:
            likelihood.renew()
            levels, _ = _restarted(levels, value, lambda best: climb(perturbed(best)), likelihood)
    shares = likelihood.shares(graphs.under_strata(levels[None]))
    return Found(stratified(levels), shares[:, 0], proven)


def likeliest_cut(likelihood: OrderLikelihood, values: Floats) -> Bools:
    """The likeliest strata that come of cutting ranking values at their widest gaps."""
    graphs, order = likelihood.graphs, np.argsort(-values)
    widest_first = np.diff(values[order]).argsort().argsort()
    cuts = widest_first < np.arange(len(values))[:, None]
    options = np.pad(cuts, ((0, 0), (1, 0))).cumsum(axis=1)[:, order.argsort()]
    options = options[(stratified(options) >= graphs.a_priori).all(axis=(1, 2))]
    return stratified(options[likelihood(graphs.under_strata(options)).argmax()])


def best_order(
    likelihood: OrderLikelihood, random: np.random.Generator, near: Bools, thorough: bool
) -> Found:
    """The same for a partial order of any shape, as far as the likeliest can be found."""
    graphs, size = likelihood.graphs, len(near)
    if size > _MOST_ORDERED:
        raise LimitError(
            f"the search for a partial order is past its limit of {_MOST_ORDERED} constraints "
            "(search for strata)"
        )

    def score(orders: Bools) -> Floats:
        parts = _batches(orders, 1 + graphs.batch // _STATES_AN_ORDER)
        return np.concatenate([likelihood(graphs.under_orders(part)) for part in parts])

    def climb(above: Bools) -> tuple[Bools, float]:
        return _climb(above, neighbours, score, np.asarray, likelihood)

    def freed(above: Bools) -> Bools:
        ranked = (graphs.a_priori | graphs.a_priori.T).any(axis=0)
        kept = (random.permutation(size) >= _FREED) | ranked
        return above & np.outer(kept, kept)

    if proven := thorough and size <= _MOST_ENUMERATED:
        orders = all_orders(graphs.a_priori)
        above, _ = _simplest(orders, score(orders), orders, likelihood)
    else:
        above, value = climb(near)
        if thorough:
            above, value = _restarted(above, value, lambda best: climb(freed(best)), likelihood)
            proven = value >= likelihood.saturated - _tolerance(likelihood)
    return Found(above, likelihood.shares(graphs.under_orders(above[None]))[:, 0], proven)


def _restarted(
    best: np.ndarray,
    value: float,
    restart: Callable[[np.ndarray], tuple[np.ndarray, float]],
    likelihood: OrderLikelihood,
) -> tuple[np.ndarray, float]:
    """Iterated local search, until many climbs in a row gain nothing or the work is spent."""
    failures, tolerance = 0, _tolerance(likelihood)
    while (
        failures < _PATIENCE and not likelihood.spent and value < likelihood.saturated - tolerance
    ):
        other, reached = restart(best)
        failures += 1
        if reached > value + tolerance:
            best, value, failures = other, reached, 0
    return best, value


def _climb(
    start: np.ndarray,
    moves: Callable[[np.ndarray, int], np.ndarray],
    score: Callable[[np.ndarray], Floats],
    order: Callable[[np.ndarray], Bools],
    likelihood: OrderLikelihood,
) -> tuple[np.ndarray, float]:
    """The best move of each constraint in turn, until none is likelier or, as likely, simpler."""
    size, seen, idle = len(start), {order(start).tobytes()}, 0
    for column in cycle(range(size)):
        options = np.concatenate([start[None], moves(start, column)])
        options = options[(order(options) >= likelihood.graphs.a_priori).all(axis=(1, 2))]
        start, value = _simplest(options, score(options), order(options), likelihood)
        idle = idle + 1 if order(start).tobytes() in seen else 0
        seen.add(order(start).tobytes())
        report("steps of the search", len(seen))
        if idle == size or likelihood.spent:
            break
    return start, value


def _simplest(
    options: np.ndarray, values: Floats, orders: Bools, likelihood: OrderLikelihood
) -> tuple[np.ndarray, float]:
    """Of the likeliest options, the first with the fewest dominations."""
    likeliest = np.flatnonzero(values >= values.max() - _tolerance(likelihood))
    best = likeliest[orders[likeliest].sum(axis=(1, 2)).argmin()]
    return options[best], float(values[best])


def _moves(levels: Ints, column: int) -> Ints:
    """A constraint moved into or between strata or swapped, or its stratum joined to the next."""
    spaced = 2 * np.unique(levels, return_inverse=True)[1] + 1
    own, is_own = spaced[column], np.arange(len(levels)) == column
    moved = np.where(is_own, np.arange(spaced.max() + 2)[:, None], spaced)
    swapped = np.where(is_own, spaced[:, None], spaced)
    np.fill_diagonal(swapped, own)
    return np.concatenate([moved, swapped[spaced > own], [spaced + 2 * (spaced == own)]])


def _branch_and_bound(likelihood: OrderLikelihood, value: float) -> tuple[Ints | None, bool]:
    """The best strata that are likelier than ``value``, if any, and whether all were ruled out."""
    graphs, tolerance = likelihood.graphs, _tolerance(likelihood)
    size, best, tried = len(graphs.columns), None, 0
    # By the number of constraints placed, the bound and the levels of each different beginning.
    waiting: list[dict[bytes, tuple[float, Ints]]] = [{} for _ in range(size + 1)]
    waiting[0][b""] = likelihood.saturated, np.full(size, UNPLACED)
    for placed, beginnings in enumerate(waiting):
        hopeful = [levels for bound, levels in beginnings.values() if bound > value + tolerance]
        beginnings.clear()
        report("strata tried", tried)
        if (tried := tried + len(hopeful) * (2 ** (size - placed) - 1)) > limits().states:
            return best, False
        for options in _continued(hopeful, placed, graphs):
            if likelihood.spent:
                return best, False
            mass = graphs.under_strata(options)
            bounds = likelihood(mass)
            for option in np.flatnonzero(bounds > value + tolerance).tolist():
                levels, bound = options[option].copy(), float(bounds[option])
                unplaced = levels == UNPLACED
                if left := _undecided(graphs, mass, option):
                    key = blake2b(unplaced.tobytes() + left).digest()
                    rivals = waiting[size - unplaced.sum()]
                    if key not in rivals or bound > rivals[key][0]:
                        rivals[key] = bound, levels
                elif bound > value:
                    best = np.where(unplaced, size + graphs.a_priori.sum(axis=0), levels)
                    value = bound
    return best, True


def _undecided(graphs: Graphs, mass: Mass, row: int) -> bytes:
    """A grammar's mass in the tableaux that it leaves undecided, which is nothing if none."""
    entries = slice(*mass.indptr[row : row + 2])
    nodes = mass.indices[entries]
    tableaux = graphs.tableau_of[nodes]
    left = np.bincount(tableaux, graphs.branching[nodes])[tableaux] > 0
    return bytes(nodes[left].tobytes() + mass.data[entries][left].round(12).tobytes())


def _continued(beginnings: list[Ints], level: int, graphs: Graphs) -> Iterator[Ints]:
    """In batches, some beginnings of one length with each stratum that can come next."""
    if not beginnings:
        return
    levels = np.array(beginnings)
    unplaced = np.nonzero(levels == UNPLACED)[1].reshape(len(levels), -1)
    higher, lower = np.nonzero(graphs.a_priori)
    subsets = 2 ** unplaced.shape[1] - 1
    for start in range(0, len(levels) * subsets, graphs.batch):
        numbers = np.arange(start, min(start + graphs.batch, len(levels) * subsets))
        row, subset = np.divmod(numbers, subsets)
        chosen = (subset[:, None] + 1) >> np.arange(unplaced.shape[1]) & 1
        options = levels[row]
        np.put_along_axis(options, unplaced[row], np.where(chosen, level, UNPLACED), axis=1)
        kept = (options[:, higher] < options[:, lower]) | (options[:, lower] == UNPLACED)
        if len(options := options[kept.all(axis=1)]):
            yield options


def _batches(options: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(options, range(size, len(options), size))


def _tolerance(likelihood: OrderLikelihood) -> float:
    return _ROUNDING * float(likelihood.frequencies.sum())
