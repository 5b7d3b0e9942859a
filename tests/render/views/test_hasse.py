from itertools import permutations

import pytest

from otsolve import Erc
from otsolve.render.views.ranking.hasse import hasse_graph
from tests.render.samples import graph_of, random_ercs


def allows(graph, order):
    """Read a diagram as its legend says to."""
    rank = {node: position for position, node in enumerate(order)}
    for junction in graph.junctions:
        rank[junction] = min(rank[tail] for tail, head in graph.options if head == junction)
    return all(rank[tail] < rank[head] for tail, head in graph.edges)


@pytest.mark.parametrize("kind", ["skeletal", "mib"])
@pytest.mark.parametrize("seed", range(25))
def test_a_hasse_diagram_allows_exactly_the_rankings_that_fit(seed, kind):
    data = random_ercs(seed, size=6, count=4)
    graph = graph_of(data, kind)
    for order in permutations(range(6)):
        assert allows(graph, order) == all(erc.holds(order) for erc in data)


def test_arrows_that_follow_from_others_are_left_out():
    graph = hasse_graph("ABCD", [Erc.parse("WLLe"), Erc.parse("eWLe")])
    assert graph.edges == [(0, 1), (1, 2)]
    assert graph.notes == ("Not ranked here: D.",)
