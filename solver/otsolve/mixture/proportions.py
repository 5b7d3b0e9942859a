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

from otsolve.mixture.sample import Sample
from otsolve.model.arrays import Floats, Ints

_EVENNESS = 3.0
"""The Dirichlet prior on proportions, in observations for each grammar."""
_SLIPS, _FAITHFUL = 0.1, 20.0
"""The Beta prior on the rate of slips, in observations."""
_MONOLINGUAL = 0.8
"""The prior probability that one of several groups keeps to one grammar."""
_NO_NOISE = 1e-100
"""Stands for a rate of 0, so that fewer misses still make a better fit."""
_CLAIM = 0.1
"""A grammar answers for a form once it explains this much of an observation of it."""
_STEPS = 500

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

    sample: Sample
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
    def explained(self) -> Floats:
        """Cells by grammars: the observations that the grammar explains. A fraction counts as 1."""
        whole = self.parts.sum(axis=1) + self.slips
        explained: Floats = self.parts * (np.maximum(self.sample.counts, 1) / whole)[:, None]
        return explained

    @cached_property
    def claims(self) -> list[Ints]:
        """The overt forms that each grammar answers for."""
        by_form = (self.sample.space.by_form(self.sample.forms, own) for own in self.explained.T)
        return [np.flatnonzero(explained > _CLAIM) for explained in by_form]

    @cached_property
    def missed(self) -> float:
        """The observations that none of the grammars produces, though some ranking does."""
        possible = self.sample.space.possible[self.sample.forms]
        return float(self.sample.counts @ (possible & ~self.chances.any(axis=1)))


def fit_proportions(
    sample: Sample, chances: Floats, noise: float | None, tolerance: float = 0.02
) -> Proportions:
    """Fit θ, and ε unless it is given, until a step gains less than ``tolerance``."""
    counts, groups, size = sample.counts, len(sample.features), chances.shape[1]
    total, missed = sample.totals.sum(), counts[~chances.any(axis=1)].sum()
    usage = np.full((groups, size), 1 / size)
    prior, slipped, before = size * _EVENNESS * usage, missed, -math.inf
    for step in range(_STEPS):
        rate = (_SLIPS + slipped) / (_SLIPS + _FAITHFUL + total) if noise is None else noise
        rate = max(rate, _NO_NOISE)
        parts = ((1 - rate) * usage)[sample.groups] * chances
        slips = rate * sample.slip_chances
        whole = parts.sum(axis=1) + slips
        fits, scale = counts * np.log(whole), counts / whole
        used, slipped = sample.by_group(parts * scale[:, None]), (slips * scale).sum()
        if abs((now := fits.sum()) - before) < tolerance or step == _STEPS - 1:
            break
        if groups > 1:  # a group is expected to be like the others
            others = usage.sum(axis=0) - usage + _EVENNESS
            prior = others * (size * _EVENNESS / (groups - 1 + size * _EVENNESS))
        before, usage = now, used + prior
        usage /= usage.sum(axis=1, keepdims=True)

    evidence = sample.by_group(fits) + _integration(prior, used, usage)
    if groups > 1:
        alone = sample.by_group(counts[:, None] * np.log((1 - rate) * chances + slips[:, None]))
        alone += np.log(_MONOLINGUAL * prior / (size * _EVENNESS))
        mixing = evidence + math.log(1 - _MONOLINGUAL)
        evidence = np.logaddexp(mixing, np.logaddexp.reduce(alone, axis=1))
        usage = np.exp(alone - evidence[:, None]) + np.exp(mixing - evidence)[:, None] * usage
    if noise is None:
        beta = np.array([[[_SLIPS, _FAITHFUL]], [[slipped, total - slipped]], [[rate, 1 - rate]]])
        evidence = np.append(evidence, _integration(*beta))
    return Proportions(sample, chances, usage, float(rate), float(evidence.sum()))


def _integration(prior: Floats, counts: Floats, fitted: Floats) -> Floats:
    """For each row, log P(counts | Dirichlet prior) − log P(counts | fitted proportions)."""
    both = np.array([prior + counts, prior])
    log_beta = _log_gamma(both).sum(axis=2) - _log_gamma(both.sum(axis=2))
    correction: Floats = log_beta[0] - log_beta[1] - (counts * np.log(fitted)).sum(axis=1)
    return correction
