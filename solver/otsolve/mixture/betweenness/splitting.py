"""Splitting a graph at its most central nodes until every cluster is consistent.

This is (14) of Bane, Kirby, Riggle and Sylak (2011), for any graph and any test of consistency.
The paper takes the most central node to be a cut vertex, which it seldom is. Here central nodes
are removed until the rest falls apart, and each piece gets a copy of those that it touched. Every
piece is smaller than what it came from, so the splitting ends.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, TypeVar

from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report

if TYPE_CHECKING:
    import networkx as nx

Node = TypeVar("Node", bound=Hashable)
_Cluster = frozenset[int]
_Test = Callable[[_Cluster], bool]


def split_graph(
    graph: "nx.Graph[Node]",
    consistent: Callable[[Sequence[Node]], bool],
    *,
    weight: str | None = None,
    min_size: int = 1,
) -> tuple[list[list[Node]], list[Node]]:
    """Consistent clusters that cover the graph, and the nodes at which it was split.

    Args:
        graph: Undirected. Ties between nodes go to the one that was added first.
        consistent: Whether some nodes can all hold of one grammar.
        weight: The edge attribute that counts co-occurrences. An edge is as long as it is rare.
        min_size: A cluster of fewer nodes joins the closest one that it is consistent with.

    >>> import networkx as nx
    >>> split_graph(nx.path_graph("abc"), lambda nodes: not {"a", "c"} <= set(nodes))
    ([['a', 'b'], ['b', 'c']], ['b'])
    """
    import networkx as nx

    require(isinstance(graph, nx.Graph), "graph", "a NetworkX graph")
    nodes = list(graph)
    number_of = {node: number for number, node in enumerate(nodes)}
    numbered: nx.Graph[int] = nx.empty_graph(len(nodes))
    for one, other, data in graph.edges(data=True):
        if one != other:
            numbered.add_edge(number_of[one], number_of[other], count=data[weight] if weight else 1)

    def holds(cluster: _Cluster) -> bool:
        return consistent([nodes[number] for number in sorted(cluster)])

    pending = list(map(frozenset, nx.connected_components(numbered)))
    seen, clusters, split = set(pending), [], dict[int, None]()
    while pending:
        if holds(cluster := pending.pop()):
            clusters.append(cluster)
            continue
        if len(cluster) == 1:
            [alone] = cluster
            raise InputError(f"node {nodes[alone]} is inconsistent alone (remove it)", "graph")
        pieces, removed = _divide(numbered, cluster, holds, weighted=bool(weight))
        split |= dict.fromkeys(removed)
        pending += [piece for piece in dict.fromkeys(pieces) if piece not in seen]
        seen.update(pieces)
        enforce("states", len(seen), "the number of clusters", "use the likelihood method")
    merged = _merge(numbered, sorted(clusters, key=sorted), holds, min_size)
    return [[nodes[n] for n in sorted(cluster)] for cluster in merged], [nodes[n] for n in split]


def _divide(
    graph: "nx.Graph[int]", cluster: _Cluster, holds: _Test, weighted: bool
) -> tuple[list[_Cluster], list[int]]:
    """Proper subsets that cover a cluster, and the nodes that were removed to find them."""
    import networkx as nx

    rest: nx.Graph[int] = nx.empty_graph(sorted(cluster))
    edges = graph.edges(list(rest), data=True)
    rest.add_weighted_edges_from((a, b, 1 / data["count"]) for a, b, data in edges if b in cluster)
    work = len(rest) * rest.number_of_edges()
    enforce("cells", work, "a cluster's nodes times its edges", "use the likelihood method")
    removed = []
    while nx.is_connected(rest):
        if nx.density(rest) == 1:  # a clique has no centre, and no removal disconnects it
            return _first_fit(cluster, holds), []
        centrality = nx.betweenness_centrality(rest, weight="weight" if weighted else None)
        removed.append(max(rest, key=lambda node: round(centrality[node], 12)))
        rest.remove_node(removed[-1])
        report("central nodes removed", len(removed))
    pieces = [
        frozenset(piece).union(n for n in removed if not piece.isdisjoint(graph[n]))
        for piece in nx.connected_components(rest)
    ]
    untouched = graph.subgraph(cluster.difference(*pieces))
    return [*pieces, *map(frozenset, nx.connected_components(untouched))], removed


def _first_fit(cluster: _Cluster, holds: _Test) -> list[_Cluster]:
    parts: list[_Cluster] = []
    for node in sorted(cluster):
        host = next((n for n, part in enumerate(parts) if holds(part | {node})), None)
        if host is None:
            parts.append(frozenset([node]))
        else:
            parts[host] |= {node}
    return parts


def _merge(
    graph: "nx.Graph[int]", clusters: list[_Cluster], holds: _Test, min_size: int
) -> list[_Cluster]:
    """Smallest first, each small cluster joins the consistent one it has the most links with."""
    pending, settled = sorted(clusters, key=len, reverse=True), list[_Cluster]()
    while pending and len(pending[-1]) < min_size:
        small = pending.pop()
        links = [(b, data["count"]) for _, b, data in graph.edges(sorted(small), data=True)]
        closest = sorted(pending, key=lambda other: -sum(n for b, n in links if b in other))
        host = next((other for other in closest if holds(small | other)), None)
        if host is None:
            settled.append(small)
        else:
            pending[pending.index(host)] |= small
            pending.sort(key=len, reverse=True)
    return list(dict.fromkeys(pending + settled[::-1]))
