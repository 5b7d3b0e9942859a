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
from dataclasses import dataclass
from functools import cached_property
from typing import Self, cast

import numpy as np

from otsolve.maxent.softmax import Groups, covariance
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux, Violations
from otsolve.runtime.errors import InputError

_WIDE = 200
_LARGEST = 1e50
"""Past this, the products of violations and frequencies in the Hessian could overflow."""


@dataclass(frozen=True)
class Evaluation:
    """The loss at some weights. ``posteriors`` are the probabilities of parses given their form."""

    loss: float
    gradient: Floats
    probabilities: Floats
    posteriors: Floats


class Likelihood:
    """The loss for some tableaux, with a frequency for each of their forms.

    Tableaux with no observations are left out, and those with equal violations are merged.

    Attributes:
        frequencies: As given.
        violations: Of the candidates that remain.
        tableaux: Their grouping into tableaux.
        totals: N_t for each.
        observations: The total frequency.
        scales: The root mean square of each constraint's violations.
        convex: Whether every observed form has one parse.

    >>> tableaux = Tableaux.from_dict(["Max"], {"at": {"at": [0], "a": [1]}})
    >>> Likelihood(tableaux, np.array([3.0, 1.0])).at(np.zeros(1)).gradient.tolist()
    [-1.0]
    """

    def __init__(self, tableaux: Tableaux, frequencies: Floats) -> None:
        forms, given = tableaux.forms, Groups(np.diff(tableaux.starts))
        require_observations(frequencies)
        self.frequencies = frequencies
        twins = _twins(tableaux.violations, given)
        totals = np.bincount(twins[forms.tableau], frequencies, len(given))
        kept = np.flatnonzero(totals)
        self.tableaux, self.totals = Groups(given.sizes[kept]), totals[kept].astype(np.float64)
        self.observations = float(self.totals.sum())
        whole = len(kept) == len(given)
        self.violations = _compact(
            tableaux.violations if whole else tableaux.violations[given.rows(kept)]
        )

        observed = np.flatnonzero(frequencies[forms.of])
        form, tableau = forms.of[observed], tableaux.tableau_of[observed]
        home = kept.searchsorted(twins[tableau])
        rows = observed - given.starts[tableau] + self.tableaux.starts[home]
        parses = np.bincount(form, minlength=len(forms))
        plain = parses[form] == 1
        self._counts = np.bincount(rows[plain], frequencies[form[plain]], self.violations.shape[0])
        self._parses = rows[~plain][form[~plain].argsort(kind="stable")]
        self._forms, self._form_counts = Groups(parses[parses > 1]), frequencies[parses > 1]
        self.convex = not len(self._forms)
        self.scales = _root_mean_squares(self.violations)
        if max(self.scales.max(), self.observations) > _LARGEST:
            raise InputError(
                f"violations or frequencies above {_LARGEST:g} cannot be fitted (rescale them)",
                "violations",
            )

    def at(self, weights: Floats) -> Evaluation:
        """The loss and its gradient."""
        scores = np.asarray(self.violations @ -weights)
        probabilities, log_totals = self.tableaux.softmax(scores)
        scores -= self.tableaux.spread(log_totals)
        loss = -self._counts @ scores
        surplus = self._counts - self.tableaux.spread(self.totals) * probabilities
        posteriors = np.empty(0)
        if not self.convex:
            posteriors, of_forms = self._forms.softmax(scores[self._parses])
            loss -= self._form_counts @ of_forms
            shares = posteriors * self._forms.spread(self._form_counts)
            surplus += np.bincount(self._parses, shares, len(surplus))
        gradient = np.asarray(surplus @ self.violations)
        return Evaluation(max(0.0, float(loss)), gradient, probabilities, posteriors)

    def hessian(self, at: Evaluation, floor: float = 1e-18) -> Violations:
        """The observed information, perhaps without candidates less probable than ``floor``."""
        total = covariance(self.violations, self.tableaux, at.probabilities, self.totals, floor)
        if self.convex:
            return total
        parses = self._parse_violations, self._forms, at.posteriors, self._form_counts
        return cast(Violations, total - covariance(*parses, floor))

    def thinned(self, stride: int) -> Self:
        """An estimate of a convex loss from one tableau in every ``stride``."""
        thin, kept = copy(self), np.arange(0, len(self.tableaux), stride)
        rows = self.tableaux.rows(kept)
        thin.tableaux, thin.violations = Groups(self.tableaux.sizes[kept]), self.violations[rows]
        thin.totals, thin._counts = stride * self.totals[kept], stride * self._counts[rows]
        return thin

    @cached_property
    def _parse_violations(self) -> Violations:
        return cast(Violations, self.violations[self._parses])


def require_observations(frequencies: Floats) -> None:
    """Refuse data in which nothing was observed."""
    if not frequencies.any():
        raise InputError(
            "no output is observed, so there is nothing to fit "
            "(give frequencies in the tableaux, or observations with --data FILE)",
            "frequencies",
        )


def _twins(violations: Violations, tableaux: Groups) -> Ints:
    """For each tableau, the first with the same violations: found by a hash, then confirmed."""
    height, width = violations.shape
    alone = np.arange(len(tableaux))
    position = np.arange(1, height + 1) - tableaux.starts.repeat(tableaux.sizes)
    # Whole multipliers keep the sums of whole violations exact, in whatever order they are added.
    multipliers = np.floor(np.sin(np.arange(1, width + 1) ** 2.0) * 2**30)
    hashes = tableaux.sum((violations @ multipliers + 1) * np.sqrt(position + 0.5))
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    twins: Ints = first[inverse]
    copies = np.flatnonzero(twins != alone)
    if 10 * len(copies) < len(tableaux) or (tableaux.sizes != tableaux.sizes[twins]).any():
        return alone
    differing = violations[tableaux.rows(copies)] != violations[tableaux.rows(twins[copies])]
    return alone if np.sum(differing) else twins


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
