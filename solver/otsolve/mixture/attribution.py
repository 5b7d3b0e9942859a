"""Saying which grammar explains what, however the grammars were found."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from otsolve.mixture.fitting.constants import FINAL_EM_TOLERANCE, MIN_SIZE_PROBABILITY
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import fit_proportions
from otsolve.model.arrays import Floats, Ints
from otsolve.model.erc import Erc
from otsolve.model.results.mixture import Attribution, Component, Size, Usage


class Shares:
    """The ``shares`` of each cell that some grammars explain, as results give them.

    Attributes:
        order: The grammars, heaviest first.
        weights: Their parts of the whole sample, in the order given.
    """

    def __init__(self, sample: SampleCounts, shares: Floats) -> None:
        self._sample, self._shares = sample, shares
        self._used = sample.by_group(shares * sample.counts[:, None])
        totals = self._used.sum(axis=0)
        self.order = np.argsort(-totals.round(9), kind="stable").tolist()
        weights = totals / totals.sum() if totals.any() else np.full(len(totals), 1 / len(totals))
        self.weights = weights.tolist()

    def usage(self) -> tuple[Usage, ...]:
        """The weights within each group, if there are several."""
        sample, weights = self._sample, _normalised(self._used)[:, self.order].tolist()
        groups = zip(sample.features, sample.totals.tolist(), weights, strict=True)
        usage = tuple(Usage(dict(features), total, tuple(own)) for features, total, own in groups)
        return usage if len(usage) > 1 else ()

    def observations(self, whole: SampleCounts) -> tuple[Attribution, ...]:
        """The shares of each cell of ``whole``, which may have features that the fit ignored."""
        sample = self._sample
        numbers = {features: group for group, features in enumerate(sample.features)}
        groups = np.array([numbers[kept] for kept in whole.reduced(sample.names)])[whole.groups]
        width = len(whole.table.forms)
        cells = np.searchsorted(sample.groups * width + sample.forms, groups * width + whole.forms)
        return attributions(whole, self._shares[cells][:, self.order])


class Explanation(Shares):
    """The final fit of categorical grammars, with slips apart from the rest."""

    def __init__(
        self, sample: SampleCounts, grammars: Sequence[OtGrammar], noise: float | None
    ) -> None:
        chances = np.array([sample.table.chances(grammar)[sample.forms] for grammar in grammars])
        self.fit = fit_proportions(sample, chances.T, noise, FINAL_EM_TOLERANCE)
        self._grammars = grammars
        super().__init__(sample, _normalised(self.fit.parts))

    def bases(self, forms: Iterable[Ints]) -> list[tuple[Erc, ...]]:
        """For each grammar, the skeletal basis of some of its forms."""
        table = self._sample.table
        return [table.basis(parses) for parses in map(table.parses_under, self._grammars, forms)]

    def components(self, ercs: Sequence[tuple[Erc, ...]]) -> tuple[Component, ...]:
        """The grammars with their weights, and with these ERCs."""
        named = self._sample.table.tableaux.constraints.ranking
        rankings = [named(grammar.order) for grammar in self._grammars]
        return tuple(Component(rankings[k], self.weights[k], ercs[k]) for k in self.order)

    def noise(self) -> float:
        """The share of the observations that are likely to be slips: 0 if it seems that none is."""
        fit, counts = self.fit, self._sample.counts
        slipped = counts @ (fit.slips / fit.probabilities)
        clean = slipped < 1 and fit.chances.any(axis=1).all()
        return 0.0 if clean else float(slipped / counts.sum())


def sizes_of(scores: Mapping[int, float], found: int, most: int) -> tuple[tuple[Size, ...], bool]:
    """How probable each number of grammars is, and whether the likeliest is within ``most``."""
    total = np.logaddexp.reduce([*scores.values()])
    every = (Size(size, math.exp(score - total)) for size, score in sorted(scores.items()))
    sizes = tuple(s for s in every if s.probability > MIN_SIZE_PROBABILITY or s.grammars == found)
    return sizes, max(sorted(scores), key=scores.__getitem__) <= most


def attributions(sample: SampleCounts, shares: Floats) -> tuple[Attribution, ...]:
    """Each cell of a sample, with the share of it that each grammar explains."""
    tableaux, features = sample.table.tableaux, list(map(dict, sample.features))
    inputs = [tableaux.inputs[t] for t in tableaux.forms.tableau[sample.forms].tolist()]
    outputs = [tableaux.outputs[c] for c in tableaux.forms.first[sample.forms].tolist()]
    noted = [features[group] for group in sample.groups.tolist()]
    counts, possible = sample.counts.tolist(), sample.table.possible[sample.forms].tolist()
    rows = map(tuple, shares.tolist())
    return tuple(map(Attribution, inputs, outputs, counts, noted, rows, possible))


def _normalised(rows: Floats) -> Floats:
    sums = rows.sum(axis=1, keepdims=True)
    return rows / np.where(sums > 0, sums, 1)
