"""The likelihood with the deviations integrated out, by Laplace's approximation.

At each level of a column, a chosen weight is w + s·u, where u is standard normal and s is the
effect's standard deviation (Bates, Mächler, Bolker and Walker 2015). With L the loss of all cells,

    f(u) = L(w, s·u) + |u|² / 2          −log likelihood ≈ f(û) + ½ log det ∇²f(û)

where û minimises f, and Newton's method finds it. L is a sum of terms c log Σ exp(score) over
groups of rows: c is a cell's count for the candidates of its input, and minus a form's count for
its parses.

With hidden structure ∇²f can be singular, which would draw the fit to a false optimum. So in the
determinant a form has its expected count, as in Fisher's information, and not its observed one.

The gradient is exact. The determinant depends on the scores through third moments of the marks,
and on û, whose own motion one more solve accounts for (Skaug and Fournier 2006). The Hessian is
found from differences of the gradient.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from otsolve.maxent.mixed.design import Design
from otsolve.maxent.mixed.precision import Layout, Precision
from otsolve.maxent.mixed.rows import Rows
from otsolve.maxent.optimize.identifiability import FLAT, principal_axes
from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.maxent.softmax import Groups
from otsolve.model.arrays import Floats, Ints
from otsolve.runtime.limits import enforce

_MOST_STEPS = 100
_SETTLED = 1e-10
"""A Newton step in û that is too short to take."""
_DIFFERENCE = 1e-5
"""The change in harmony over which the gradient is differenced."""


@dataclass(frozen=True, eq=False)
class Cells:
    """The loss at some deviations. In the arrays, effects come first and rows or cells last.

    Attributes:
        shares: Each row's probability in its term.
        surplus: Its marks less their mean in the term.
        expected: The coefficient of each term, if each form had its expected count.
        slopes: The gradient of each cell's loss in the weights that vary.
    """

    loss: float
    shares: Floats
    surplus: Floats
    expected: Floats
    slopes: Floats


@dataclass(frozen=True, eq=False)
class Mode:
    """The likeliest standardised deviations û, and f's gradient and Hessian there.

    ``information`` is the Hessian under the expected counts, and ``curvature`` each cell's share.
    """

    deviations: Floats
    cells: Cells
    gradient: Floats
    hessian: Precision
    curvature: Floats
    information: Precision


class MarginalLikelihood(Likelihood):
    """The loss as a function of the mean weights, followed by the standard deviations.

    It is even in each standard deviation, so those need no bound.
    """

    convex = False

    def __init__(self, design: Design, rows: Rows, scales: Floats, gram: Floats) -> None:
        self.layout, self._rows, self._gram = Layout(design), rows, gram
        lengths, sizes, axes = principal_axes(gram)
        self._directions = axes.T[sizes > FLAT] / lengths, axes.T[sizes > FLAT] * lengths
        self.hessian_cost = 2 * len(scales)
        self.observations, self.scales = float(design.counts.sum()), scales
        totals = np.bincount(design.cells, design.counts)
        inputs = np.empty(len(totals), np.int64)
        inputs[design.cells] = rows.inputs[design.forms]
        more_cells, more_forms = _ambiguous(design, rows, inputs)
        groups = np.concatenate([design.forms, more_forms, inputs])
        self._terms = terms = Groups(rows.groups.sizes[groups])
        size = int(terms.sizes.sum()) * (8 + 3 * len(design.effects))
        size += 4 * len(totals) * len(design.effects) ** 2
        enforce("cells", size, "the candidates at every level", "use fewer random effects")
        self._counts: Floats = np.concatenate([-design.counts, np.zeros(len(more_cells)), totals])
        self._owners = np.concatenate([design.cells, more_cells, np.arange(len(totals))])
        self._ambiguous = len(design.cells) + np.arange(len(more_cells))
        self._wholes = np.arange(len(groups) - len(totals), len(groups))
        self._members = rows.members[rows.groups.rows(groups)]
        self._cell = self._owners.repeat(terms.sizes)
        self._marks = np.ascontiguousarray(rows.marks[self._members].T)
        self._last = np.zeros(self.layout.size)

    def at(self, weights: Floats) -> Loss:
        """The loss and its derivatives."""
        means, spreads = np.split(weights, [-len(self._marks)])
        scores, expected = self._rows.at(means)
        mode = self._mode(scores[self._members], spreads)
        cells, places, terms = mode.cells, self.layout.of_cells, self._terms
        covariances, mass = (
            mode.information.covariances(),
            terms.spread(self._counts) * cells.shares,
        )

        # How half the log determinant changes with each row's score, while û stands still.
        squares = np.zeros(len(mass))
        for e, f in np.ndindex(covariances.shape[:2]):
            covariance = spreads[e] * spreads[f] * covariances[e, f]
            squares += covariance[self._cell] * cells.surplus[e] * cells.surplus[f]
        traces = cells.expected * terms.sum(cells.shares * squares)
        centres = np.zeros(len(traces))  # the change in an expected count cancels its own trace
        centres[self._wholes] = np.bincount(self._owners, traces)
        skew = cells.shares * (terms.spread(cells.expected) * squares - terms.spread(centres)) / 2

        # The motion of û adds −adjoint · ∂∇f to the gradient.
        pull = self.layout.total(-spreads[:, None] * self._by_cell(skew * self._marks))
        adjoint = mode.hessian.solve(pull + mode.gradient)[places]
        moved = ((spreads[:, None] * adjoint)[:, self._cell] * cells.surplus).sum(axis=0)
        of_rows = mass + skew + mass * moved

        of_means = -expected(np.bincount(self._members, of_rows, len(scores)).astype(np.float64))
        of_spreads = np.einsum("efc,f,efc->e", mode.curvature, spreads, covariances)
        of_spreads -= (mode.deviations[places] * self._by_cell(of_rows * self._marks)).sum(axis=1)
        of_spreads -= (adjoint * cells.slopes).sum(axis=1)
        gradient = np.append(of_means, of_spreads)
        loss = cells.loss + mode.information.log_determinant / 2
        return Loss(loss, gradient, partial(self._hessian, weights, gradient))

    def deviations(self, weights: Floats) -> list[tuple[Floats, Floats]]:
        """For each effect, the likeliest deviation of each level and its standard error."""
        means, spreads = np.split(weights, [-len(self._marks)])
        mode = self._mode(self._rows.at(means)[0][self._members], spreads)
        errors = np.empty(self.layout.size)
        errors[self.layout.of_cells] = np.sqrt(mode.information.covariances().diagonal().T)
        return [
            (spread * mode.deviations[places], abs(spread) * errors[places])
            for spread, places in zip(spreads, self.layout.places, strict=True)
        ]

    def gram(self, information: Floats) -> Floats:
        """The Gram matrix that was given."""
        return self._gram

    def _hessian(self, weights: Floats, gradient: Floats, _: float) -> Floats:
        """Only the directions that the data can see are tried, so the rest stay exactly flat."""
        directions, duals = self._directions
        changes, mode = [], self._last
        for direction in directions:
            step, self._last = _DIFFERENCE / (np.abs(direction) @ self.scales), mode
            changes.append((self.at(weights + step * direction).gradient - gradient) / step)
        measured = directions @ np.array(changes).T
        return np.asarray(duals.T @ (measured + measured.T) @ duals / 2)

    def _mode(self, scores: Floats, spreads: Floats) -> Mode:
        """Newton's method, from the last mode that was found."""
        deviations, products = self._last, np.outer(spreads, spreads)[..., None]
        cells = self._cells(scores, spreads, deviations)
        for left in reversed(range(_MOST_STEPS)):
            gradient = deviations + self.layout.total(spreads[:, None] * cells.slopes)
            curvature = self._curvature(cells, self._counts)
            try:
                hessian = Precision(self.layout, products * curvature)
            except np.linalg.LinAlgError:
                hessian = self._information(cells, products)[1]
            step = hessian.solve(gradient)
            if np.abs(step).max() < _SETTLED or not left:
                break
            ceiling = cells.loss + 1e-11 * (self.observations + abs(cells.loss))
            while (cells := self._cells(scores, spreads, deviations - step)).loss > ceiling:
                step /= 2
            deviations = deviations - step
        self._last = deviations
        expected = (
            self._information(cells, products) if self._ambiguous.size else (curvature, hessian)
        )
        return Mode(deviations, cells, gradient, hessian, *expected)

    def _information(self, cells: Cells, products: Floats) -> tuple[Floats, Precision]:
        curvature = self._curvature(cells, cells.expected)
        return curvature, Precision(self.layout, products * curvature)

    def _cells(self, scores: Floats, spreads: Floats, deviations: Floats) -> Cells:
        terms, offsets = self._terms, spreads[:, None] * deviations[self.layout.of_cells]
        shares, log_totals = terms.softmax(scores - (offsets[:, self._cell] * self._marks).sum(0))
        means = np.array([terms.sum(shares * marks) for marks in self._marks])
        loss = float(self._counts @ log_totals + deviations @ deviations / 2)
        slopes = self._by_cell(terms.spread(-self._counts) * shares * self._marks)
        expected, parts = np.maximum(self._counts, 0), self._ambiguous
        wholes = self._wholes[self._owners[parts]]
        expected[parts] = -expected[wholes] * np.exp(log_totals[parts] - log_totals[wholes])
        surplus = self._marks - means.repeat(terms.sizes, axis=1)
        return Cells(loss, shares, surplus, expected, slopes)

    def _curvature(self, cells: Cells, counts: Floats) -> Floats:
        """The Hessian of each cell's loss in the weights that vary."""
        weighted = self._terms.spread(counts) * cells.shares * cells.surplus
        return np.array([self._by_cell(row * cells.surplus) for row in weighted])

    def _by_cell(self, of_rows: Floats) -> Floats:
        return np.array([np.bincount(self._cell, each) for each in of_rows], np.float64)


def _ambiguous(design: Design, rows: Rows, inputs: Ints) -> tuple[Ints, Ints]:
    """Each cell, paired with each form of its input that was ever heard and has several rows."""
    forms = np.unique(design.forms[rows.groups.sizes[design.forms] > 1])
    of_inputs = Groups(np.bincount(rows.inputs[forms], minlength=len(rows.groups)))
    return np.arange(len(inputs)).repeat(of_inputs.sizes[inputs]), forms[of_inputs.rows(inputs)]
