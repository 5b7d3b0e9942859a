"""The arrows that a diagram of a partial order keeps."""

from collections.abc import Iterable


def transitive_reduction(arrows: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those arrows of an acyclic graph that follow from no others, in order.

    >>> transitive_reduction([(1, 2), (0, 2), (0, 1)])
    [(0, 1), (1, 2)]
    """
    import networkx as nx

    return sorted(nx.transitive_reduction(nx.DiGraph(arrows)).edges)
