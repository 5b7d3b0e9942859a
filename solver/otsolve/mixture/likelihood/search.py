"""The search for the set of grammars that is most probable, given a sample.

It is hill climbing: grammars from ``proposals`` are added, split, replaced and dropped for as long
as the score of ``scoring`` rises. No typology is listed, so a system may be of any size.
"""

import math
from collections.abc import Iterator
from heapq import nlargest
from itertools import combinations

import numpy as np

from otsolve.mixture.fitting.constants import LOOKAHEAD, REMOVALS, SHORTLIST
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.likelihood.consensus import by_expected_error, gibbs_draws
from otsolve.mixture.likelihood.prior import most_typical
from otsolve.mixture.likelihood.proposals import Proposer
from otsolve.mixture.likelihood.scoring import Hypothesis, Scorer, score_of
from otsolve.runtime.progress import report


class MixtureSearch:
    """One search of a sample, for no more than ``most`` grammars."""

    def __init__(self, sample: SampleCounts, noise: float | None, most: int, seed: int) -> None:
        self.sample, self.scorer, self._most = sample, Scorer(sample, noise), most
        self._random = np.random.default_rng(seed % (1 << 64))
        self._proposer, self._scored = Proposer(sample, self._random), self.scorer.scored
        self._improved: dict[Hypothesis, Hypothesis] = {}

    def run(self) -> Hypothesis:
        """The most probable hypothesis that is found."""
        proposer = self._proposer
        singles = (self._scored([grammar]) for grammar in proposer.propose(self.sample.counts))
        best = self._climb(max(singles, key=score_of))
        if not proposer.climbing and best.fit.missed:  # the pool may lack a rare language
            proposer.climbing = True
            self._improved.clear()
            best = self._climb(best)
        one_may_do = proposer.climbing and (len(best.grammars) > 1 or best.fit.missed)
        if one_may_do and (sole := proposer.sole_grammar()):
            best = max(best, self._scored([sole]), key=score_of)
        return best

    def generalize(self, best: Hypothesis) -> Hypothesis:
        """A hypothesis that explains as much, with less expected error on unobserved inputs."""
        table, pool, proposer = self.sample.table, self.sample.table.pool, self._proposer
        scores = np.array([proposer.pool_scores(g) for g in proposer.replacement_gains(best.fit)])
        numbers = np.unique(np.argsort(-scores, kind="stable")[:, :SHORTLIST]).tolist()
        pooled = {pool.grammar(number): math.log(pool.shares[number]) for number in numbers}
        if len(self.sample.features) == 1:  # with groups, the posterior is already narrow
            best = self._consensus(best, pooled)
        # A climb ends at an arbitrary one of the rankings that fit, unlike a draw from the pool.
        typical = [
            grammar if grammar in pooled else most_typical(table, grammar, forms)
            for grammar, forms in zip(best.grammars, best.fit.forms_explained, strict=True)
        ]
        return self._scored(typical)

    def _consensus(self, best: Hypothesis, pooled: dict[OtGrammar, float]) -> Hypothesis:
        """The set near ``best`` of least expected error that produces as many observations."""
        sample, table = self.sample, self.sample.table
        own = map(self.scorer.log_prior, best.grammars, best.fit.forms_explained)
        log_priors = dict(zip(best.grammars, own, strict=True)) | pooled
        from_pool = {grammar: grammar for grammar in pooled}  # its ranking is not a climb's end
        shortlist = [from_pool.get(grammar, grammar) for grammar in log_priors]
        chances = np.array(list(map(table.chances, shortlist)))
        of_cells, needed = chances[:, sample.forms], sample.counts @ best.fit.chances.any(axis=1)
        draws = gibbs_draws(best.fit, of_cells, np.array([*log_priors.values()]), self._random)
        for chosen in by_expected_error(draws, chances > 0, table.forms.starts):
            produced = sample.counts @ of_cells[chosen].any(axis=0)
            if len(set(chosen)) <= self._most and produced >= needed:
                return self._scored([shortlist[n] for n in chosen])
        return best

    def _climb(self, best: Hypothesis) -> Hypothesis:
        """Move to the first better neighbour, until there is none."""
        while True:
            report("grammars found", len(best.grammars))
            allowed = (h for h in self._neighbours(best) if len(h.grammars) <= self._most)
            better = next((h for h in allowed if h.score > best.score), None)
            if better is None:
                return best
            best = better

    def _neighbours(self, best: Hypothesis) -> Iterator[Hypothesis]:
        """Refined hypotheses: with more grammars, and then with one fewer than each of those."""
        path = [self._refine(best)]
        yield path[0]
        while len(path) == 1 or (len(path) <= LOOKAHEAD and path[-1].fit.missed):
            path.append(max(map(self._refine, self._additions(path[-1])), key=score_of))
            yield path[-1]
        for hypothesis in reversed(path):
            if size := len(hypothesis.grammars) - 1:
                fewer = map(self._scored, combinations(hypothesis.grammars, size))
                promising = nlargest(REMOVALS, (h for h in fewer if h not in path), key=score_of)
                yield from map(self._refine, promising)

    def _additions(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """With a grammar for an equal share of the sample, for what is missed, or for one group."""
        sample, fit, proposer = self.sample, hypothesis.fit, self._proposer
        shares = [1 / (len(hypothesis.grammars) + 1)]
        if 0 < (missed := fit.missed / sample.totals.sum()) < shares[0] / 2:
            shares.append(missed / 2)
        objectives = [proposer.addition_gains(fit, share) for share in shares]
        if len(sample.features) > 1:
            in_group = sample.groups == (group := proposer.worst_fitted_group(fit))
            objectives.append(for_group := in_group * proposer.addition_gains(fit, 1))
            # A split move replaces the group's main grammar with one for the group and one for its
            # other users. Each loses half a unit for a cell of the other's, so that they differ.
            k = int(fit.usage[group].argmax())
            for_others = ~in_group * proposer.replacement_gains(fit)[k]
            halves = for_group - (for_others > 1) / 2, for_others - in_group / 2
            split = [next(proposer.propose(gains)) for gains in halves]
            yield self._scored(hypothesis.replacing(k, *split))
        for gains in objectives:
            larger = ([*hypothesis.grammars, new] for new in proposer.propose(gains))
            yield max(map(self._scored, larger), key=score_of)

    def _refine(self, hypothesis: Hypothesis) -> Hypothesis:
        """Replace one grammar at a time, for as long as that helps."""
        while True:
            if hypothesis not in self._improved:
                better = (h for h in self._replacements(hypothesis) if h.score > hypothesis.score)
                self._improved[hypothesis] = next(better, hypothesis)
            if self._improved[hypothesis] is hypothesis:
                return hypothesis
            hypothesis = self._improved[hypothesis]

    def _replacements(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        gains = self._proposer.replacement_gains(hypothesis.fit)
        for k in self._random.permutation(len(gains)).tolist():
            for grammar in self._proposer.propose(gains[k], hypothesis.grammars[k]):
                yield self._scored(hypothesis.replacing(k, grammar))
