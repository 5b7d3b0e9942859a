"""The learner of Bane, Kirby, Riggle and Sylak (2011), in its three steps.

(10) links the ERCs and features that one observation implies, (14) splits that graph into
consistent clusters, and each cluster then gives a ranking drawn uniformly from those that fit it.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from random import Random

from otsolve.mixture.betweenness.splitting import split_graph
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.results.mixture import (
    Clustering,
    Component,
    CooccurrenceGraph,
    Hypotheses,
    Link,
    Statement,
)
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.counts import sample as draw_rankings
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce
from otsolve.typologies.declared import sample_tableaux


def build_graph(
    tableaux: Tableaux | Project,
    observations: Sequence[Observation] | None = None,
    *,
    features: Sequence[str] | None = None,
) -> CooccurrenceGraph:
    """The graph of what the observations imply, with the named features or else all of them.

    >>> from otsolve import Observation, Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> graph = build_graph(tableaux, [Observation("a", "ʔa", features={"speaker": "A"})])
    >>> list(map(str, graph.nodes)), graph.edges
    (['WL', 'speaker=A'], (Link(source=0, target=1, count=1.0),))
    """
    tableaux, observations = sample_tableaux(tableaux, observations)
    return graph_of(SampleCounts.of(tableaux, observations).keeping(features))


def graph_of(sample: SampleCounts) -> CooccurrenceGraph:
    """The co-occurrence graph of a sample that is already counted."""
    numbers: dict[Erc | tuple[str, str], int] = {}
    heard, together = defaultdict[int, float](float), defaultdict[tuple[int, int], float](float)
    table, impossible = sample.table, []
    cells = zip(sample.forms.tolist(), sample.groups.tolist(), sample.counts.tolist(), strict=True)
    for cell, (form, group, count) in enumerate(cells):
        if not table.possible[form]:
            impossible.append(sample.observation(cell))
            continue
        implied = *table.implied(form), *sample.features[group]
        nodes = sorted(numbers.setdefault(statement, len(numbers)) for statement in implied)
        edges = len(together) + len(nodes) ** 2 // 2
        enforce("candidates", edges, "the graph's edge count", "use the likelihood method")
        for node in nodes:
            heard[node] += count
        for pair in combinations(nodes, 2):
            together[pair] += count
    statements = (
        Statement(said, count=heard[n])
        if isinstance(said, Erc)
        else Statement(None, *said, heard[n])
        for said, n in numbers.items()
    )
    links = (Link(*pair, count) for pair, count in together.items())
    constraints = table.tableaux.constraints
    return CooccurrenceGraph(constraints, tuple(statements), tuple(links), tuple(impossible))


def split_clusters(
    graph: CooccurrenceGraph, *, weighted: bool = False, min_cluster: int = 1
) -> Clustering:
    """Split the graph until some ranking satisfies the ERCs of each cluster.

    Args:
        graph: What ``build_graph`` returned.
        weighted: Take an edge to be shorter the more often its ends co-occurred.
        min_cluster: Merge a cluster of fewer nodes into another, where that is consistent.

    >>> from otsolve import Constraints
    >>> nodes = tuple(Statement(Erc.parse(erc)) for erc in ["WLe", "WWL", "LWe"])
    >>> graph = CooccurrenceGraph(Constraints(("A", "B", "C")), nodes, (Link(0, 1), Link(1, 2)))
    >>> split_clusters(graph).clusters
    ((0, 1), (1, 2))
    """
    import networkx as nx

    require(min_cluster > 0, "min_cluster", "one or more")
    size = len(graph.constraints)
    ercs = [node.erc or Erc(0, 0, size) for node in graph.nodes]  # a feature asks for nothing
    table = ErcTable.of(ercs + a_priori_ercs(graph.constraints), size)
    a_priori = (1 << table.height) - (1 << len(graph.nodes))

    def consistent(nodes: Sequence[int]) -> bool:
        return not demote(table, a_priori + sum(1 << node for node in nodes))[1]

    network: nx.Graph[int] = nx.empty_graph(len(graph.nodes))
    network.add_edges_from((e.source, e.target, {"count": e.count}) for e in graph.edges)
    weight = "count" if weighted else None
    clusters, split = split_graph(network, consistent, weight=weight, min_size=min_cluster)
    return Clustering(graph, tuple(map(tuple, clusters)), tuple(split))


def construct_hypotheses(clustering: Clustering, *, seed: int = 0) -> Hypotheses:
    """For each cluster, a ranking drawn uniformly from those that satisfy its ERCs.

    A sample that implies nothing has no cluster, and gets one ranking drawn from all.

    >>> from otsolve import Constraints
    >>> graph = CooccurrenceGraph(Constraints(("A", "B")), (Statement(Erc.parse("LW")),), ())
    >>> construct_hypotheses(Clustering(graph, ((0,),))).grammars
    (Component(ranking=('B', 'A'), weight=1.0, ercs=(Erc.parse('LW'),), ...),)
    """
    graph, random = clustering.graph, Random(seed)
    clusters = [[graph.nodes[n] for n in cluster] for cluster in clustering.clusters] or [[]]
    heard = [sum(node.count for node in nodes) or 1 for nodes in clusters]
    total, grammars = sum(heard), []
    for number, nodes in enumerate(clusters):
        ercs = tuple(node.erc for node in nodes if node.erc)
        drawn = draw_rankings(ErcSet(graph.constraints, ercs), n=1, seed=random.getrandbits(64))
        if not drawn.rankings:
            raise InputError(f"cluster {number + 1} is inconsistent (split it first)", "clustering")
        grammars.append(Component(drawn.rankings[0], heard[number] / total, ercs))
    return Hypotheses(graph.constraints.names, tuple(grammars))
