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
from math import isqrt
from random import Random
from typing import Self, cast

import numpy as np

from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.maxent.softmax import Groups, covariance, take_rows
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux, Violations
from otsolve.runtime.errors import InputError
from otsolve.selection.frequencies import require_observations

_WIDE = 200
_BLOCK = 20_000
_CACHED = 300_000
"""Cells of violations that stay in the processor's cache from one product to the next."""
_TABLEAUX_A_CONSTRAINT = 400
"""The fewest tableaux, for each constraint, that give a good estimate of the Hessian."""
_NEGLECTED = 0.005
"""The most probability in a tableau that such an estimate leaves out."""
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
        totals = np.bincount(originals, np.add.reduceat(frequencies, forms.starts[:-1]), len(given))
        kept = np.flatnonzero(totals)
        self.tableaux, self.totals = Groups(given.sizes[kept]), totals[kept].astype(np.float64)
        self.observations = float(self.totals.sum())
        whole = len(kept) == len(given)
        self.violations = _compact(
            tableaux.violations if whole else take_rows(tableaux.violations, given.rows(kept))
        )

        self._counts, self._parses = frequencies, np.empty(0, np.int64)
        self._forms, self._form_counts = Groups(self._parses), np.empty(0)
        if not whole or len(forms) < len(forms.of):
            self._move_counts(tableaux, (np.cumsum(totals > 0) - 1)[originals])
        self.convex = not len(self._forms)
        self.scales = _root_mean_squares(self.violations)
        self.hessian_cost = self._hessian_cost()
        if max(self.scales.max(), self.observations) > _LARGEST:
            raise InputError(
                f"violations or frequencies above {_LARGEST:g} cannot be fitted (rescale them)",
                "violations",
            )

    def at(self, weights: Floats) -> Loss:
        """The loss and its derivatives. Each block is used twice while it is in the cache."""
        loss, gradient = 0.0, np.zeros(len(weights))
        probabilities, log_totals = np.empty(len(self._counts)), np.empty(len(self.totals))
        for numbers, rows, some, violations in self._blocks:
            scores = np.asarray(violations @ -weights)
            probabilities[rows], log_totals[numbers] = some.softmax(scores)
            scores -= some.spread(log_totals[numbers])
            loss -= self._counts[rows] @ scores
            surplus = some.spread(-self.totals[numbers])  # observed less expected
            surplus *= probabilities[rows]
            surplus += self._counts[rows]
            gradient += np.asarray(surplus @ violations)
        posteriors = np.empty(0)
        if not self.convex:
            log_z = self.tableaux.spread(log_totals)[self._parses]
            posteriors, of_forms = self._forms.softmax(self._parse_violations @ -weights - log_z)
            loss -= float(self._form_counts @ of_forms)
            shares = posteriors * self._forms.spread(self._form_counts)
            gradient += np.asarray(shares @ self._parse_violations)
        hessian = partial(self._hessian, probabilities, posteriors)
        estimate = partial(self._estimate, probabilities) if self.hessian_cost else None
        return Loss(max(0.0, float(loss)), gradient, hessian, posteriors, estimate)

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

    def thinned(self, size: int) -> Self:
        """An estimate of a convex loss from about ``size`` tableaux."""
        thin, drawn = copy(self), self._drawn(size)
        kept = np.flatnonzero(drawn)
        vars(thin).pop("_blocks", None)
        rows = self.tableaux.rows(kept)
        thin.tableaux, thin.totals = Groups(self.tableaux.sizes[kept]), drawn[kept]
        thin.violations = take_rows(self.violations, rows)
        thin._counts = self._counts[rows] * thin.tableaux.spread(thin.totals / self.totals[kept])
        thin.hessian_cost = thin._hessian_cost()
        return thin

    def _move_counts(self, tableaux: Tableaux, numbers: Ints) -> None:
        """Move each form's count to the rows that remain, given the new number of each tableau."""
        forms, frequencies = tableaux.forms, self.frequencies
        observed = np.flatnonzero(frequencies[forms.of])
        form, tableau = forms.of[observed], tableaux.tableau_of[observed]
        rows = observed - tableaux.starts[tableau] + self.tableaux.starts[numbers[tableau]]
        parses = np.bincount(form, minlength=len(forms))
        plain = parses[form] == 1
        counts = np.bincount(rows[plain], frequencies[form[plain]], self.violations.shape[0])
        self._counts = counts.astype(np.float64)
        self._parses = rows[~plain][form[~plain].argsort(kind="stable")]
        self._forms, self._form_counts = Groups(parses[parses > 1]), frequencies[parses > 1]

    def _drawn(self, size: int) -> Floats:
        """The totals as ``size`` evenly spaced observations estimate them. Most are 0."""
        share = self.observations / size
        return np.asarray(np.diff(np.rint(self.totals.cumsum() / share), prepend=0) * share)

    def _estimate(self, probabilities: Floats) -> Floats:
        """The Hessian from the likely candidates alone and, with many tableaux, a sample."""
        size = max(_TABLEAUX_A_CONSTRAINT * len(self.scales), len(self.tableaux) // 8)
        totals = self._drawn(size) if size < len(self.tableaux) else self.totals
        floor = _NEGLECTED / self.tableaux.sizes.max()
        return np.asarray(covariance(self.violations, self.tableaux, probabilities, totals, floor))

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
    def _blocks(self) -> list[tuple[slice, slice, Groups, Violations]]:
        if not isinstance(self.violations, np.ndarray):
            return [(slice(None), slice(None), self.tableaux, self.violations)]
        blocks = self.tableaux.blocks(1 + _CACHED // len(self.scales))
        return [(numbers, rows, some, self.violations[rows]) for numbers, rows, some in blocks]

    @cached_property
    def _parse_violations(self) -> Violations:
        return take_rows(self.violations, self._parses)


def _first_copies(violations: Violations, tableaux: Groups) -> Ints:
    """For each tableau, the first with the same violations: found by a hash, then confirmed."""
    alone = np.arange(len(tableaux))
    # If enough are copies to be worth merging, a sample of this size has dozens of equal pairs.
    if 4 * (size := 15 * isqrt(len(alone))) < len(alone):
        some = np.random.default_rng(0).choice(alone, size, replace=False)
        sample = violations[tableaux.rows(some)], Groups(tableaux.sizes[some])
        if len(np.unique(_hashes(*sample))) == size:
            return alone
    hashes = _hashes(violations, tableaux)
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    originals: Ints = first[inverse]
    copies = np.count_nonzero(originals != alone)
    if 10 * copies < len(tableaux) or (tableaux.sizes != tableaux.sizes[originals]).any():
        return alone
    theirs = tableaux.rows(originals)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(theirs), _BLOCK))
    differ = any(np.sum(violations[rows] != take_rows(violations, theirs[rows])) for rows in blocks)
    return alone if differ else originals


def _hashes(violations: Violations, tableaux: Groups) -> Floats:
    height, width = violations.shape
    position = np.arange(1, height + 1) - tableaux.starts.repeat(tableaux.sizes)
    # Whole multipliers keep the sums of whole violations exact, in whatever order they are added.
    multipliers = np.frombuffer(Random(0).randbytes(4 * width), np.int32).astype(np.float64)
    return tableaux.sum((np.asarray(violations @ multipliers) + 1) * np.sqrt(position + 0.5))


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
