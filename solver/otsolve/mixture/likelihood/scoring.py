"""The score of a set of grammars: the log of its joint probability with the sample.

That is the evidence of ``proportions``, the log prior of each grammar, and a prior on the set.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import numpy as np

from otsolve.mixture.fitting import constants
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import Proportions, fit_proportions
from otsolve.mixture.likelihood.prior import log_share
from otsolve.model.arrays import Ints


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Grammars, their fit, and their score."""

    grammars: tuple[OtGrammar, ...]
    fit: Proportions
    score: float

    def replacing(self, k: int, *grammars: OtGrammar) -> list[OtGrammar]:
        """The grammars, with these in place of the kth."""
        return [*self.grammars[:k], *grammars, *self.grammars[k + 1 :]]


score_of = attrgetter("score")


class Scorer:
    """Scores each set of grammars once, and remembers the best of each size."""

    def __init__(self, sample: SampleCounts, noise: float | None) -> None:
        self._sample, self._noise = sample, noise
        self._known: dict[tuple[OtGrammar, ...], Hypothesis] = {}
        self._shares: dict[tuple[OtGrammar, bytes], float] = {}
        self._chances = cache(lambda grammar: sample.table.chances(grammar)[sample.forms])
        self.best_of_size: dict[int, Hypothesis] = {}

    def scored(self, grammars: Sequence[OtGrammar]) -> Hypothesis:
        """The hypothesis that has these grammars, less any that repeat or explain nothing."""
        distinct = tuple(sorted(dict.fromkeys(reversed(grammars))))  # of equals, the last stays
        if distinct not in self._known:
            self._known[distinct] = self._hypothesis(distinct)
        return self._known[distinct]

    def log_prior(self, grammar: OtGrammar, forms: Ints) -> float:
        """That of a grammar which answers for these forms."""
        if (key := (grammar, forms.tobytes())) not in self._shares:
            self._shares[key] = log_share(self._sample.table, grammar, forms)
        return self._shares[key]

    def _hypothesis(self, grammars: tuple[OtGrammar, ...]) -> Hypothesis:
        size, chances = len(grammars), np.array(list(map(self._chances, grammars)))
        fit = fit_proportions(self._sample, chances.T, self._noise, constants.EM_TOLERANCE)
        used = fit.explained.sum(axis=0)
        if size > 1 and used.min() < constants.MIN_EXPLAINED_IN_ALL:
            return self.scored([grammars[k] for k in used.argsort(kind="stable")[1:]])
        owned = int((fit.usage.max(axis=0) > constants.OWN_GRAMMAR_SHARE).sum())
        score = fit.evidence + sum(map(self.log_prior, grammars, fit.forms_explained))
        score += math.lgamma(size + 1)  # a set of grammars can be listed in size! orders
        score += max(owned - 1, 0) * math.log(constants.OWN_GRAMMAR_ODDS)
        found = Hypothesis(grammars, fit, score)
        self.best_of_size[size] = max(self.best_of_size.get(size, found), found, key=score_of)
        return found
