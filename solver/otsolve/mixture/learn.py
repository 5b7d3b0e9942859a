"""Learning several grammars from one sample, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from otsolve.mixture.attribution import Explanation, basis_of
from otsolve.mixture.betweenness.graph import construct_hypotheses, graph_of, split_clusters
from otsolve.mixture.likelihood.search import Search
from otsolve.mixture.proportions import fit_proportions
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Language
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.results.mixture import Method, Mixture, Size
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require, require_choice

MAX_GRAMMARS = 20
_WORTH_REPORTING = 1e-3


def learn_mixture(
    tableaux: Tableaux,
    observations: Sequence[Observation] | None = None,
    *,
    method: Method = "likelihood",
    seed: int = 0,
    features: Sequence[str] | None = None,
    noise: float | None = None,
    max_grammars: int = MAX_GRAMMARS,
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
        max_grammars: Likelihood only: stop at this many.
        weighted: Betweenness only: weigh edges by how often their ends co-occurred.
        min_cluster: Betweenness only: merge clusters of fewer nodes where that is consistent.

    >>> from otsolve import Observation, Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> heard = [Observation("a", "ʔa", 30), Observation("a", "a", 10)]
    >>> [(str(g.ranking), g.weight) for g in learn_mixture(tableaux, heard).grammars]
    [('Onset >> Dep', 0.75), ('Dep >> Onset', 0.25)]
    """
    require_choice(method, Method, "method")
    require(noise is None or 0 <= noise < 1, "noise", "a rate from 0 up to, but not, 1")
    require(max_grammars > 0, "max_grammars", "one or more")
    foreign = {
        "likelihood": {"weighted": weighted, "min_cluster": min_cluster != 1},
        "betweenness": {"noise": noise is not None, "max_grammars": max_grammars != MAX_GRAMMARS},
    }
    for name, given in foreign[method].items():
        require(not given, name, f"left out, since the {method} method has no use for it")
    whole = Sample.of(tableaux, observations)
    if method == "likelihood":
        found = by_likelihood(whole, seed, features, noise, max_grammars)
    else:
        found = by_betweenness(whole, seed, features, weighted, min_cluster)
    sample, space = found.sample, whole.space
    chances = np.array([space.chances(language)[sample.forms] for language in found.languages]).T
    fit = fit_proportions(sample, chances, noise, tolerance=1e-6)
    ercs = found.ercs or list(map(partial(basis_of, space), found.languages, fit.claims))
    explanation = Explanation(fit, found.languages, ercs)
    return Mixture(
        method,
        tableaux.constraints.names,
        explanation.grammars(),
        explanation.noise() if noise is None else float(noise),
        explanation.log_likelihood(),
        found.sizes,
        explanation.usage(),
        explanation.observations(whole),
        found.converged,
    )


@dataclass(frozen=True)
class Finding:
    """What a method found, in the sample with the features that it heeded."""

    sample: Sample
    languages: Sequence[Language]
    ercs: Sequence[tuple[Erc, ...]] = ()
    sizes: tuple[Size, ...] = ()
    converged: bool = True


def by_likelihood(
    sample: Sample,
    seed: int,
    features: Sequence[str] | None = None,
    noise: float | None = None,
    most: int = MAX_GRAMMARS,
) -> Finding:
    """The most probable mixture. Unless they are named, features are tried singly and together."""
    choices = [features or ()]
    if features is None and (telling := list(filter(sample.telling, sample.names))):
        choices = list(dict.fromkeys([*((name,) for name in telling), tuple(telling)]))
    searches = (Search(sample.keeping(names), noise, most, seed) for names in choices)
    search, best = max(((search, search.run()) for search in searches), key=lambda x: x[1].score)
    settled = search.settle(best)
    scores = {size: h.score for size, h in sorted(search.scorer.best_of_size.items())}
    posterior = np.exp([*scores.values()] - np.logaddexp.reduce([*scores.values()])).tolist()
    sizes = tuple(
        Size(size, probability)
        for size, probability in zip(scores, posterior, strict=True)
        if probability > _WORTH_REPORTING or size == len(settled.languages)
    )
    converged = max(scores, key=scores.__getitem__) <= most
    return Finding(search.sample, settled.languages, sizes=sizes, converged=converged)


def by_betweenness(
    sample: Sample,
    seed: int,
    features: Sequence[str] | None = None,
    weighted: bool = False,
    min_cluster: int = 1,
) -> Finding:
    """The paper's three steps in a row."""
    sample = sample.keeping(sample.names if features is None else features)
    clustering = split_clusters(graph_of(sample), weighted=weighted, min_cluster=min_cluster)
    grammars, constraints = (
        construct_hypotheses(clustering, seed=seed).grammars,
        clustering.graph.constraints,
    )
    languages = [sample.space.language(constraints.columns(g.ranking, "ranking")) for g in grammars]
    return Finding(sample, languages, [grammar.ercs for grammar in grammars])
