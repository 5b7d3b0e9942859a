"""Mixtures of rankings, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otsolve.mixture.attribution import Explanation, sizes_of
from otsolve.mixture.betweenness.graph import construct_hypotheses, graph_of, split_clusters
from otsolve.mixture.fitting.constants import MIN_DEPARTURES
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import monolingual_evidence
from otsolve.mixture.likelihood.scoring import Hypothesis
from otsolve.mixture.likelihood.search import MixtureSearch
from otsolve.model.erc import Erc
from otsolve.model.results.mixture import Method, Mixture, Size


@dataclass(frozen=True)
class Finding:
    """What a method found, in the sample with the features that it heeded.

    ``likeliest`` is the likelihood method's best hypothesis, before any consensus.
    """

    method: Method
    sample: SampleCounts
    grammars: Sequence[OtGrammar]
    ercs: Sequence[tuple[Erc, ...]] = ()
    sizes: tuple[Size, ...] = ()
    converged: bool = True
    likeliest: Hypothesis | None = None

    def mixture(self, whole: SampleCounts, noise: float | None) -> Mixture:
        """The result, for the sample with all of its features."""
        explanation = Explanation(self.sample, self.grammars, noise)
        return Mixture(
            self.method,
            whole.table.tableaux.constraints.names,
            explanation.components(self.ercs or explanation.bases(explanation.fit.forms_explained)),
            explanation.noise() if noise is None else float(noise),
            float(self.sample.counts @ np.log(explanation.fit.probabilities)),
            self.sizes,
            explanation.usage(),
            explanation.observations(whole),
            self.converged,
        )

    def rival_score(self) -> float | None:
        """The score for grammars that vary to beat, or None if there is no variation to explain.

        That is so if each group says next to nothing but what one of the grammars produces.
        """
        if (best := self.likeliest) is None:
            return None
        departures = self.sample.by_group(self.sample.counts[:, None] * (best.fit.chances == 0))
        if departures.min(axis=1).sum() < MIN_DEPARTURES:
            return None
        if len(self.sample.features) == 1:
            return best.score
        return best.score + max(0, monolingual_evidence(best.fit) - best.fit.evidence)


def by_likelihood(
    sample: SampleCounts, seed: int, names: Sequence[str] | None, noise: float | None, most: int
) -> Finding:
    """The most probable mixture. Unless they are named, features are tried singly and together."""
    searches = (MixtureSearch(some, noise, most, seed) for some in sample.groupings(names))
    search, best = max(((search, search.run()) for search in searches), key=lambda x: x[1].score)
    grammars = search.generalize(best).grammars
    scores = {size: h.score for size, h in search.scorer.best_of_size.items()}
    sizes, converged = sizes_of(scores, len(grammars), most)
    return Finding("likelihood", search.sample, grammars, (), sizes, converged, best)


def by_betweenness(
    sample: SampleCounts, seed: int, names: Sequence[str] | None, weighted: bool, smallest: int
) -> Finding:
    """The paper's three steps in a row."""
    sample = sample.keeping(names)
    clustering = split_clusters(graph_of(sample), weighted=weighted, min_cluster=smallest)
    components = construct_hypotheses(clustering, seed=seed).grammars
    orders = (clustering.graph.constraints.columns(c.ranking, "ranking") for c in components)
    grammars = list(map(sample.table.grammar, orders))
    return Finding("betweenness", sample, grammars, [c.ercs for c in components])
