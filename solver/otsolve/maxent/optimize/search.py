"""Restarts: minimising from several starts, and keeping the distinct optima.

A convex objective needs one start. Hidden structure makes local optima, so the search then also
starts from all weights at 1 (Jesney, Pater and Staubs 2009) and from seeded random weights.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from otsolve.maxent.optimize.newton import Minimum, minimise
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood
from otsolve.model.arrays import Floats
from otsolve.runtime.progress import report


@dataclass(frozen=True)
class Basin:
    """A local minimum, and the names of the starts that led to it."""

    minimum: Minimum
    starts: tuple[str, ...]


def search(
    likelihood: Likelihood, penalty: Penalty, options: SearchOptions, starts: Mapping[str, Floats]
) -> list[Basin]:
    """The distinct optima, best first. The caller's named ``starts``, if any, are tried first."""
    width = len(penalty.mu)
    if not likelihood.convex:
        starts = {**starts, **dict(_general_starts(width, options))}
    elif not starts:
        starts = {"zeros": np.zeros(width)}
    basins: list[Basin] = []
    for done, (name, start) in enumerate(starts.items(), 1):
        minimum = minimise(likelihood, penalty, start, options.tolerance, options.max_iterations)
        _record(basins, minimum, name)
        report("starts", done, len(starts))
    return basins


def _general_starts(width: int, options: SearchOptions) -> Iterator[tuple[str, Floats]]:
    # Exactly equal weights can balance on the saddle between two mirror-image analyses.
    yield "ones", 1 + np.sin(np.arange(width)) / 1000
    random = np.random.default_rng(options.seed)
    for number in range(1, options.restarts + 1):
        yield f"random {number}", random.exponential(2, width)


def _record(basins: list[Basin], minimum: Minimum, start: str) -> None:
    """Add an optimum to a list that has the best first, unless it is there already.

    Two are the same if they are equally good and parse the forms alike. The earlier of two that
    are equally good stays ahead, so that rounding cannot decide between them.
    """
    new = minimum.point
    slack = 1e-6 + 1e-10 * abs(new.objective)
    for index, known in enumerate(basins):
        old = known.minimum.point
        if new.objective < old.objective - slack:
            basins.insert(index, Basin(minimum, (start,)))
            return
        alike = np.allclose(new.loss.posteriors, old.loss.posteriors, atol=0.05)
        if alike and new.objective <= old.objective + slack:
            better = minimum.converged and not known.minimum.converged
            basins[index] = Basin(minimum if better else known.minimum, (*known.starts, start))
            return
    basins.append(Basin(minimum, (start,)))
