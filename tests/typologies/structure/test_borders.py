from collections import defaultdict
from itertools import pairwise
from random import Random

import networkx as nx
import pytest

from otsolve import LimitError, Tableaux, limited, moat, read_project, read_tableaux, typohedron
from tests.running import EXAMPLES
from tests.typologies.brute_force import languages, systems


def border_points(tableaux, found):
    """Each two languages that a swap parts, with the prefix and the two constraints."""
    rankings = languages(tableaux)
    assert len(rankings) == len(found)
    number = {order: n for n, each in enumerate(found) for order in rankings[each.candidates]}
    names = tableaux.constraints.names
    for order, own in number.items():
        for place, (x, y) in enumerate(pairwise(order)):
            other = number.get((*order[:place], y, x, *order[place + 2 :]), own)
            if other != own:
                yield own, other, [names[c] for c in order[:place]], names[x], names[y]


def test_borders_are_those_of_all_the_rankings():
    for tableaux in systems():
        found = typohedron(tableaux)
        points = border_points(tableaux, found.languages)
        expected = sorted({(a, b, x, y) for a, b, _, x, y in points if a < b})
        swaps = [(e.first, e.second, s.higher, s.lower) for e in found.edges for s in e.swaps]
        assert swaps == expected
        assert len(found.edges) == len({swap[:2] for swap in swaps})


def test_the_moat_is_that_of_all_the_rankings():
    for tableaux in systems():
        found, preferences = moat(tableaux), defaultdict(set)
        equal = {name: nx.empty_graph(len(found.languages)) for name in found.constraints}
        for a, b, prefix, x, _ in border_points(tableaux, found.languages):
            preferences[x].add((a, b))
            for name in prefix:
                equal[name].add_edge(a, b)
        assert [order.constraint for order in found.orders] == list(found.constraints)
        for order in found.orders:
            assert list(order.preferences) == sorted(preferences[order.constraint])
            classes = nx.connected_components(equal[order.constraint])
            assert list(map(list, order.classes)) == sorted(map(sorted, classes))


def test_any_tableau_that_obeys_the_moat_has_the_same_grammars():
    tableaux, random = read_project(EXAMPLES / "ngx.toml"), Random(0)
    found = moat(tableaux)
    marks = [[] for _ in found.languages]
    for order in found.orders:
        of = {language: some for some in order.classes for language in some}
        graph = nx.DiGraph((of[a], of[b]) for a, b in order.preferences)
        graph.add_nodes_from(order.classes)
        shuffled = nx.lexicographical_topological_sort(graph, key=lambda _: random.random())
        for violations, some in enumerate(shuffled):
            for language in some:
                marks[language].append(violations)
    unitary = Tableaux.from_dict(found.constraints, {"x": {str(n): m for n, m in enumerate(marks)}})
    assert typohedron(unitary).edges == typohedron(tableaux).edges


def test_ngx_has_22_borders(corpus):
    assert len(typohedron(read_tableaux(corpus / "otworkplace/ngx.csv")).edges) == 22


def test_too_many_border_points_are_refused():
    choices = {
        f"i{n}": {"a": [c == n for c in range(8)], "b": [c == 7 for c in range(8)]}
        for n in range(7)
    }
    with limited(cells=2000), pytest.raises(LimitError, match="the search for borders"):
        typohedron(Tableaux.from_dict("ABCDEFGH", choices))
