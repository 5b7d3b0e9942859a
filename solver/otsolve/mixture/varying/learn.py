"""The most probable mixture of MaxEnt grammars, as a result."""

from collections.abc import Sequence

import numpy as np

from otsolve.maxent.optimize.penalty import by_name
from otsolve.mixture.attribution import Shares, sizes_of
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.varying.grammars import MaxentFitter
from otsolve.mixture.varying.search import DialectSearch
from otsolve.model.project import Project
from otsolve.model.results.mixture import Component, Mixture
from otsolve.model.tableaux import Tableaux
from otsolve.selection.declared import sample_of


class VaryingMixture:
    """The best dialects, under the best choice of features.

    Attributes:
        size: How many there are.
        score: The log of their joint probability with the sample.
    """

    def __init__(
        self,
        data: Tableaux | Project,
        whole: SampleCounts,
        seed: int,
        names: Sequence[str] | None,
        most: int,
    ) -> None:
        self._whole, self._most = whole, most
        self._fitter = fitter = MaxentFitter(whole.table, sample_of(data), seed)
        pooled = fitter.fit(whole.table.by_form(whole.forms, whole.counts), None, afresh=True)
        searches = [DialectSearch(fitter, some, pooled) for some in whole.groupings(names)]
        for search in searches:
            search.run(most)
        self._search = max(searches, key=lambda search: search.best.score)
        self.size, self.score = len(self._search.best.grammars), self._search.best.score

    def mixture(self) -> Mixture:
        """The result."""
        sample, best = self._search.sample, self._search.best
        constraints = sample.table.tableaux.constraints
        shares = Shares(sample, best.membership[sample.groups])
        heaviest_first = [best.grammars[k] for k in shares.order]
        grammars = tuple(
            Component(
                constraints.ranking(np.argsort(-grammar.weights.round(6), kind="stable").tolist()),
                shares.weights[k],
                ercs=(),
                weights=by_name(constraints, grammar.weights),
                predictions=tuple(self._fitter.predictions(grammar)),
            )
            for k, grammar in zip(shares.order, heaviest_first, strict=True)
        )
        sizes, converged = sizes_of(self._search.scores, len(grammars), self._most)
        return Mixture(
            "likelihood",
            constraints.names,
            grammars,
            0.0,
            best.log_likelihood,
            sizes,
            shares.usage(),
            shares.observations(self._whole),
            converged,
            kind="varying",
        )
