"""Learning several grammars from one sample, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otsolve.mixture.attribution import Explanation
from otsolve.mixture.betweenness.graph import construct_hypotheses, graph_of, split_clusters
from otsolve.mixture.fitting.constants import MIN_SIZE_PROBABILITY
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.likelihood.search import MixtureSearch
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.results.mixture import Method, Mixture, Size
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require, require_choice
from otsolve.typologies.declared import sample_tableaux

MAX_GRAMMARS = 20


def learn_mixture(
    tableaux: Tableaux | Project,
    observations: Sequence[Observation] | None = None,
    *,
    method: Method = "likelihood",
    seed: int = 0,
    features: Sequence[str] | None = None,
    noise: float | None = None,
    max_grammars: int | None = None,
    weighted: bool = False,
    min_cluster: int = 1,
) -> Mixture:
    """The grammars behind a sample, their weights, and which of them explains what.

    Args:
        tableaux: The candidates. Their frequencies are the sample unless observations are given.
        observations: Overt forms, with any features such as the speaker.
        method: The most probable mixture, or the clusters of Bane et al. (2011).
        seed: For the search, or for drawing each cluster's ranking.
        features: The features to heed. By default, betweenness heeds all, and likelihood those
            that explain the sample best.
        noise: Likelihood only: the rate of slips, which is estimated by default.
        max_grammars: Likelihood only: stop at this many, which is 20 by default.
        weighted: Betweenness only: weigh edges by how often their ends co-occurred.
        min_cluster: Betweenness only: merge clusters of fewer nodes where that is consistent.

    >>> from otsolve import Observation, Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> heard = [Observation("a", "ʔa", 30), Observation("a", "a", 10)]
    >>> [(str(g.ranking), g.weight) for g in learn_mixture(tableaux, heard).grammars]
    [('Onset >> Dep', 0.75), ('Dep >> Onset', 0.25)]
    """
    tableaux, observations = sample_tableaux(tableaux, observations)
    require_choice(method, Method, "method")
    require(noise is None or 0 <= noise < 1, "noise", "a rate from 0 up to, but not, 1")
    require(max_grammars is None or max_grammars > 0, "max_grammars", "one or more")
    foreign = {
        "likelihood": {"weighted": weighted, "min_cluster": min_cluster != 1},
        "betweenness": {"noise": noise is not None, "max_grammars": max_grammars is not None},
    }
    for name, given in foreign[method].items():
        require(not given, name, f"left out, since the {method} method has no use for it")
    whole = SampleCounts.of(tableaux, observations)
    if method == "likelihood":
        found = by_likelihood(whole, seed, features, noise, max_grammars or MAX_GRAMMARS)
    else:
        found = by_betweenness(whole, seed, features, weighted, min_cluster)
    explanation = Explanation(found.sample, found.grammars, noise)
    return Mixture(
        method,
        tableaux.constraints.names,
        explanation.components(found.ercs or explanation.bases(explanation.fit.forms_explained)),
        explanation.noise() if noise is None else float(noise),
        float(found.sample.counts @ np.log(explanation.fit.probabilities)),
        found.sizes,
        explanation.usage(),
        explanation.observations(whole),
        found.converged,
    )


@dataclass(frozen=True)
class Finding:
    """What a method found, in the sample with the features that it heeded."""

    sample: SampleCounts
    grammars: Sequence[OtGrammar]
    ercs: Sequence[tuple[Erc, ...]] = ()
    sizes: tuple[Size, ...] = ()
    converged: bool = True


def by_likelihood(
    sample: SampleCounts, seed: int, names: Sequence[str] | None, noise: float | None, most: int
) -> Finding:
    """The most probable mixture. Unless they are named, features are tried singly and together."""
    choices = [names or ()]
    if names is None and (useful := list(filter(sample.can_group_by, sample.names))):
        choices = list(dict.fromkeys([*((name,) for name in useful), tuple(useful)]))
    searches = (MixtureSearch(sample.keeping(some), noise, most, seed) for some in choices)
    search, best = max(((search, search.run()) for search in searches), key=lambda x: x[1].score)
    best = search.generalize(best)
    scores = {size: h.score for size, h in sorted(search.scorer.best_of_size.items())}
    posterior = np.exp([*scores.values()] - np.logaddexp.reduce([*scores.values()])).tolist()
    sizes = tuple(
        Size(size, probability)
        for size, probability in zip(scores, posterior, strict=True)
        if probability > MIN_SIZE_PROBABILITY or size == len(best.grammars)
    )
    converged = max(scores, key=scores.__getitem__) <= most
    return Finding(search.sample, best.grammars, sizes=sizes, converged=converged)


def by_betweenness(
    sample: SampleCounts, seed: int, names: Sequence[str] | None, weighted: bool, smallest: int
) -> Finding:
    """The paper's three steps in a row."""
    sample = sample.keeping(names)
    clustering = split_clusters(graph_of(sample), weighted=weighted, min_cluster=smallest)
    components = construct_hypotheses(clustering, seed=seed).grammars
    orders = (clustering.graph.constraints.columns(c.ranking, "ranking") for c in components)
    return Finding(sample, list(map(sample.table.grammar, orders)), [c.ercs for c in components])
