"""Where the optimiser starts, and which distinct optima it reaches.

A convex objective needs one start. Hidden structure makes local optima, so the search then starts
from all weights at 1 (Jesney, Pater and Staubs 2009), from seeded random weights, and from the
solver's grammar, where there is one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from otsolve.maxent.likelihood import Likelihood
from otsolve.maxent.optimize.newton import Descent, minimise
from otsolve.maxent.penalty import Penalty
from otsolve.model.arrays import Floats
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report

RESTARTS = 3
TOLERANCE = 1e-7
ITERATIONS = 1000


@dataclass(frozen=True)
class Found:
    """An optimum, and the starts that led to it."""

    descent: Descent
    starts: list[str]


@dataclass(frozen=True)
class Search:
    """How hard to look for the best weights."""

    restarts: int = RESTARTS
    seed: int = 0
    solver_start: bool = True
    tolerance: float = TOLERANCE
    iterations: int = ITERATIONS

    def __post_init__(self) -> None:
        require(self.restarts >= 0, "restarts", "zero or more")
        enforce("results", self.restarts, "the number of restarts")
        require(self.seed >= 0, "seed", "zero or more")
        require(0 < self.tolerance < np.inf, "tolerance", "a positive number")
        require(self.iterations > 0, "max_iterations", "one or more")

    def optima(
        self,
        tableaux: Tableaux,
        likelihood: Likelihood,
        penalty: Penalty,
        near: Floats | None = None,
    ) -> list[Found]:
        """The distinct optima, best first. ``near`` is a grammar fitted to similar data."""
        if likelihood.convex:
            starts = {"only": _rough_fit(likelihood, penalty) if near is None else near}
        else:
            starts = ({} if near is None else {"near": near}) | dict(
                self._starts(tableaux, likelihood)
            )
        found: list[Found] = []
        for done, (name, start) in enumerate(starts.items(), 1):
            descent = minimise(likelihood, penalty, start, self.tolerance, self.iterations)
            _record(found, descent, name)
            report("starts", done, len(starts))
        return found

    def refit(
        self, tableaux: Tableaux, frequencies: Floats, penalty: Penalty, near: Floats | None = None
    ) -> Descent:
        """The best optimum for a frequency of each form, with none of a fit's reports."""
        return self.optima(tableaux, Likelihood(tableaux, frequencies), penalty, near)[0].descent

    def _starts(self, tableaux: Tableaux, likelihood: Likelihood) -> Iterator[tuple[str, Floats]]:
        from otsolve.maxent.solver_start import solver_start

        width = len(tableaux.constraints)
        if self.solver_start:
            solved = solver_start(tableaux, likelihood.frequencies)
            if solved is not None:
                yield "solver", solved
        # Exactly equal weights can balance on the saddle between two mirror-image analyses.
        yield "ones", 1 + np.sin(np.arange(width)) / 1000
        random = np.random.default_rng(self.seed)
        for number in range(1, self.restarts + 1):
            yield f"random {number}", random.exponential(2, width)


def _rough_fit(likelihood: Likelihood, penalty: Penalty) -> Floats:
    """For many tableaux, a fit to a few of them, taken no further than their sampling error."""
    width = len(penalty.mu)
    stride = len(likelihood.tableaux) // max(4 * width, 150)
    if stride < 4:
        return np.zeros(width)
    # A firmer prior restrains the constraints that so few tableaux hardly test.
    firmer = replace(penalty, precision=penalty.precision + stride / 10)
    error = likelihood.observations**0.5
    return minimise(likelihood.thinned(stride), firmer, np.zeros(width), error, 30).point.weights


def _record(found: list[Found], descent: Descent, start: str) -> None:
    """Add an optimum to a list that has the best first, unless it is there already.

    Two are the same if they are equally good and parse the forms alike. The earlier of two that
    are equally good stays ahead, so that rounding cannot decide between them.
    """
    new = descent.point
    slack = 1e-6 + 1e-10 * abs(new.objective)
    for index, known in enumerate(found):
        old = known.descent.point
        if new.objective < old.objective - slack:
            found.insert(index, Found(descent, [start]))
            return
        alike = np.allclose(new.evaluation.posteriors, old.evaluation.posteriors, atol=0.05)
        if alike and new.objective <= old.objective + slack:
            better = descent.converged and not known.descent.converged
            found[index] = Found(descent if better else known.descent, [*known.starts, start])
            return
    found.append(Found(descent, [start]))
