from itertools import combinations
from random import Random

import networkx as nx
import pytest

from otsolve import (
    Constraints,
    Erc,
    ErcSet,
    InputError,
    Observation,
    Tableaux,
    check,
    learn_mixture,
)
from otsolve.mixture.betweenness.graph import build_graph, construct_hypotheses, split_clusters
from otsolve.mixture.betweenness.splitting import split_graph
from otsolve.model.results.mixture import Clustering, CooccurrenceGraph, Link, Statement
from tests.mixture.dialects import DELETING, FAITHFUL, INSERTING, SYLLABLES, speech
from tests.running import EXAMPLES, otsolve


def apart(*pairs):
    return lambda nodes: not any(set(pair) <= set(nodes) for pair in pairs)


def test_the_papers_tableau_8_gives_two_linked_ercs():
    rows = {"o1": [0, 1, 1, 2], "o2": [2, 0, 1, 1], "o3": [1, 2, 0, 1]}
    tableaux = Tableaux.from_dict("ABCD", {"i": rows})
    graph = build_graph(tableaux, [Observation("i", "o1", 2), Observation("i", "o1")])
    assert (list(map(str, graph.nodes)), graph.edges) == (["WLeL", "WWLL"], (Link(0, 1, 3),))


def test_a_cut_vertex_is_copied_into_each_piece():
    bowtie = nx.Graph(["ab", "bx", "ax", "xc", "xd", "cd"])
    assert split_graph(bowtie, apart("ad")) == ([["a", "b", "x"], ["x", "c", "d"]], ["x"])


def test_a_cycle_and_a_clique_end_too():
    assert split_graph(nx.cycle_graph(6), apart((1, 4))) == ([[0, 1, 2, 3], [0, 3, 4, 5]], [0, 3])
    assert split_graph(nx.complete_graph(4), apart((0, 2))) == ([[0, 1, 3], [2]], [])


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_is_covered_by_consistent_clusters(seed):
    random = Random(seed)
    graph = nx.gnp_random_graph(10, random.uniform(0.1, 1), seed)
    nx.set_edge_attributes(graph, {edge: random.randint(1, 9) for edge in graph.edges}, "n")
    consistent = apart(*random.sample(list(combinations(graph, 2)), 5))
    options = {"weight": random.choice([None, "n"]), "min_size": random.choice([1, 4])}
    clusters, _ = split_graph(graph, consistent, **options)
    assert all(map(consistent, clusters))
    assert set().union(*clusters) == set(graph)


def test_weights_move_the_split_to_the_busy_path():
    square = nx.Graph()
    square.add_weighted_edges_from([(0, 1, 1), (1, 2, 1), (2, 3, 9), (3, 0, 9)])
    assert split_graph(square, apart((0, 2)))[1][0] == 0
    assert split_graph(square, apart((0, 2)), weight="weight")[1][0] == 3


def test_small_clusters_merge_where_that_is_consistent():
    graph = nx.Graph(["ab", "bc", "de", "fg"])
    clusters, _ = split_graph(graph, apart("af"), min_size=3)
    assert (len(clusters), sum(map(len, clusters))) == (2, 7)
    assert all(map(apart("af"), clusters))


def test_the_three_steps_are_the_method():
    languages = enumerate([DELETING, FAITHFUL, INSERTING])
    heard = [o for n, ranking in languages for o in speech(ranking, 10, n, speaker=str(n))]
    graph = build_graph(SYLLABLES, heard)
    assert {node.value for node in graph.nodes if not node.erc} == {"0", "1", "2"}
    grammars = construct_hypotheses(split_clusters(graph), seed=5).grammars
    whole = learn_mixture(SYLLABLES, heard, method="betweenness", seed=5).grammars
    assert {(g.ranking, g.ercs) for g in grammars} == {(g.ranking, g.ercs) for g in whole}
    assert len(grammars) >= 3
    assert all(check(ErcSet(SYLLABLES.constraints, g.ercs)).consistent for g in grammars)


def test_a_hypothesis_is_drawn_uniformly():
    graph = CooccurrenceGraph(Constraints(("A", "B", "C")), (Statement(Erc.parse("WWL")),), ())
    drawn = [g.ranking for g in construct_hypotheses(Clustering(graph, ((0,),) * 800)).grammars]
    assert [drawn.count(ranking) for ranking in set(drawn)] == pytest.approx([200] * 4, abs=40)


def test_steps_refuse_what_does_not_hang_together():
    nodes, names = (Statement(Erc.parse("WL")), Statement(Erc.parse("LW"))), Constraints(("A", "B"))
    with pytest.raises(InputError, match="edges must be"):
        CooccurrenceGraph(names, nodes, (Link(0, 2),))
    with pytest.raises(InputError, match="cluster 1 is inconsistent"):
        construct_hypotheses(Clustering(CooccurrenceGraph(names, nodes, ()), ((0, 1),)))
    with pytest.raises(InputError, match="inconsistent alone"):
        split_clusters(CooccurrenceGraph(names, (Statement(Erc.parse("Le")),), ()))


@pytest.mark.parametrize(("kind", "mark"), [("svg", "split here"), ("dot", "peripheries=2")])
def test_the_graph_is_drawn_with_its_split_nodes(tmp_path, kind, mark):
    data, path = (
        [EXAMPLES / "syllables.txt", "--data", EXAMPLES / "dialects.csv"],
        tmp_path / f"g.{kind}",
    )
    assert otsolve("graph", *data, "-o", path).exit_code == 0
    assert mark in path.read_text()
    assert "speaker=north" in path.read_text()


def test_only_a_networkx_graph_is_split():
    with pytest.raises(InputError, match="NetworkX graph"):
        split_graph({"a": ["b"]}, bool)
