"""MaxEnt sums over many lattices at once, by the forward–backward algorithm.

For a lattice whose paths have the violations V, and for weights w:

    log Z = log Σ exp(−w·V)        ∇ log Z = −E[V]        ∇² log Z = Cov[V]

The probability of an overt form is the Z of its parses over the Z of all the candidates. The arcs
of all the lattices are pooled by depth, so a pass takes a few array operations for each layer.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from otsolve.model.arrays import Floats, Ints, sorted_rows
from otsolve.phonology.lattice.graph import Labels, Lattice
from otsolve.runtime.limits import enforce

_CELLS_AN_ARC = 4


class _Depth(NamedTuple):
    """The arcs at one depth. The lattices ``ending`` here have the last nodes ``ends``."""

    sources: Ints
    targets: Ints
    profiles: Ints
    size: int
    ending: Ints
    ends: Ints


class Pool:
    """Lattices, none of them empty, laid side by side.

    One that has several last nodes counts as that many lattices, each with the paths to one node.

    Attributes:
        profiles: The different rows of violations that their arcs have.
    """

    def __init__(self, lattices: Sequence[Lattice], cure: str = "") -> None:
        steps = [step for lattice in lattices for step in lattice.steps]
        arcs = sum(len(step.sources) for step in steps)
        enforce("cells", _CELLS_AN_ARC * arcs, f"a sum over {arcs:,} arcs", cure)
        self.size = sum(lattice.steps[-1].size for lattice in lattices)
        self.profiles, numbers = _distinct_profiles(list(dict.fromkeys(s.table for s in steps)))
        self.layers = list(_layers(lattices, numbers))

    def at(self, weights: Floats) -> "Sums":
        """The sums under these weights."""
        return Sums(self, weights)


class Sums:
    """A forward pass, and what follows from it.

    Attributes:
        log_totals: log Z of each lattice.
    """

    def __init__(self, pool: Pool, weights: Floats) -> None:
        self._pool = pool
        self._shares: list[Floats] = []  # each arc's share of the sum at its target
        self.log_totals = np.empty(pool.size)
        harmonies, forward = -(pool.profiles @ weights), np.zeros(pool.size)
        for layer in pool.layers:
            shares = forward[layer.sources] + harmonies[layer.profiles]
            peaks = np.full(layer.size, -np.inf)
            np.maximum.at(peaks, layer.targets, shares)
            shares -= peaks[layer.targets]
            np.exp(shares, out=shares)
            totals = np.maximum(np.bincount(layer.targets, shares, layer.size), 1)
            shares /= totals[layer.targets]
            forward = peaks + np.log(totals)
            self._shares.append(shares)
            self.log_totals[layer.ending] = forward[layer.ends]

    def total_expected(self, coefficients: Floats) -> Floats:
        """Σ coefficient × E[V] over the lattices, for little more than the cost of the sums."""
        uses = np.zeros(len(self._pool.profiles))
        for layer, flow in self._flows(coefficients):
            uses += np.bincount(layer.profiles, flow, len(uses))
        return uses @ self._pool.profiles

    @cached_property
    def expected(self) -> Floats:
        """E[V] of each lattice: lattices by constraints."""
        expected = np.empty((self._pool.size, self._pool.profiles.shape[1]))
        for layer, _, after in self._expected_so_far():
            expected[layer.ending] = after[layer.ends]
        return expected

    def total_covariance(self, coefficients: Floats) -> Floats:
        """Σ coefficient × Cov[V] over the lattices.

        E[VVᵀ] sums, over the arcs, the product of each one's violations with themselves and, both
        ways round, with those expected before it.
        """
        profiles = self._pool.profiles
        flows = [flow for _, flow in self._flows(coefficients)]
        uses, earlier = np.zeros(len(profiles)), np.zeros_like(profiles)
        moments = np.zeros((profiles.shape[1],) * 2)
        for layer, before, after in self._expected_so_far():
            flow = flows.pop()
            uses += np.bincount(layer.profiles, flow, len(uses))
            earlier += _sparse(flow, layer.profiles, layer.sources, len(uses), len(before)) @ before
            moments -= (after[layer.ends].T * coefficients[layer.ending]) @ after[layer.ends]
        across = profiles.T @ earlier
        covariance: Floats = moments + (profiles.T * uses) @ profiles + across + across.T
        return covariance

    def _flows(self, coefficients: Floats) -> Iterator[tuple[_Depth, Floats]]:
        """From the last layer back, each arc's probability times its lattice's coefficient."""
        sources, flow = np.empty(0, np.int64), np.empty(0)
        for layer, shares in zip(self._pool.layers[::-1], self._shares[::-1], strict=True):
            through = np.bincount(sources, flow, layer.size).astype(np.float64, copy=False)
            through[layer.ends] = coefficients[layer.ending]
            sources, flow = layer.sources, through[layer.targets] * shares
            yield layer, flow

    def _expected_so_far(self) -> Iterator[tuple[_Depth, Floats, Floats]]:
        """The violations expected of a path on reaching each node, before and after each layer."""
        profiles = self._pool.profiles
        before = np.zeros((self._pool.size, profiles.shape[1]))
        for layer, shares in zip(self._pool.layers, self._shares, strict=True):
            after = _sparse(shares, layer.targets, layer.sources, layer.size, len(before)) @ before
            own = _sparse(shares, layer.targets, layer.profiles, layer.size, len(profiles))
            after += own @ profiles
            yield layer, before, after
            before = after


def _sparse(values: Floats, rows: Ints, columns: Ints, height: int, width: int) -> Any:
    from scipy.sparse import coo_array

    return coo_array((values, (rows, columns)), shape=(height, width))


def _distinct_profiles(tables: list[Labels]) -> tuple[Floats, dict[Labels, Ints]]:
    """The different rows of violations, and which of them each label of each table has."""
    rows = np.concatenate([table.violations for table in tables])
    first, same = sorted_rows(rows)
    ends = np.cumsum([len(table.violations) for table in tables[:-1]], dtype=np.int64)
    return rows[first], dict(zip(tables, np.split(same, ends), strict=True))


def _layers(lattices: Sequence[Lattice], numbers: dict[Labels, Ints]) -> Iterator[_Depth]:
    lengths = np.array([len(lattice.steps) for lattice in lattices])
    firsts = np.arange(len(lattices))  # each lattice's first node in the layer before
    lasts = np.array([lattice.steps[-1].size for lattice in lattices])
    owners = firsts.repeat(lasts)  # the lattice of each last node
    offsets = np.arange(len(owners)) - (lasts.cumsum() - lasts)[owners]
    for depth in range(lengths.max()):
        [members] = (lengths > depth).nonzero()
        steps = [lattices[member].steps[depth] for member in members.tolist()]
        arcs = [len(step.sources) for step in steps]
        sizes = np.array([step.size for step in steps])
        sources = np.concatenate([step.sources for step in steps]) + firsts[members].repeat(arcs)
        firsts[members] = sizes.cumsum() - sizes
        targets = np.concatenate([step.targets for step in steps]) + firsts[members].repeat(arcs)
        profiles = np.concatenate([numbers[step.table][step.labels] for step in steps])
        [ending] = (lengths[owners] == depth + 1).nonzero()
        ends = firsts[owners[ending]] + offsets[ending]
        yield _Depth(sources, targets, profiles, int(sizes.sum()), ending, ends)
