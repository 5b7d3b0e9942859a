"""Saying which grammar explains what, however the grammars were found."""

from collections.abc import Iterable, Sequence

import numpy as np

from otsolve.mixture.fitting.constants import FINAL_EM_TOLERANCE
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import fit_proportions
from otsolve.model.arrays import Floats, Ints
from otsolve.model.erc import Erc
from otsolve.model.results.mixture import Attribution, Component, Usage


class Explanation:
    """The final fit, as results give it: heaviest grammar first, and slips apart from the rest."""

    def __init__(
        self, sample: SampleCounts, grammars: Sequence[OtGrammar], noise: float | None
    ) -> None:
        self._sample, self._grammars = sample, grammars
        chances = np.array([sample.table.chances(grammar)[sample.forms] for grammar in grammars])
        self.fit = fit_proportions(sample, chances.T, noise, FINAL_EM_TOLERANCE)
        self._shares = _normalised(self.fit.parts)
        self._used = sample.by_group(self._shares * sample.counts[:, None])
        self._order = np.argsort(-self._used.sum(axis=0).round(9), kind="stable").tolist()

    def bases(self, forms: Iterable[Ints]) -> list[tuple[Erc, ...]]:
        """For each grammar, the skeletal basis of some of its forms."""
        table = self._sample.table
        return [table.basis(parses) for parses in map(table.parses_under, self._grammars, forms)]

    def components(self, ercs: Sequence[tuple[Erc, ...]]) -> tuple[Component, ...]:
        """The grammars with their weights, and with these ERCs."""
        totals, named = self._used.sum(axis=0), self._sample.table.tableaux.constraints.ranking
        weights = (totals / totals.sum() if totals.any() else totals + 1 / len(totals)).tolist()
        rankings = [named(grammar.order) for grammar in self._grammars]
        return tuple(Component(rankings[k], weights[k], ercs[k]) for k in self._order)

    def noise(self) -> float:
        """The share of the observations that are likely to be slips: 0 if it seems that none is."""
        fit, counts = self.fit, self._sample.counts
        slipped = counts @ (fit.slips / fit.probabilities)
        clean = slipped < 1 and fit.chances.any(axis=1).all()
        return 0.0 if clean else float(slipped / counts.sum())

    def usage(self) -> tuple[Usage, ...]:
        """The weights within each group, if there are several."""
        sample, weights = self._sample, _normalised(self._used)[:, self._order].tolist()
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
        return attributions(whole, self._shares[cells][:, self._order])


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
