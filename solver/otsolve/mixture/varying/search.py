"""The search for the most probable dialects: hill climbing by split and drop moves.

A group's *score vector* is the gradient of its log likelihood, which points to the weights that
would suit it better. A dialect is split along the principal component of its groups' vectors, or
else loses its most unusual group. EM then moves groups among all of the dialects.
"""

from collections.abc import Iterator

import numpy as np

from otsolve.mixture.fitting.constants import (
    EM_TOLERANCE,
    FINAL_EM_TOLERANCE,
    MIN_GROUPS,
    SPLIT_AXES,
)
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.varying.grammars import FittedGrammar, MaxentFitter
from otsolve.mixture.varying.membership import Dialects, assign, frequencies_of, settle
from otsolve.model.arrays import Bools, Floats
from otsolve.runtime.progress import report


class DialectSearch:
    """One search of a sample, from the grammar that fits it as a whole.

    Attributes:
        scores: The best score seen for each number of dialects.
    """

    def __init__(self, fitter: MaxentFitter, sample: SampleCounts, pooled: FittedGrammar) -> None:
        self.sample, self._fitter = sample, fitter
        self.best = assign(sample, [pooled], np.array([float(len(sample.features))]))
        self.scores = {1: self.best.score}

    def run(self, most: int) -> None:
        """Move to the first better neighbour with no more than ``most`` grammars, while one is."""
        if len(self.sample.features) == 1 or self.sample.totals.max() <= 1:
            return  # tokens that nothing ties together show only the average of the dialects
        while better := next((d for d in self._neighbours() if self._improves(d, most)), None):
            self.best = better
            report("grammars found", len(better.grammars))
        self.best = settle(self._fitter, self.sample, self.best, FINAL_EM_TOLERANCE)

    def _improves(self, dialects: Dialects, most: int) -> bool:
        return len(dialects.grammars) <= most and dialects.score > self.best.score + EM_TOLERANCE

    def _neighbours(self) -> Iterator[Dialects]:
        for moves in self._splits(), self._drops():
            for start in moves:
                found = settle(self._fitter, self.sample, start, EM_TOLERANCE, self.best.score)
                size = len(found.grammars)
                self.scores[size] = max(self.scores.get(size, found.score), found.score)
                yield found

    def _splits(self) -> Iterator[Dialects]:
        grammars, membership = self.best.grammars, self.best.membership
        cuts = [(*cut, k) for k in range(len(grammars)) for cut in self._cuts(k)]
        for _, side, k in sorted(cuts, key=lambda cut: -cut[0]):
            halves = membership[:, k] * np.array([side, ~side])
            if halves.sum(axis=1).min() > MIN_GROUPS:
                heard = (frequencies_of(self.sample, half) for half in halves)
                new = [self._fitter.fit(own, grammars[k].weights, afresh=True) for own in heard]
                sizes = np.append(np.delete(membership.sum(axis=0), k), halves.sum(axis=1))
                yield assign(self.sample, [*grammars[:k], *grammars[k + 1 :], *new], sizes)

    def _drops(self) -> Iterator[Dialects]:
        grammars, sizes = self.best.grammars, self.best.membership.sum(axis=0)
        for k in range(len(grammars)) if len(grammars) > 2 else ():
            yield assign(self.sample, [*grammars[:k], *grammars[k + 1 :]], np.delete(sizes, k))

    def _cuts(self, k: int) -> list[tuple[float, Bools]]:
        """Ways to divide a dialect's groups, each with the score test's estimate of its gain."""
        sample, grammar, members = self.sample, self.best.grammars[k], self.best.membership[:, k]
        slopes = self._fitter.slopes(grammar)
        vectors = np.array([sample.by_group(sample.counts * s[sample.forms]) for s in slopes]).T
        whitened = vectors @ grammar.axes / np.sqrt(1 + grammar.curvatures)
        vectors, tokens = members[:, None] * whitened, members * sample.totals
        vectors -= np.outer(tokens / tokens.sum(), vectors.sum(axis=0))  # the prior's own pull
        standard = vectors / np.sqrt(sample.totals)[:, None]
        axes = np.linalg.svd(standard, full_matrices=False)[2][:SPLIT_AXES]
        unusual = np.arange(len(members)) == (standard**2).sum(axis=1).argmax()
        sides = [unusual, *(standard @ axes.T > 0).T]
        distinct = {
            (side ^ side[members.argmax()])[members > 0.5].tobytes(): side for side in sides
        }
        return [(_gain(vectors, tokens, side), side) for side in distinct.values()]


def _gain(vectors: Floats, tokens: Floats, side: Bools) -> float:
    share = tokens[side].sum() / tokens.sum()
    return float((vectors[side].sum(axis=0) ** 2).sum() / max(2 * share * (1 - share), 1e-9))
