"""The log likelihood of observed overt forms, with its gradient and its Hessian.

A candidate c with violations v has probability p(c) ∝ exp(−w·v) in its tableau, and an overt form
has the sum over its parses (Jesney, Pater and Staubs 2009). With n_f observations of form f and
N_t of tableau t, the loss and its derivatives are

    L   = −Σ_f n_f log p(f)
    ∇L  =  Σ_f n_f E[v | f]   − Σ_t N_t E[v | t]
    ∇²L =  Σ_t N_t Cov[v | t] − Σ_f n_f Cov[v | f]

so L is convex unless an observed form has several parses.
"""

from copy import copy
from functools import cached_property, partial
from random import Random
from typing import Self, cast

import numpy as np

from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.maxent.softmax import Groups, covariance
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux, Violations
from otsolve.runtime.errors import InputError
from otsolve.selection.frequencies import require_observations

_WIDE = 200
_BLOCK = 20_000
_COSTLY = 50_000
"""Cells of violations past which arithmetic, not the overhead of calls, is the cost of a step."""
_LARGEST = 1e50
"""Past this, the products of violations and frequencies in the Hessian could overflow."""


class TableauLikelihood(Likelihood):
    """The loss for some tableaux, with a frequency for each of their forms.

    Tableaux with no observations are left out, and those with equal violations are merged.

    Attributes:
        frequencies: As given.
        violations: Of the candidates that remain.
        tableaux: Their grouping into tableaux.
        totals: N_t for each.

    >>> tableaux = Tableaux.from_dict(["Max"], {"at": {"at": [0], "a": [1]}})
    >>> TableauLikelihood(tableaux, np.array([3.0, 1.0])).at(np.zeros(1)).gradient.tolist()
    [-1.0]
    """

    def __init__(self, tableaux: Tableaux, frequencies: Floats) -> None:
        forms, given = tableaux.forms, Groups(np.diff(tableaux.starts))
        require_observations(frequencies)
        self.frequencies = frequencies
        originals = _first_copies(tableaux.violations, given)
        totals = np.bincount(originals[forms.tableau], frequencies, len(given))
        kept = np.flatnonzero(totals)
        self.tableaux, self.totals = Groups(given.sizes[kept]), totals[kept].astype(np.float64)
        self.observations = float(self.totals.sum())
        whole = len(kept) == len(given)
        self.violations = _compact(
            tableaux.violations if whole else tableaux.violations[given.rows(kept)]
        )

        observed = np.flatnonzero(frequencies[forms.of])
        form, tableau = forms.of[observed], tableaux.tableau_of[observed]
        home = kept.searchsorted(originals[tableau])
        rows = observed - given.starts[tableau] + self.tableaux.starts[home]
        parses = np.bincount(form, minlength=len(forms))
        plain = parses[form] == 1
        self._counts = np.bincount(rows[plain], frequencies[form[plain]], self.violations.shape[0])
        self._parses = rows[~plain][form[~plain].argsort(kind="stable")]
        self._forms, self._form_counts = Groups(parses[parses > 1]), frequencies[parses > 1]
        self.convex = not len(self._forms)
        self.scales = _root_mean_squares(self.violations)
        self.hessian_cost = self._hessian_cost()
        if max(self.scales.max(), self.observations) > _LARGEST:
            raise InputError(
                f"violations or frequencies above {_LARGEST:g} cannot be fitted (rescale them)",
                "violations",
            )

    def at(self, weights: Floats) -> Loss:
        """The loss and its derivatives."""
        scores = np.asarray(self.violations @ -weights)
        probabilities, log_totals = self.tableaux.softmax(scores)
        scores -= self.tableaux.spread(log_totals)
        loss = -(self._counts @ scores)
        surplus = self.tableaux.spread(-self.totals)  # observed less expected, for each candidate
        surplus *= probabilities
        surplus += self._counts
        posteriors = np.empty(0)
        if not self.convex:
            posteriors, of_forms = self._forms.softmax(scores[self._parses])
            loss -= self._form_counts @ of_forms
            shares = posteriors * self._forms.spread(self._form_counts)
            surplus += np.bincount(self._parses, shares, len(surplus))
        gradient = np.asarray(surplus @ self.violations)
        hessian = partial(self._hessian, probabilities, posteriors)
        return Loss(max(0.0, float(loss)), gradient, hessian, posteriors)

    def gram(self, information: Floats) -> Floats:
        """DᵀD, where D is each candidate's violations less those of the first in its tableau.

        Unlike the information, it does not fade where a grammar is nearly categorical.
        """
        violations, firsts = self.violations, self.tableaux.starts.repeat(self.tableaux.sizes)
        gram = np.zeros(information.shape)
        for start in range(0, len(firsts), _BLOCK):
            rows = slice(start, start + _BLOCK)
            differences = violations[rows] - violations[firsts[rows]]
            gram = gram + differences.T @ differences
        return gram

    def thinned(self, stride: int) -> Self:
        """An estimate of a convex loss from one tableau in every ``stride``."""
        thin, kept = copy(self), np.arange(0, len(self.tableaux), stride)
        rows = self.tableaux.rows(kept)
        thin.tableaux, thin.violations = Groups(self.tableaux.sizes[kept]), self.violations[rows]
        thin.totals, thin._counts = stride * self.totals[kept], stride * self._counts[rows]
        thin.hessian_cost = thin._hessian_cost()
        return thin

    def _hessian(self, probabilities: Floats, posteriors: Floats, floor: float) -> Violations:
        total = covariance(self.violations, self.tableaux, probabilities, self.totals, floor)
        if self.convex:
            return total
        parses = self._parse_violations, self._forms, posteriors, self._form_counts
        return cast(Violations, total - covariance(*parses, floor))

    def _hessian_cost(self) -> int:
        costly = isinstance(self.violations, np.ndarray) and self.violations.size > _COSTLY
        return 2 + min(len(self.scales) // 12, 10) if costly and self.convex else 0

    @cached_property
    def _parse_violations(self) -> Violations:
        return cast(Violations, self.violations[self._parses])


def _first_copies(violations: Violations, tableaux: Groups) -> Ints:
    """For each tableau, the first with the same violations: found by a hash, then confirmed."""
    height, width = violations.shape
    alone = np.arange(len(tableaux))
    position = np.arange(1, height + 1) - tableaux.starts.repeat(tableaux.sizes)
    # Whole multipliers keep the sums of whole violations exact, in whatever order they are added.
    multipliers = np.frombuffer(Random(0).randbytes(4 * width), np.int32).astype(np.float64)
    hashes = tableaux.sum((np.asarray(violations @ multipliers) + 1) * np.sqrt(position + 0.5))
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    originals: Ints = first[inverse]
    copies = np.flatnonzero(originals != alone)
    if 10 * len(copies) < len(tableaux) or (tableaux.sizes != tableaux.sizes[originals]).any():
        return alone
    differing = violations[tableaux.rows(copies)] != violations[tableaux.rows(originals[copies])]
    return alone if np.sum(differing) else originals


def _root_mean_squares(violations: Violations) -> Floats:
    height, width = violations.shape
    with np.errstate(over="ignore"):
        if isinstance(violations, np.ndarray):
            squares = np.einsum("ij,ij->j", violations, violations)
        else:
            squares = np.bincount(violations.indices, violations.data**2, width)
    return np.asarray(np.sqrt(squares / height))


def _compact(violations: Violations) -> Violations:
    """A wide table that is nearly empty, such as one of lexical constraints, as a sparse one."""
    if not isinstance(violations, np.ndarray) or violations.shape[1] <= _WIDE:
        return violations
    if 20 * np.count_nonzero(violations) > violations.size:
        return violations
    from scipy.sparse import csr_array

    return csr_array(violations)
