"""Which dialect each group speaks: a latent class model, fitted by EM.

Group s speaks dialect k with probability πₖ, and then all of its speech comes from that grammar:

    P(sample) = Πₛ Σₖ πₖ Π_f Pₖ(f) ^ nₛ_f

π has a uniform prior. It and the weights are integrated out as by Cheeseman and Stutz (1996).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otsolve.mixture.fitting import constants
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.proportions import dirichlet_correction
from otsolve.mixture.varying.grammars import FittedGrammar, MaxentFitter
from otsolve.mixture.varying.prior import log_occam_factor
from otsolve.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Dialects:
    """Grammars, and who speaks which.

    Attributes:
        membership: Groups by grammars: the posterior probability that it is the group's.
        score: The log of the joint probability of this many grammars and the sample.
    """

    grammars: Sequence[FittedGrammar]
    membership: Floats
    log_likelihood: float
    score: float


def assign(sample: SampleCounts, grammars: Sequence[FittedGrammar], sizes: Floats) -> Dialects:
    """The E step, for dialects that had ``sizes`` groups each."""
    proportions, size = (sizes + 1) / (sizes + 1).sum(), len(grammars)
    own = [sample.by_group(sample.counts * each.log_chances[sample.forms]) for each in grammars]
    joint = np.transpose(own) + np.log(proportions)
    of_groups = np.logaddexp.reduce(joint, axis=1)
    membership, log_likelihood = np.exp(joint - of_groups[:, None]), float(of_groups.sum())
    score = log_likelihood + log_occam_factor(grammars)
    score += float(dirichlet_correction(np.ones(size), membership.sum(axis=0), proportions))
    score += math.lgamma(size + 1)  # a set of grammars can be listed in size! orders
    score += (size - 1) * math.log(constants.DIALECT_ODDS)
    return Dialects(grammars, membership, log_likelihood, float(score))


def frequencies_of(sample: SampleCounts, members: Floats) -> Floats:
    """How often each form was heard from groups that count for so much each."""
    return sample.table.by_form(sample.forms, sample.counts * members[sample.groups])


def settle(
    fitter: MaxentFitter,
    sample: SampleCounts,
    dialects: Dialects,
    tolerance: float,
    rival: float = -math.inf,
) -> Dialects:
    """Alternate the steps until they gain under ``tolerance``, or too little to catch a rival."""
    for _ in range(constants.EM_STEPS):
        before, sizes = dialects, dialects.membership.sum(axis=0)
        spoken = np.flatnonzero(sizes > constants.MIN_GROUPS).tolist()
        grammars = [before.grammars[k] for k in spoken]
        for place, members in enumerate(before.membership.T[spoken]):
            heard, old = frequencies_of(sample, members), grammars[place]
            if np.abs(heard - old.frequencies).sum() > tolerance:
                grammars[place] = fitter.fit(heard, old.weights, afresh=False)
        dialects = assign(sample, grammars, sizes[spoken])
        gain = abs(dialects.score - before.score)
        done = gain < tolerance or dialects.score + constants.PATIENCE * gain < rival
        if done and dialects.membership.sum(axis=0).min() > constants.MIN_GROUPS:
            break
    return dialects
