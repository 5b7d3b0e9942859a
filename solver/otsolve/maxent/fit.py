"""Fitting a MaxEnt grammar (Goldwater and Johnson 2003), with hidden structure.

The weights minimise the objective of Jesney, Pater and Staubs (2009), with an L1 term added:

    −Σ_f n_f log p(f)  +  Σ (w − μ)² / 2σ²  +  l1 Σ |w − μ|  +  λ (Σ faithfulness − Σ others)

where overt form f was observed n_f times, and p(f) sums over its parses. Their KL divergence
differs from the first term by a constant.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

import numpy as np

from otsolve.maxent.likelihood import Likelihood
from otsolve.maxent.optimize.newton import Descent
from otsolve.maxent.penalty import Mask, Penalty, by_name
from otsolve.maxent.prediction import Distribution, shares, totals
from otsolve.maxent.search import ITERATIONS, RESTARTS, TOLERANCE, Found, Search
from otsolve.maxent.uncertainty import (
    MOST_CONSTRAINTS,
    Uncertainty,
    are_counts,
    criteria,
    estimates,
    uncertainty,
)
from otsolve.model.constraints import Constraints
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.model.results.deferred import later
from otsolve.model.results.maxent import Certificate, MaxentFit, Optimum
from otsolve.model.results.selection import Confound
from otsolve.model.tableaux import Tableaux

_FELT = 0.1
"""A pull on a weight that is worth a note."""
_UNFADED = 1e-3
"""A Newton step, in units of harmony, that is too long to be left over at a finite optimum."""


def fit_maxent(
    tableaux: Tableaux,
    prior: Prior = DEFAULT_PRIOR,
    *,
    normalize: bool = False,
    restarts: int = RESTARTS,
    solver_start: bool = True,
    seed: int = 0,
    tolerance: float = TOLERANCE,
    max_iterations: int = ITERATIONS,
) -> MaxentFit:
    """The weights that best fit the frequencies in some tableaux.

    Args:
        tableaux: Candidates of one input that share an output are parses of one overt form.
        prior: The penalties and bounds on the weights.
        normalize: Turn each input's frequencies into proportions, so that each counts once.
        restarts: With hidden structure, the number of random starts.
        solver_start: With hidden structure, also start from a grammar that the solver finds.
        seed: For the random starts.
        tolerance: The projected gradient at which a fit has converged.
        max_iterations: The most steps to try from each start.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> fit = fit_maxent(tableaux.with_frequencies(np.array([10, 30])))
    >>> round(fit.weights["NoCoda"], 3), round(fit.predictions[1].predicted, 3), fit.converged
    (1.099, 0.75, True)
    """
    search = Search(restarts, seed, solver_start, tolerance, max_iterations)
    constraints = tableaux.constraints
    penalty = Penalty.of(prior, constraints)
    frequencies = shares(tableaux) if normalize else tableaux.forms.frequencies
    likelihood = Likelihood(tableaux, frequencies)
    optima = search.optima(tableaux, likelihood, penalty)
    best = optima[0].descent
    weights, log_likelihood = best.point.weights, 0.0 - best.point.evaluation.loss

    curvature = uncertainty(likelihood, penalty, best.point)
    runaway = _runaway(likelihood, penalty, curvature)
    counted = are_counts(frequencies) and np.array_equal(frequencies, tableaux.forms.frequencies)
    converged = best.converged and not runaway.any()
    parameters = int(penalty.fitted.sum())
    scores = criteria(log_likelihood, parameters, likelihood.observations)
    aic, aicc, bic = scores if counted else (None, None, None)
    distribution = Distribution(tableaux, weights)
    return MaxentFit(
        weights=by_name(constraints, weights),
        log_likelihood=log_likelihood,
        objective=best.point.objective,
        converged=converged,
        prior=prior,
        certificate=_certificate(best, likelihood, penalty),
        estimates=estimates(constraints.names, weights, penalty, curvature, counted and converged),
        confounds=tuple(
            Confound(tuple(constraints.ranking(columns)), freedom)
            for columns, freedom in curvature.confounds
        ),
        observations=likelihood.observations,
        parameters=parameters,
        effective_parameters=curvature.effective_parameters,
        aic=aic,
        aicc=aicc,
        bic=bic,
        optima=() if likelihood.convex else tuple(_optimum(found, constraints) for found in optima),
        predictions=later(distribution.predictions),
        parses=later(partial(distribution.parses, observed_only=True)),
        notes=tuple(_notes(tableaux, best, curvature, runaway, counted)),
    )


def _runaway(likelihood: Likelihood, penalty: Penalty, curvature: Uncertainty) -> Mask:
    """The weights that nothing holds back: the slope has faded, but Newton's step has not."""
    limit = np.where(curvature.pull > 0, penalty.upper, penalty.lower)
    unheld = (penalty.precision == 0) & (penalty.tilt == 0) & (penalty.l1 == 0) & np.isinf(limit)
    return np.asarray(unheld & (np.abs(curvature.pull) * likelihood.scales > _UNFADED))


def _certificate(descent: Descent, likelihood: Likelihood, penalty: Penalty) -> Certificate:
    """A convex loss plus a Gaussian prior is within Σ σ² g² / 2 of its minimum at slope g."""
    point, fitted = descent.point, penalty.fitted
    gap = None
    if likelihood.convex and penalty.precision[fitted].all():
        gap = float((point.projected[fitted] ** 2 / penalty.precision[fitted]).sum() / 2)
    tolerance = max(descent.tolerance, float(point.gradient_error.max()))
    return Certificate(point.slope, tolerance, likelihood.convex, gap, descent.iterations)


def _optimum(found: Found, constraints: Constraints) -> Optimum:
    point = found.descent.point
    return Optimum(
        by_name(constraints, point.weights),
        point.objective,
        0.0 - point.evaluation.loss,
        found.descent.converged,
        tuple(found.starts),
    )


def _notes(
    tableaux: Tableaux, descent: Descent, curvature: Uncertainty, runaway: Mask, counted: bool
) -> Iterator[str]:
    names = tableaux.constraints.names
    if not descent.converged:
        yield (
            f"The fit had not converged after {descent.iterations} steps, so these weights are not "
            "an optimum. Allow more iterations, or use a stronger prior."
        )
    elif runaway.any():
        yield (
            f"There is no finite optimum: the weights of {_listed(names, runaway)} would grow for "
            "ever. Give them a prior or a bound."
        )
    elif (felt := np.abs(curvature.pull) > _FELT).any():
        yield (
            f"The prior, not the data alone, sets the weights of {_listed(names, felt)}. Standard "
            "errors then include the prior, and AIC and BIC are only rough."
        )
    if not counted:
        yield (
            "The frequencies were fitted as proportions, not counts, so the size of the sample is "
            "unknown and there are no standard errors, AIC or BIC."
        )
    elif set(totals(tableaux).tolist()) <= {0, 100}:
        yield (
            "Every input's frequencies add up to 100. Standard errors, AIC and BIC take them for "
            "counts, and do not hold if they are percentages."
        )
    if len(names) > MOST_CONSTRAINTS:
        yield (
            f"With more than {MOST_CONSTRAINTS:,} constraints, there are no standard errors, and "
            "no check for confounded constraints or for an infinite optimum."
        )
    if tableaux.constraints.a_priori:
        yield "A priori rankings do not apply to weights. Use bounds or fixed weights instead."


def _listed(names: Sequence[str], chosen: Mask) -> str:
    listed = list(compress(names, chosen))
    return ", ".join(listed[:5]) + (f" and {len(listed) - 5:,} more" if listed[5:] else "")
