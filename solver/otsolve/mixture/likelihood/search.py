"""The search for the set of grammars that is most probable, given a sample.

Grammars from ``proposals`` are added, replaced and dropped for as long as the score of ``scoring``
rises. No typology is listed, so the search is the same for a system of any size.
"""

import math
from collections.abc import Iterator
from heapq import nlargest
from itertools import combinations

import numpy as np

from otsolve.mixture.likelihood.consensus import by_risk, visit
from otsolve.mixture.likelihood.prior import most_typical
from otsolve.mixture.likelihood.proposals import Proposer
from otsolve.mixture.likelihood.scoring import Hypothesis, Scorer, score_of
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Language
from otsolve.runtime.progress import report

_LOOKAHEAD = 2
"""Grammars that are added in a row, though none pays, while observations are missed."""
_REMOVALS = 2
"""The ways to drop a grammar that are worth polishing."""
_SHORTLIST = 20
"""Alternatives from the pool to each grammar that was found."""


class Search:
    """One search of a sample, for no more than ``most`` grammars."""

    def __init__(self, sample: Sample, noise: float | None, most: int, seed: int) -> None:
        self.sample, self.scorer, self._most = sample, Scorer(sample, noise), most
        self._random = np.random.default_rng(seed % (1 << 64))
        self._proposer, self._weigh = Proposer(sample, self._random), self.scorer.weigh
        self._replaced: dict[Hypothesis, Hypothesis] = {}

    def run(self) -> Hypothesis:
        """The most probable hypothesis that is found."""
        first = self._proposer.grant(self.sample.counts)
        best = self._ascend(max((self._weigh([language]) for language in first), key=score_of))
        if not self._proposer.climbing and best.fit.missed:  # the pool may lack a rare language
            self._proposer.climbing = True
            self._replaced.clear()
            best = self._ascend(best)
        doubtful = self._proposer.climbing and (len(best.languages) > 1 or best.fit.missed)
        if doubtful and (sole := self._proposer.sole_grammar()):
            best = max(best, self._weigh([sole]), key=score_of)
        return best

    def settle(self, best: Hypothesis) -> Hypothesis:
        """A hypothesis that explains as much, and is safer where the sample is silent."""
        space = self.sample.space
        totals = np.array(
            list(map(self._proposer.pool_totals, self._proposer.of_members(best.fit)))
        )
        numbers = np.unique(np.argsort(-totals, kind="stable")[:, :_SHORTLIST]).tolist()
        priors = [(space.pool.language(n), math.log(space.pool.shares[n])) for n in numbers]
        pooled = {language.key: (language, prior) for language, prior in priors}
        if len(self.sample.features) == 1:  # groups leave little doubt about who says what
            best = self._consensus(best, pooled)
        # Where a climb ended is an accident, unlike a language that the pool holds.
        typical = [
            language if language.key in pooled else most_typical(space, language, forms)
            for language, forms in zip(best.languages, best.fit.claims, strict=True)
        ]
        return self._weigh(typical)

    def _consensus(
        self, best: Hypothesis, pooled: dict[bytes, tuple[Language, float]]
    ) -> Hypothesis:
        sample, space = self.sample, self.sample.space
        own = {
            language.key: (language, self.scorer.log_prior(language, forms))
            for language, forms in zip(best.languages, best.fit.claims, strict=True)
        }
        shortlist, log_priors = zip(*(own | pooled).values(), strict=True)
        chances = np.array(list(map(space.chances, shortlist)))
        heard, needed = chances[:, sample.forms], sample.counts @ best.fit.chances.any(axis=1)
        visited = visit(best.fit, heard, np.array(log_priors), self._random)
        for chosen in by_risk(visited, chances > 0, space.tableaux.forms.starts[:-1]):
            if (
                len(set(chosen)) <= self._most
                and sample.counts @ heard[chosen].any(axis=0) >= needed
            ):
                return self._weigh([shortlist[n] for n in chosen])
        return best

    def _ascend(self, best: Hypothesis) -> Hypothesis:
        while True:
            report("grammars found", len(best.languages))
            allowed = (h for h in self._neighbours(best) if len(h.languages) <= self._most)
            better = next((h for h in allowed if h.score > best.score), None)
            if better is None:
                return best
            best = better

    def _neighbours(self, best: Hypothesis) -> Iterator[Hypothesis]:
        """Polished hypotheses: with more grammars, and then with fewer than each of those."""
        path = [self._polish(best)]
        yield path[0]
        while len(path) == 1 or (len(path) <= _LOOKAHEAD and path[-1].fit.missed):
            path.append(max(map(self._polish, self._additions(path[-1])), key=score_of))
            yield path[-1]
        for hypothesis in reversed(path):
            if size := len(hypothesis.languages) - 1:
                fewer = map(self._weigh, combinations(hypothesis.languages, size))
                promising = nlargest(_REMOVALS, (h for h in fewer if h not in path), key=score_of)
                yield from map(self._polish, promising)

    def _additions(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """With a grammar for an equal share of the sample, for what is missed, or for one group."""
        sample, fit, proposer = self.sample, hypothesis.fit, self._proposer
        shares = [1 / (len(hypothesis.languages) + 1)]
        if 0 < (missed := fit.missed / sample.totals.sum()) < shares[0] / 2:
            shares.append(missed / 2)
        wishes = [proposer.of_newcomer(fit, share) for share in shares]
        if len(sample.features) > 1:
            own = sample.groups == (group := proposer.worst_served(fit))
            wishes.append(alone := own * proposer.of_newcomer(fit, 1))
            # Or the group parts company: its grammar gives way to two, each shunning the other.
            k = int(fit.usage[group].argmax())
            others = ~own * proposer.of_members(fit)[k]
            apart = alone - (others > 1) / 2, others - own / 2
            yield self._weigh(hypothesis.replacing(k, *(next(proposer.grant(w)) for w in apart)))
        for wish in wishes:
            larger = ([*hypothesis.languages, new] for new in proposer.grant(wish))
            yield max(map(self._weigh, larger), key=score_of)

    def _polish(self, hypothesis: Hypothesis) -> Hypothesis:
        """Replace one grammar at a time, for as long as that helps."""
        while True:
            if hypothesis not in self._replaced:
                better = (h for h in self._replacements(hypothesis) if h.score > hypothesis.score)
                self._replaced[hypothesis] = next(better, hypothesis)
            if self._replaced[hypothesis] is hypothesis:
                return hypothesis
            hypothesis = self._replaced[hypothesis]

    def _replacements(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        wishes = self._proposer.of_members(hypothesis.fit)
        for k in self._random.permutation(len(wishes)).tolist():
            for language in self._proposer.grant(wishes[k], hypothesis.languages[k]):
                yield self._weigh(hypothesis.replacing(k, language))
