"""Fitting the mean weights together with the standard deviations of their random effects."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import block_diag

from otsolve.maxent.mixed.design import Design
from otsolve.maxent.mixed.laplace import MarginalLikelihood
from otsolve.maxent.mixed.rows import rows_of
from otsolve.maxent.optimize.identifiability import FLAT, principal_axes
from otsolve.maxent.optimize.newton import minimise
from otsolve.maxent.optimize.objective import Point
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood
from otsolve.maxent.optimize.uncertainty import MOST_CONSTRAINTS
from otsolve.model.arrays import Floats
from otsolve.model.results.variation.maxent import Deviation, RandomEffect
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require
from otsolve.selection.declared import DeclaredSample

_NONE = 1e-4
"""A standard deviation, in units of harmony, under which it is taken to be 0."""


class MixedFit:
    """The optimum with random effects, searched for from ``plain``, the optimum without them.

    In ``penalty`` and ``minimum`` the standard deviations follow the weights. They have only the
    default prior, which keeps them finite.
    """

    def __init__(
        self,
        sample: Tableaux | DeclaredSample,
        design: Design,
        likelihood: Likelihood,
        penalty: Penalty,
        plain: Point,
        options: SearchOptions,
    ) -> None:
        self._effects, width = design.effects, len(plain.weights)
        require(
            width <= MOST_CONSTRAINTS,
            "random",
            f"used with at most {MOST_CONSTRAINTS:,} constraints",
        )
        columns = [sample.constraints.index(effect.constraint) for effect in design.effects]
        gram = likelihood.gram(np.zeros((width, width)))
        _require_distinct(design, gram[columns][:, columns])
        scales = np.append(likelihood.scales, likelihood.scales[columns])
        gram = block_diag(gram * np.outer(penalty.fitted, penalty.fitted), np.eye(len(columns)))
        self.likelihood = MarginalLikelihood(design, rows_of(sample, columns), scales, gram)
        self.plain_log_likelihood = 0.0 - plain.loss.value
        self.penalty = penalty.extended(len(columns))
        start = np.append(plain.weights, 1 / np.maximum(1, scales[width:]))
        limits = options.tolerance, options.max_iterations
        self.minimum = minimise(self.likelihood, self.penalty, start, *limits)

    def effects(self, errors: Floats, converged: bool) -> Iterator[RandomEffect]:
        """Each effect, given the standard errors of all the parameters."""
        weights, first = self.minimum.point.weights, -len(self._effects)
        spreads = np.abs(weights) * (np.abs(weights) * self.likelihood.scales > _NONE)
        found = self.likelihood.deviations(np.append(weights[:first], spreads[first:]))
        for effect, spread, error, (deviations, own_errors) in zip(
            self._effects, spreads[first:].tolist(), errors[first:].tolist(), found, strict=True
        ):
            yield RandomEffect(
                effect.column,
                effect.constraint,
                spread**2,
                spread,
                error if converged and spread and np.isfinite(error) else None,
                tuple(
                    map(Deviation, effect.levels, (deviations + 0.0).tolist(), own_errors.tolist())
                ),
            )


def _require_distinct(design: Design, gram: Floats) -> None:
    """Refuse effects whose variances the data cannot see, or can see only in sum."""
    for e, effect in enumerate(design.effects):
        if not gram[e, e]:
            cause = f'no observed input has candidates that differ on "{effect.constraint}"'
            raise InputError(f"{cause} (choose another to vary by {effect.column})", "random")
        own = [f for f in range(e + 1) if design.effects[f].column == effect.column]
        _, sizes, _ = principal_axes(gram[own][:, own] ** 2)
        if sizes[0] < FLAT:
            others = ", ".join(design.effects[f].constraint for f in own[:-1])
            cause = f"the data cannot tell the variance of {effect} from that of {others}"
            raise InputError(f"{cause} (leave one out)", "random")
