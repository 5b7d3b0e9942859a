"""Saying which grammar explains what, however the grammars were found."""

from collections.abc import Sequence

import numpy as np

from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import Proportions
from otsolve.model.arrays import Floats
from otsolve.model.erc import Erc
from otsolve.model.results.mixture import Attribution, Component, Usage


class Explanation:
    """A fit as results give it: heaviest grammar first, and slips apart from the rest."""

    def __init__(
        self, fit: Proportions, grammars: Sequence[OtGrammar], ercs: Sequence[tuple[Erc, ...]]
    ) -> None:
        self._fit, self._sample = fit, fit.sample
        shares = _normalised(fit.parts)
        self._used = fit.sample.by_group(shares * fit.sample.counts[:, None])
        self._order = np.argsort(-self._used.sum(axis=0).round(9), kind="stable")
        self._found = [(grammars[k].order, ercs[k]) for k in self._order.tolist()]

    def grammars(self) -> tuple[Component, ...]:
        """The grammars, with their weights."""
        totals, constraints = self._used.sum(axis=0), self._sample.table.tableaux.constraints
        weights = (totals / totals.sum() if totals.any() else totals + 1 / len(totals))[self._order]
        return tuple(
            Component(constraints.ranking(order), weight, ercs)
            for (order, ercs), weight in zip(self._found, weights.tolist(), strict=True)
        )

    def noise(self) -> float:
        """The share of the observations that are likely to be slips: 0 if it seems that none is."""
        fit, counts = self._fit, self._sample.counts
        slipped = counts @ (fit.slips / fit.probabilities)
        clean = slipped < 1 and fit.chances.any(axis=1).all()
        return 0.0 if clean else float(slipped / counts.sum())

    def log_likelihood(self) -> float:
        """That of the outputs, given the inputs and the features."""
        return float(self._sample.counts @ np.log(self._fit.probabilities))

    def usage(self) -> tuple[Usage, ...]:
        """The weights within each group, if there are several."""
        sample, weights = self._sample, _normalised(self._used)[:, self._order].tolist()
        groups = zip(
            map(dict, sample.features), sample.totals.tolist(), map(tuple, weights), strict=True
        )
        return tuple(Usage(*group) for group in groups) if len(weights) > 1 else ()

    def observations(self, whole: SampleCounts) -> tuple[Attribution, ...]:
        """The shares of each cell of ``whole``, which may have features that the fit ignored."""
        sample = self._sample
        numbers = {features: group for group, features in enumerate(sample.features)}
        groups = np.array([numbers[kept] for kept in whole.reduced(sample.names)])[whole.groups]
        width = len(whole.table.forms)
        cells = np.searchsorted(sample.groups * width + sample.forms, groups * width + whole.forms)
        return attributions(whole, _normalised(self._fit.parts)[cells][:, self._order].tolist())


def attributions(
    sample: SampleCounts, shares: Sequence[Sequence[float]]
) -> tuple[Attribution, ...]:
    """Each cell of a sample, with the share of it that each grammar explains."""
    tableaux, features = sample.table.tableaux, list(map(dict, sample.features))
    return tuple(
        map(
            Attribution,
            map(tableaux.inputs.__getitem__, tableaux.forms.tableau[sample.forms].tolist()),
            map(tableaux.outputs.__getitem__, tableaux.forms.first[sample.forms].tolist()),
            sample.counts.tolist(),
            map(features.__getitem__, sample.groups.tolist()),
            map(tuple, shares),
            sample.table.possible[sample.forms].tolist(),
        )
    )


def _normalised(rows: Floats) -> Floats:
    sums = rows.sum(axis=1, keepdims=True)
    return rows / np.where(sums > 0, sums, 1)
