"""One MaxEnt grammar of a mixture, fitted to its share of the sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from otsolve.maxent.declared import LatticeLikelihood
from otsolve.maxent.grammar import MaxentGrammar
from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.maxent.optimize.newton import minimise
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty, by_name
from otsolve.maxent.optimize.search import search
from otsolve.maxent.starts import starts
from otsolve.mixture.fitting.constants import WEIGHT_SPREAD, WEIGHT_TOLERANCE
from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.model.arrays import Floats, Ints
from otsolve.model.prior import Prior
from otsolve.model.results.variation.selection import Prediction
from otsolve.model.tableaux import Tableaux
from otsolve.selection.declared import DeclaredSample

_STEP = 1e-5
"""For finite differences, in units of the prior's standard deviation."""


@dataclass(frozen=True, eq=False)
class FittedGrammar:
    """Weights, and the ``frequencies`` of the table's forms that they were fitted to.

    Attributes:
        log_chances: The log probability of each form.
        standardized: The weights, in units of their prior's standard deviation.
        curvatures, axes: The eigenvalues and eigenvectors of the loss's Hessian, in those units.
    """

    weights: Floats
    frequencies: Floats
    log_chances: Floats
    standardized: Floats
    curvatures: Floats
    axes: Floats


class MaxentFitter:
    """Fits the forms of a table, among all of their inputs' ``candidates``.

    For a project those are all that GEN makes, of which the table has only the contenders.
    """

    def __init__(self, table: ParseTable, candidates: Tableaux | DeclaredSample, seed: int) -> None:
        self.table, self._candidates = table, candidates
        self._options = SearchOptions(seed=seed % (1 << 64), tolerance=WEIGHT_TOLERANCE)
        self._spreads = WEIGHT_SPREAD / _typical_violations(candidates)
        nonnegative = Penalty.of(Prior(), candidates.constraints)
        self._penalty = replace(nonnegative, precision=self._spreads**-2)

    def fit(self, frequencies: Floats, near: Floats | None, afresh: bool) -> FittedGrammar:
        """The best weights from ``near`` and, if ``afresh``, from other starts that may matter."""
        candidates, penalty, options = self._candidates, self._penalty, self._options
        likelihood = (
            TableauLikelihood(candidates, frequencies)
            if isinstance(candidates, Tableaux)
            else LatticeLikelihood(candidates, frequencies[self._listed])
        )
        if afresh or near is None:
            first = starts(candidates, likelihood, penalty, options, near)
            best = search(likelihood, penalty, options, first)[0].minimum
        else:
            best = minimise(likelihood, penalty, near, options.tolerance, options.max_iterations)
        weights, hessian = best.point.weights, best.point.loss.hessian(0)
        dense = hessian if isinstance(hessian, np.ndarray) else hessian.toarray()
        curvatures, axes = np.linalg.eigh(dense * np.outer(self._spreads, self._spreads))
        curvatures = curvatures.clip(0)  # hidden structure can curve the other way
        logs = self._log_chances(weights)
        return FittedGrammar(weights, frequencies, logs, weights / self._spreads, curvatures, axes)

    def slopes(self, grammar: FittedGrammar) -> Iterator[Floats]:
        """For each standardized weight, the derivative of each form's log probability."""
        for column, step in enumerate(_STEP * self._spreads):
            moved = grammar.weights.copy()
            moved[column] += step
            yield (self._log_chances(moved) - grammar.log_chances) / _STEP

    def predictions(self, grammar: FittedGrammar) -> Sequence[Prediction]:
        """The grammar's rates, beside those of its own share of the sample."""
        candidates, frequencies = self._candidates, grammar.frequencies
        maxent = self._grammar(grammar.weights)
        if isinstance(candidates, Tableaux):
            return maxent.probabilities(candidates.with_frequencies(frequencies)).predictions()
        counts = iter(frequencies[self._listed].tolist())
        own = candidates.observing(
            {form: replace(heard, count=next(counts)) for form, heard in each.observed.items()}
            for each in candidates.system.competitions
        )
        return maxent.probabilities(own).predictions()

    def _grammar(self, weights: Floats) -> MaxentGrammar:
        return MaxentGrammar(by_name(self._candidates.constraints, weights))

    def _log_chances(self, weights: Floats) -> Floats:
        of_forms = self._grammar(weights).probabilities(self._candidates).of_forms
        if isinstance(self._candidates, Tableaux):
            return of_forms
        logs = np.zeros(len(self.table.forms))  # those of unobserved forms are never used
        logs[self._listed] = of_forms
        return logs

    @cached_property
    def _listed(self) -> Ints:
        """Where the table has each observed form of a project."""
        return self.table.forms.locate(self._candidates.observations())


def _typical_violations(candidates: Tableaux | DeclaredSample) -> Floats:
    """The mean of each column where it is not blank, so that its unit does not matter."""
    if not isinstance(candidates, Tableaux):
        return np.ones(len(candidates.constraints))
    violations, rows = candidates.violations, np.ones(len(candidates.outputs))
    sums, cells = rows @ cast(Floats, abs(violations)), rows @ (violations != 0)
    return np.where(cells > 0, sums / np.maximum(cells, 1), 1)
