"""The precision matrix of all the deviations: solving with it, its determinant, and its inverse.

A cell has one level of each column, so the deviations of one column's levels never meet. Putting
first the column that has the most, such as the lexeme, leaves

    ⎡ A   B ⎤    A has a small block for each level, and B is sparse,
    ⎣ Bᵀ  D ⎦    so only the Schur complement D − BᵀA⁻¹B is dense.

The work is then linear in the number of lexemes.
"""

from collections import Counter

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import bsr_array, csr_array

from otsolve.maxent.mixed.design import Design
from otsolve.model.arrays import Floats, Ints
from otsolve.runtime.limits import enforce


class Layout:
    """Where each deviation stands in one vector.

    Attributes:
        places: For each effect, the place of each level.
        of_cells: Effects by cells: the place of each cell's deviation.
        first, rest: The effects of the column that has the most deviations, and the others.
        cut: How many deviations that column has.
    """

    def __init__(self, design: Design) -> None:
        effects, sizes = design.effects, Counter[str]()
        for effect in effects:
            sizes[effect.column] += len(effect.levels)
        self.places: list[Ints] = [np.empty(0, np.int64)] * len(effects)
        self.size = 0
        for column, size in sizes.most_common():
            own = [e for e, effect in enumerate(effects) if effect.column == column]
            for offset, e in enumerate(own):
                self.places[e] = np.arange(self.size + offset, self.size + size, len(own))
            self.size += size
        [(widest, self.cut)] = sizes.most_common(1)
        leads = np.array([effect.column == widest for effect in effects])
        self.first, self.rest = np.flatnonzero(leads), np.flatnonzero(~leads)
        self.of_cells: Ints = np.array(list(map(np.take, self.places, design.levels)))
        cells = 4 * self.size * (self.size - self.cut)
        enforce("cells", cells, "the table of crossed levels", "cross fewer columns or constraints")

    def total(self, of_cells: Floats) -> Floats:
        """For each deviation, the sum over its cells of an array of effects by cells."""
        return np.bincount(self.of_cells.ravel(), of_cells.ravel(), self.size).astype(np.float64)


class Precision:
    """The identity plus each cell's ``curvature``, an array of effects by effects by cells.

    Raises ``LinAlgError`` unless that is positive definite.
    """

    def __init__(self, layout: Layout, curvature: Floats) -> None:
        self._layout, first, rest, cut = layout, layout.first, layout.rest, layout.cut
        self._level = layout.of_cells[first[0]] // len(first)
        self._ours, self._others = layout.of_cells[first], layout.of_cells[rest] - cut
        width, others = len(first), layout.size - cut
        blocks = np.array(
            [[np.bincount(self._level, curvature[e, f]) for e in first] for f in first]
        )
        blocks = blocks.T + np.eye(width)
        roots = np.linalg.cholesky(blocks).diagonal(axis1=1, axis2=2)
        self._blocks = np.linalg.inv(blocks)
        levels = np.arange(len(blocks) + 1)
        self._inverse = csr_array(bsr_array((self._blocks, levels[:-1], levels)))
        across = _summed(curvature[first][:, rest], self._ours, self._others, cut, others)
        corner = _summed(curvature[rest][:, rest], self._others, self._others, others, others)
        self._reach = self._inverse @ across  # A⁻¹B
        self._schur = cho_factor(np.eye(others) + (corner - across.T @ self._reach).toarray())
        self.log_determinant = 2 * float(np.log([*roots.flat, *self._schur[0].diagonal()]).sum())

    def solve(self, target: Floats) -> Floats:
        """The vector that the matrix takes to ``target``."""
        ours, others = np.split(target, [self._layout.cut])
        others = cho_solve(self._schur, others - self._reach.T @ ours)
        return np.append(self._inverse @ ours - self._reach @ others, others)

    def covariances(self) -> Floats:
        """The entries of the inverse that each cell has: effects by effects by cells."""
        first, rest = self._layout.first, self._layout.rest
        corner = cho_solve(self._schur, np.eye(len(self._schur[0])))
        across = -(self._reach @ corner)
        by_level = (*self._blocks.shape[:2], len(corner))
        reach = self._reach.toarray().reshape(by_level)
        blocks = self._blocks - across.reshape(by_level) @ reach.swapaxes(1, 2)
        effects, cells = self._layout.of_cells.shape
        found = np.empty((effects, effects, cells))
        found[np.ix_(first, first)] = blocks[self._level].T
        found[np.ix_(first, rest)] = mixed = across[self._ours[:, None], self._others]
        found[np.ix_(rest, first)] = mixed.swapaxes(0, 1)
        found[np.ix_(rest, rest)] = corner[self._others[:, None], self._others]
        return found


def _summed(
    values: Floats, rows: Ints, columns: Ints, height: int, width: int
) -> "csr_array[np.float64]":
    """The matrix to which each value [e, f, cell] is added at rows[e, cell], columns[f, cell]."""
    rows, columns = np.broadcast_arrays(rows[:, None], columns)
    return csr_array((values.ravel(), (rows.ravel(), columns.ravel())), shape=(height, width))
