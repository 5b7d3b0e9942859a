"""Probability within groups of rows: the candidates of a tableau, or the parses of a form.

Each group's best score is subtracted before anything is exponentiated, so no weight overflows.
"""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Violations

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_UNDERFLOW = -200.0
"""Log odds below this are raised to it, since arithmetic on subnormal numbers is very slow."""
_BLOCK = 40_000
"""Cells worked on at a time: few enough to stay in the processor's cache."""


class Groups:
    """Consecutive runs of rows, none of them empty.

    >>> probabilities, _ = Groups(np.array([2, 1])).softmax(np.array([-1e6, -1e6, 5]))
    >>> probabilities.tolist()
    [0.5, 0.5, 1.0]
    """

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.starts: Ints = sizes.cumsum() - sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def sum(self, of_rows: Floats) -> Floats:
        """The total of each group."""
        return np.add.reduceat(of_rows, self.starts)

    def spread(self, of_groups: Floats) -> Floats:
        """Each group's value, repeated for each of its rows."""
        return of_groups.repeat(self.sizes, axis=0)

    def rows(self, groups: Ints) -> Ints:
        """The rows of some groups, in the order given."""
        sizes = self.sizes[groups]
        shift = self.starts[groups] - (sizes.cumsum() - sizes)
        return np.asarray(shift.repeat(sizes) + np.arange(sizes.sum()))

    def softmax(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each row's probability in its group, and log Σ exp(score) for each group."""
        best = np.maximum.reduceat(scores, self.starts)
        odds = scores - self.spread(best)
        np.exp(np.maximum(odds, _UNDERFLOW, out=odds), out=odds)
        totals = self.sum(odds)
        odds *= self.spread(1 / totals)
        return odds, best + np.log(totals)


def covariance(
    violations: Violations, groups: Groups, probabilities: Floats, counts: Floats, floor: float
) -> Violations:
    """Σ over the groups of count × the covariance of the violations, sparse if they are.

    Rows whose probability is under ``floor`` may be left out. In a sharp grammar that is most.
    """
    kept = probabilities > floor
    if 2 * np.count_nonzero(kept) < len(kept):
        rows = np.flatnonzero(kept)
        groups = Groups(np.add.reduceat(kept, groups.starts, dtype=np.int64))
        violations, probabilities = violations[rows], probabilities[rows]
        probabilities /= groups.spread(groups.sum(probabilities))
    if isinstance(violations, np.ndarray):
        return _dense_covariance(violations, groups, probabilities, counts)
    return _sparse_covariance(violations, groups, probabilities, counts)


def _dense_covariance(
    violations: Floats, groups: Groups, probabilities: Floats, counts: Floats
) -> Floats:
    height, width = violations.shape
    roots = np.sqrt(probabilities * groups.spread(counts))
    ends = np.append(groups.starts, height)
    cuts = groups.starts.searchsorted(np.arange(0, height, max(_BLOCK // width, 4 * width)))
    total = np.zeros((width, width))
    for first, last in pairwise(dict.fromkeys([*cuts.tolist(), len(groups)])):
        rows, some = slice(ends[first], ends[last]), Groups(groups.sizes[first:last])
        deviations = some.spread(_means(violations[rows], some, probabilities[rows]))
        deviations -= violations[rows]
        deviations *= roots[rows, None]
        total += deviations.T @ deviations
    return total


def _means(violations: Floats, groups: Groups, probabilities: Floats) -> Floats:
    size = groups.sizes[0]
    if (groups.sizes != size).any():
        return groups.sum(violations * probabilities[:, None])
    stacked = violations.reshape(len(groups), size, -1)
    return (probabilities.reshape(-1, 1, size) @ stacked)[:, 0]


def _sparse_covariance(
    violations: "csr_array[np.float64]", groups: Groups, probabilities: Floats, counts: Floats
) -> "csr_array[np.float64]":
    """E[vv] − E[v]E[v], because deviations from the mean are not sparse."""
    from scipy.sparse import csr_array

    height = len(probabilities)
    averaging = probabilities * groups.spread(np.sqrt(counts))
    means = csr_array((averaging, np.arange(height), np.append(groups.starts, height))) @ violations
    roots = np.sqrt(probabilities * groups.spread(counts)).repeat(np.diff(violations.indptr))
    scaled = csr_array(
        (violations.data * roots, violations.indices, violations.indptr), shape=violations.shape
    )
    return csr_array(scaled.T @ scaled - means.T @ means)
