"""What a reader should know before trusting a fit, and which settings had no effect on it."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from otsolve.maxent.declared import LEAST, MOST
from otsolve.maxent.optimize.newton import Minimum
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty, by_column
from otsolve.maxent.optimize.uncertainty import MOST_CONSTRAINTS, Uncertainty
from otsolve.model.arrays import Bools
from otsolve.model.constraints import Constraints
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.model.tableaux import Tableaux
from otsolve.selection.declared import DeclaredSample
from otsolve.selection.frequencies import AnySample, totals

_NOTABLE_PULL = 0.1
"""How far the prior must move a weight to be worth a note."""


def fit_notes(
    sample: AnySample,
    names: Sequence[str],
    minimum: Minimum,
    curvature: Uncertainty,
    growing: Bools,
    counted: bool,
) -> Iterator[str]:
    """Where a fit stopped short, rests on the prior, or lacks standard errors."""
    if not minimum.converged:
        yield (
            f"The fit had not converged after {minimum.iterations} steps, so these weights are not "
            "an optimum. Allow more iterations, or use a stronger prior."
        )
    elif growing.any():
        yield (
            f"There is no finite optimum: the weights of {_listed(names, growing)} would grow for "
            "ever. Give them a prior or a bound."
        )
    elif (pulled := np.abs(curvature.pull) > _NOTABLE_PULL).any():
        yield (
            f"The prior, not the data alone, sets the weights of {_listed(names, pulled)}. "
            "Standard errors then include the prior, and AIC and BIC are only rough."
        )
    resolved = np.zeros(len(names), bool)
    for columns, _ in curvature.confounds:
        resolved[columns] = True
    for columns, _ in curvature.unresolved:
        resolved[columns] = False
    if resolved.any():
        yield (
            f"Only the prior divides the weight among {_listed(names, resolved)}, so any standard "
            "errors for them are those of the posterior."
        )
    if not counted:
        yield (
            "The frequencies were fitted as proportions, not counts, so the size of the sample is "
            "unknown and there are no standard errors, AIC or BIC."
        )
    elif set(totals(sample).tolist()) <= {0, 100}:
        yield (
            "Every input's frequencies add up to 100. Standard errors, AIC and BIC take them for "
            "counts, and do not hold if they are percentages."
        )
    if len(names) > MOST_CONSTRAINTS:
        yield (
            f"With more than {MOST_CONSTRAINTS:,} constraints, there are no standard errors, and "
            "no check for confounded constraints or for an infinite optimum."
        )


def unlisted(sample: AnySample) -> Iterator[str]:
    """Which predictions a project lacks."""
    if isinstance(sample, DeclaredSample):
        yield (
            f"All of GEN's candidates compete. Besides the observed forms, up to {MOST} are listed "
            f"for each input, if their probability is at least {LEAST:g}."
        )


def unused_ranking(constraints: Constraints) -> Iterator[str]:
    """A priori rankings, which have no effect."""
    if constraints.a_priori:
        yield "A priori rankings do not apply to weights. Use bounds or fixed weights instead."


def unused_prior(prior: Prior, penalty: Penalty, constraints: Constraints) -> Iterator[str]:
    """What was assumed about the constraints, and has no effect."""
    yield from unused_ranking(constraints)
    for name in ("sigma2", "mu", "lower", "upper"):
        own = getattr(prior, f"{name}_of")
        if own and getattr(prior, name) != getattr(DEFAULT_PRIOR, name):
            general = np.isnan(by_column(constraints, own, np.nan, name))
            if not general[penalty.fitted].any():
                yield f"The general {name} has no effect: every fitted constraint has its own."
    unheld = penalty.fitted & (penalty.mu != 0) & (penalty.precision == 0)
    if unheld.any() and not penalty.l1:
        yield f"With an infinite σ², μ has no effect on {_listed(constraints.names, unheld)}."


def unused_search(
    sample: Tableaux | DeclaredSample, options: SearchOptions, seeded: bool
) -> Iterator[str]:
    """The options that were changed to no effect. A ``seeded`` job uses the seed to draw data."""
    names = ["restarts", "solver_start"] if seeded else ["restarts", "solver_start", "seed"]
    changed = [name for name in names if getattr(options, name) != getattr(SearchOptions, name)]
    if changed and not _has_hidden_structure(sample):
        yield (
            "No observed form has several parses, so the fit needs only one start, whatever is "
            f"given for {' and '.join(changed)}."
        )
    elif "seed" in changed and not options.restarts:
        yield "With no restarts, the seed has no effect."


def _has_hidden_structure(sample: Tableaux | DeclaredSample) -> bool:
    several = np.bincount(sample.forms.of) > 1 if isinstance(sample, Tableaux) else sample.ambiguous
    return bool(sample.forms.frequencies[several].any())


def _listed(names: Sequence[str], chosen: Bools) -> str:
    listed = list(compress(names, chosen))
    return ", ".join(listed[:5]) + (f" and {len(listed) - 5:,} more" if listed[5:] else "")
