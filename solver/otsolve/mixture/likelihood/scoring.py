"""The score of a set of grammars: the log of its joint probability with the sample.

That is the evidence of ``proportions``, the log prior of each grammar, and a prior on the set.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from otsolve.mixture.likelihood.prior import log_share
from otsolve.mixture.proportions import Proportions, fit_proportions
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Language
from otsolve.model.arrays import Floats, Ints

_IDLE = 0.25
"""A grammar that explains less of an observation than this is no part of the mixture."""
_OWNED = 0.9
_OWNED_ODDS = 4.0
"""How much likelier a further grammar is if some group uses it for ``_OWNED`` of its speech."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Grammars, their fit, and their score."""

    languages: tuple[Language, ...]
    fit: Proportions
    score: float

    def replacing(self, k: int, *languages: Language) -> list[Language]:
        """The grammars, with these in place of the kth."""
        return [*self.languages[:k], *languages, *self.languages[k + 1 :]]


score_of = attrgetter("score")


class Scorer:
    """Scores each set of grammars once, and remembers the best of each size."""

    def __init__(self, sample: Sample, noise: float | None) -> None:
        self._sample, self._noise = sample, noise
        self._known: dict[tuple[bytes, ...], Hypothesis] = {}
        self._shares: dict[tuple[bytes, bytes], float] = {}
        self._chances: dict[bytes, Floats] = {}
        self.best_of_size: dict[int, Hypothesis] = {}

    def weigh(self, languages: Sequence[Language]) -> Hypothesis:
        """The hypothesis that has these grammars, less any that repeat or are idle."""
        distinct = dict(sorted({language.key: language for language in languages}.items()))
        if (key := tuple(distinct)) not in self._known:
            self._known[key] = self._hypothesis(tuple(distinct.values()))
        return self._known[key]

    def log_prior(self, language: Language, forms: Ints) -> float:
        """That of a grammar which answers for these forms."""
        if (key := (language.key, forms.tobytes())) not in self._shares:
            self._shares[key] = log_share(self._sample.space, language, forms)
        return self._shares[key]

    def _hypothesis(self, languages: tuple[Language, ...]) -> Hypothesis:
        size, chances = len(languages), np.array(list(map(self._chances_of, languages)))
        fit = fit_proportions(self._sample, chances.T, self._noise)
        if size > 1 and (used := fit.explained.sum(axis=0)).min() < _IDLE:
            return self.weigh([languages[k] for k in used.argsort(kind="stable")[1:]])
        owned = int((fit.usage.max(axis=0) > _OWNED).sum())
        score = fit.evidence + sum(map(self.log_prior, languages, fit.claims))
        score += math.lgamma(size + 1)  # all sizes are alike, and a set has this many orders
        score += max(owned - 1, 0) * math.log(_OWNED_ODDS)
        found = Hypothesis(languages, fit, score)
        self.best_of_size[size] = max(self.best_of_size.get(size, found), found, key=score_of)
        return found

    def _chances_of(self, language: Language) -> Floats:
        if language.key not in self._chances:
            self._chances[language.key] = self._sample.space.chances(language)[self._sample.forms]
        return self._chances[language.key]
