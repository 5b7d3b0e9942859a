"""Fitting a MaxEnt grammar (Goldwater and Johnson 2003), with hidden structure.

The weights minimise the objective of Jesney, Pater and Staubs (2009), with an L1 term added:

    −Σ_f n_f log p(f)  +  Σ (w − μ)² / 2σ²  +  l1 Σ |w − μ|  +  λ (Σ faithfulness − Σ others)

where overt form f was observed n_f times, and p(f) sums over its parses. Their KL divergence
differs from the first term by a constant.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from itertools import compress
from typing import Unpack

import numpy as np

from otsolve.maxent.declared import LatticeLikelihood
from otsolve.maxent.grammar import MaxentGrammar
from otsolve.maxent.likelihood import TableauLikelihood
from otsolve.maxent.mixed.design import Design, arranged
from otsolve.maxent.notes import fit_notes, unlisted, unused_prior, unused_search
from otsolve.maxent.optimize.newton import certificate
from otsolve.maxent.optimize.options import SearchKeywords, SearchOptions, with_search_options
from otsolve.maxent.optimize.penalty import Penalty, by_name
from otsolve.maxent.optimize.protocol import Likelihood
from otsolve.maxent.optimize.search import Basin, search
from otsolve.maxent.optimize.uncertainty import Uncertainty, estimates, unbounded, uncertainty
from otsolve.maxent.starts import starts
from otsolve.model.arrays import Floats, Ints
from otsolve.model.constraints import Constraints
from otsolve.model.grammar import Varying
from otsolve.model.observation import Observation
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.model.project import Project
from otsolve.model.results.maxent import MaxentFit, Optimum
from otsolve.model.results.selection import Confound
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.deferred import later
from otsolve.runtime.errors import require
from otsolve.selection.criteria import criteria
from otsolve.selection.declared import DeclaredSample, sample_of
from otsolve.selection.frequencies import are_counts, shares
from otsolve.selection.protocol import Fitted, Learner, ProbabilisticGrammar


@with_search_options
def fit_maxent(
    tableaux: Tableaux | Project,
    prior: Prior = DEFAULT_PRIOR,
    *,
    normalize: bool = False,
    random: Varying | None = None,
    observations: Sequence[Observation] | None = None,
    **options: Unpack[SearchKeywords],
) -> MaxentFit:
    """The weights that best fit the frequencies in some tableaux, or a project's mappings.

    Args:
        tableaux: Candidates of one input that share an output are parses of one overt form.
            A project has every candidate that its GEN makes.
        prior: The penalties and bounds on the weights.
        normalize: Turn each input's frequencies into proportions, so that each counts once.
        random: Random effects, such as ``{"speaker": ["Max"]}``: features of the observations, or
            ``input``, each with the constraints whose weights vary with it.
        observations: In place of those in the data. Only these give tableaux any features.
        options: ``restarts``, ``solver_start``, ``seed``, ``tolerance`` and ``max_iterations``.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> fit = fit_maxent(tableaux.with_frequencies(np.array([10, 30])))
    >>> round(fit.weights["NoCoda"], 3), round(fit.predictions[1].predicted, 3), fit.converged
    (1.099, 0.75, True)
    """
    require(not (random and normalize), "normalize", "off, since random effects need counts")
    search, (sample, design) = SearchOptions(**options), arranged(tableaux, random, observations)
    return MaxentLearner(sample, prior, search, design).report(normalize)


class MaxentLearner(Learner):
    """MaxEnt under one prior, set to fit some data. Only ``fit`` has any random effects."""

    model = "MaxEnt"
    sample: Tableaux | DeclaredSample

    def __init__(
        self,
        data: Tableaux | Project | DeclaredSample,
        prior: Prior,
        options: SearchOptions,
        design: Design | None = None,
    ) -> None:
        self.sample, self.prior, self._options = sample_of(data), prior, options
        self._penalty = penalty = Penalty.of(prior, data.constraints)
        bounds = zip(penalty.lower.tolist(), penalty.upper.tolist(), strict=True)
        self.ranges = dict(zip(data.constraints, bounds, strict=True))
        self._design = design
        self.ranges |= dict.fromkeys(map(str, design.effects if design else ()), (0, np.inf))
        self._unused_prior = tuple(unused_prior(prior, penalty, data.constraints))
        self.notes = (*self._unused_prior, *unused_search(self.sample, options, seeded=True))

    def refit(self, frequencies: Floats, near: ProbabilisticGrammar | None = None) -> Fitted:
        """The best optimum, with no look at the curvature there."""
        start = None if near is None else np.array(list(near.weights.values()))
        likelihood, basins = self._search(frequencies, start)
        best, constraints = basins[0].minimum, self.sample.constraints
        return Fitted(
            MaxentGrammar(by_name(constraints, best.point.weights)),
            -best.point.loss.value,
            best.converged,
            frozenset(compress(constraints, self._penalty.on_bound(best.point.weights))),
            local=not likelihood.convex,
        )

    def refit_drawn(self, drawn: Tableaux | DeclaredSample, near: ProbabilisticGrammar) -> Fitted:
        """The same, for forms that may be new."""
        learner = copy(self)
        learner.sample = drawn
        return learner.refit(drawn.forms.frequencies, near)

    def fit(self) -> Fitted:
        """The best optimum, checked for confounds and for weights that grow without limit."""
        fit, curvature = self._examine(self.sample.forms.frequencies)
        return Fitted(
            MaxentGrammar(fit.weights),
            fit.log_likelihood,
            fit.converged,
            local=bool(fit.optima),
            confounds=_named(curvature().confounds, self.sample.constraints),
            notes=fit.notes,
        )

    def report(self, normalize: bool) -> MaxentFit:
        """The fit in full."""
        frequencies = shares(self.sample) if normalize else self.sample.forms.frequencies
        return self._examine(frequencies, *unlisted(self.sample))[0]

    def _search(
        self, frequencies: Floats, near: Floats | None = None
    ) -> tuple[Likelihood, list[Basin]]:
        sample = self.sample
        likelihood = (
            TableauLikelihood(sample, frequencies)
            if isinstance(sample, Tableaux)
            else LatticeLikelihood(sample, frequencies)
        )
        first = starts(sample, likelihood, self._penalty, self._options, near)
        return likelihood, search(likelihood, self._penalty, self._options, first)

    def _examine(
        self, frequencies: Floats, *notes: str
    ) -> tuple[MaxentFit, Callable[[], Uncertainty]]:
        """The fit, and its curvature, which is costly and so waits until it is needed."""
        sample, constraints, penalty = self.sample, self.sample.constraints, self._penalty
        likelihood, basins = self._search(frequencies)
        best, optima = basins[0].minimum, tuple(_optimum(basin, constraints) for basin in basins)
        plain, mixed = optima[0], None
        if likelihood.convex:
            optima = ()
        if self._design:
            from otsolve.maxent.mixed.fit import MixedFit

            mixed = MixedFit(sample, self._design, likelihood, penalty, best.point, self._options)
            likelihood, penalty, best = mixed.likelihood, mixed.penalty, mixed.minimum
        names, point = list(self.ranges), best.point
        log_likelihood, weights = (
            0.0 - point.loss.value,
            by_name(constraints, point.weights[: len(constraints)]),
        )
        curvature = cache(partial(uncertainty, likelihood, penalty, point))
        distribution = cache(partial(MaxentGrammar(dict(weights)).probabilities, sample))
        growing = unbounded(likelihood, penalty, curvature)
        converged = best.converged and not growing.any()
        notes = (*self._unused_prior, *unused_search(sample, self._options, seeded=False), *notes)
        observed = sample.forms.frequencies
        counted = are_counts(frequencies) and np.array_equal(frequencies, observed)
        scores = criteria(log_likelihood, self.parameters(), likelihood.observations)
        aic, aicc, bic = scores if counted else (None, None, None)
        return MaxentFit(
            weights=weights,
            log_likelihood=log_likelihood,
            objective=point.objective,
            converged=converged,
            prior=self.prior,
            certificate=certificate(best, likelihood, penalty),
            estimates=later(
                lambda: estimates(
                    names, point.weights, penalty, curvature(), counted and converged
                )[: len(constraints)]
            ),
            confounds=later(lambda: _named(curvature().unresolved, constraints)),
            observations=likelihood.observations,
            parameters=self.parameters(),
            effective_parameters=later(lambda: curvature().effective_parameters),
            aic=aic,
            aicc=aicc,
            bic=bic,
            optima=optima,
            predictions=later(lambda: distribution().predictions()),
            parses=later(lambda: distribution().parses(observed_only=True)),
            random_effects=tuple(mixed.effects(curvature().errors, converged)) if mixed else (),
            plain_log_likelihood=plain.log_likelihood if mixed else None,
            notes=later(
                lambda: (*fit_notes(sample, names, best, curvature(), growing, counted), *notes)
            ),
        ), curvature


def _named(groups: list[tuple[Ints, int]], constraints: Constraints) -> tuple[Confound, ...]:
    return tuple(Confound(tuple(constraints.ranking(columns)), n) for columns, n in groups)


def _optimum(basin: Basin, constraints: Constraints) -> Optimum:
    point = basin.minimum.point
    weights, log_likelihood = by_name(constraints, point.weights), 0.0 - point.loss.value
    return Optimum(weights, point.objective, log_likelihood, basin.minimum.converged, basin.starts)
