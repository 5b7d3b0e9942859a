"""Fitting Stochastic OT and Noisy HG by maximum likelihood."""

from dataclasses import fields, replace

import numpy as np

from otsolve.maxent.optimize.uncertainty import Uncertainty, estimates
from otsolve.model.prior import DEFAULT_PRIOR
from otsolve.model.project import Project
from otsolve.model.results.variation.stochastic import StochasticFit
from otsolve.model.stochastic import Framework, NoiseVariant
from otsolve.model.tableaux import Tableaux
from otsolve.selection.criteria import criteria
from otsolve.selection.frequencies import are_counts
from otsolve.stochastic.grammar import NoisyGrammar
from otsolve.stochastic.learner import FitSettings, StochasticLearner
from otsolve.stochastic.prediction import predicted
from otsolve.stochastic.varieties import learner_for


def fit_stochastic(
    tableaux: Tableaux | Project,
    model: Framework = "ot",
    *,
    noise: float | None = None,
    variant: NoiseVariant | None = None,
    sigma2: float = DEFAULT_PRIOR.sigma2,
    negative: bool = False,
    sample: bool = False,
    restarts: int | None = None,
    seed: int = 0,
) -> StochasticFit:
    """The ranking values or noisy weights that best fit the frequencies, with standard errors.

    Args:
        tableaux: The candidates, or a project that declares them.
        model: ``ot`` for Stochastic OT, or ``hg`` for Noisy HG.
        noise: Its standard deviation, as in ``StochasticGrammar``.
        variant: The variety of Noisy HG. By default it is the classical one, unless the same with
            clipping is clearly likelier.
        sigma2: The variance of a normal prior on each value. The default only keeps them finite.
        negative: In Noisy HG, let a weight be negative before the noise is added.
        sample: In Stochastic OT, sample if a survivor graph is past the limit, and do not refuse.
        restarts: The number of random starts, where there may be local optima. By default that is
            3, or none for very large tableaux.
        seed: For those, and for any random points.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> fit = fit_stochastic(tableaux.with_frequencies(np.array([24, 76])))
    >>> {name: round(value, 1) for name, value in fit.values.items()}
    {'NoCoda': 101.0, 'Max': 99.0}
    """
    settings = FitSettings(model, noise, variant, sigma2, negative, sample, restarts, seed)
    return report_fit(learner_for(tableaux, settings))


def report_fit(learner: StochasticLearner) -> StochasticFit:
    """A learner's fit in full."""
    fitted, (errors, groups) = learner.best(), learner.uncertainty
    assert isinstance(fitted.grammar, NoisyGrammar)
    found = predicted(learner.noisy, fitted.grammar.grammar, None, observed_only=True)
    assert found.log_likelihood is not None
    constraints, frequencies = learner.sample.constraints, learner.sample.forms.frequencies
    counted, observations = are_counts(frequencies), float(frequencies.sum())
    scores = criteria(found.log_likelihood, learner.parameters(), observations)
    aic, aicc, bic = scores if counted else (None, None, None)
    values = np.array(list(found.values.values()))
    left_open = np.flatnonzero(np.isnan(errors) & ~learner.penalty.on_bound(values))
    curvature = Uncertainty(errors, errors, errors, unresolved=[(left_open, len(left_open))])
    notes = [] if fitted.converged else ["The search stopped before it reached an optimum."]
    if not counted:
        notes.append("The frequencies are not counts, so there are no standard errors and no AIC.")
    notes = list(dict.fromkeys([*learner.notes, *notes, *found.notes]))
    found = replace(found, converged=found.converged and fitted.converged, notes=tuple(notes))
    return StochasticFit(
        **{field.name: getattr(found, field.name) for field in fields(found)},
        estimates=estimates(
            constraints.names, values, learner.penalty, curvature, counted and fitted.converged
        ),
        groups=tuple(tuple(constraints.ranking(group)) for group in groups),
        observations=observations,
        parameters=learner.parameters(),
        aic=aic,
        aicc=aicc,
        bic=bic,
    )
