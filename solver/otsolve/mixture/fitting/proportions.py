"""How much each of some given grammars is used, and how well they then explain a sample.

An observation in group s has the probability (1 − ε) Σₖ θₛₖ P(form | grammar k) + ε / forms. A
group either keeps to one grammar, or mixes them in proportions θₛ with a Dirichlet prior. θ and
the rate of slips ε are fitted by EM, and integrated out as by Cheeseman and Stutz (1996): the
likelihood at the fit is corrected by what integration would do to the expected counts.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otsolve.mixture.fitting import constants
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.model.arrays import Floats, Ints

_NO_NOISE = 1e-100
"""Stands for a rate of 0, so that fewer misses still make a better fit."""

_log_gamma = np.vectorize(math.lgamma, otypes="d")  # SciPy's takes longer to import than a fit


@dataclass(frozen=True)
class Proportions:
    """A fit of some grammars to a sample.

    Attributes:
        chances: Cells by grammars: the probability of the cell's form.
        usage: Groups by grammars: the posterior mean of θ.
        noise: ε.
        evidence: The log probability of the sample, with θ and ε integrated out.
    """

    sample: SampleCounts
    chances: Floats
    usage: Floats
    noise: float
    evidence: float

    @cached_property
    def parts(self) -> Floats:
        """Cells by grammars: the probability that the grammar is used and gives the form."""
        return (1 - self.noise) * self.usage[self.sample.groups] * self.chances

    @cached_property
    def slips(self) -> Floats:
        """The probability of getting each cell's form by a slip."""
        return self.noise * self.sample.slip_chances

    @cached_property
    def probabilities(self) -> Floats:
        """The probability of each cell's form."""
        probabilities: Floats = self.parts.sum(axis=1) + self.slips
        return probabilities

    @cached_property
    def explained(self) -> Floats:
        """Cells by grammars: the observations that the grammar explains. A fraction counts as 1."""
        return self.parts * (np.maximum(self.sample.counts, 1) / self.probabilities)[:, None]

    @cached_property
    def forms_explained(self) -> list[Ints]:
        """The overt forms that each grammar answers for."""
        by_form = (self.sample.table.by_form(self.sample.forms, own) for own in self.explained.T)
        return [np.flatnonzero(own > constants.MIN_EXPLAINED_OF_FORM) for own in by_form]

    @cached_property
    def missed(self) -> float:
        """The observations that none of the grammars produces, though some ranking does."""
        possible = self.sample.table.possible[self.sample.forms]
        return float(self.sample.counts @ (possible & ~self.chances.any(axis=1)))


def fit_proportions(
    sample: SampleCounts, chances: Floats, noise: float | None, tolerance: float
) -> Proportions:
    """Fit θ, and ε unless it is given, until a step gains less than ``tolerance``."""
    counts, groups, size = sample.counts, len(sample.features), chances.shape[1]
    total, slips_prior = sample.totals.sum(), constants.SLIPS_PRIOR
    usage, concentration = np.full((groups, size), 1 / size), size * constants.PROPORTIONS_PRIOR
    prior, slipped, before = concentration * usage, counts[~chances.any(axis=1)].sum(), -math.inf
    for step in range(1, constants.EM_STEPS + 1):
        rate = (slips_prior[0] + slipped) / (sum(slips_prior) + total) if noise is None else noise
        rate = max(rate, _NO_NOISE)
        # The E step shares each cell's observations among the grammars and the slips.
        parts, slips = ((1 - rate) * usage)[sample.groups] * chances, rate * sample.slip_chances
        probabilities = parts.sum(axis=1) + slips
        log_likelihoods, scale = counts * np.log(probabilities), counts / probabilities
        used, slipped = sample.by_group(parts * scale[:, None]), (slips * scale).sum()
        if abs((now := log_likelihoods.sum()) - before) < tolerance or step == constants.EM_STEPS:
            break
        if groups > 1:  # each group's prior is centred on the others' proportions
            others = usage.sum(axis=0) - usage + constants.PROPORTIONS_PRIOR
            prior = others * (concentration / (groups - 1 + concentration))
        before, usage = now, used + prior
        usage /= usage.sum(axis=1, keepdims=True)

    evidence = sample.by_group(log_likelihoods) + dirichlet_correction(prior, used, usage)
    if groups > 1:  # average over whether a group mixes the grammars or keeps to one
        alone = sample.by_group(counts[:, None] * np.log((1 - rate) * chances + slips[:, None]))
        alone += np.log(constants.MONOLINGUAL_PRIOR * prior / concentration)
        mixing = evidence + math.log(1 - constants.MONOLINGUAL_PRIOR)
        evidence = np.logaddexp(mixing, np.logaddexp.reduce(alone, axis=1))
        usage = np.exp(alone - evidence[:, None]) + np.exp(mixing - evidence)[:, None] * usage
    if noise is None:
        beta = np.array([[slips_prior], [(slipped, total - slipped)], [(rate, 1 - rate)]])
        evidence = np.append(evidence, dirichlet_correction(*beta))
    return Proportions(sample, chances, usage, float(rate), float(evidence.sum()))


def monolingual_evidence(fit: Proportions) -> float:
    """The evidence for the same grammars if every group keeps to one, and otherwise slips.

    EM can settle on taking slips for a little use of another grammar, which this does not.
    """
    sample, chances, total = fit.sample, fit.chances, fit.sample.totals.sum()
    sizes, prior = fit.usage.sum(axis=0), np.array(constants.SLIPS_PRIOR)
    shares = (sizes + 1) / (sizes + 1).sum()

    def at(rate: float) -> float:
        logs = np.log((1 - rate) * chances + rate * sample.slip_chances[:, None])
        joint = sample.by_group(sample.counts[:, None] * logs) + np.log(shares)
        rates = np.array([rate, 1 - rate])
        correction = dirichlet_correction(prior, total * rates, rates)
        return float(np.logaddexp.reduce(joint, axis=1).sum() + correction)

    best = max(map(at, np.geomspace(0.5 / (total + 1), 0.5, constants.SLIP_RATES).tolist()))
    return best + float(dirichlet_correction(np.ones_like(sizes), sizes, shares))


def dirichlet_correction(prior: Floats, counts: Floats, fitted: Floats) -> Floats:
    """For each row, log P(counts | Dirichlet prior) − log P(counts | fitted proportions)."""
    both = np.array([prior + counts, prior])
    log_beta = _log_gamma(both).sum(axis=-1) - _log_gamma(both.sum(axis=-1))
    correction: Floats = log_beta[0] - log_beta[1] - (counts * np.log(fitted)).sum(axis=-1)
    return correction
