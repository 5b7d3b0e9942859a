import json
import math
import shutil
import subprocess
from itertools import combinations, pairwise, permutations

import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch

import otsolve
from otsolve import Erc, LimitError
from otsolve.render.diagram import draw_digraph
from otsolve.render.digraph import Digraph, to_dot
from otsolve.render.layout import lay_out
from otsolve.render.views.ranking.hasse import hasse_graph
from tests.render.samples import AWKWARD, random_ercs


def graph_of(data, kind="skeletal"):
    ercs = [argument.erc for argument in otsolve.basis(data, kind=kind).ercs]
    return hasse_graph(data.constraints.names, ercs)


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


@pytest.mark.parametrize("seed", range(5))
def test_boxes_keep_apart_and_every_arrow_joins_its_own_two(seed):
    graph = graph_of(random_ercs(seed, size=12, count=10))
    draw_digraph(graph, figure := Figure())
    [axes] = figure.axes
    shapes = [patch for patch in axes.patches if isinstance(patch, FancyBboxPatch | Circle)]
    boxes = [patch.get_patch_transform().transform_path(patch.get_path()) for patch in shapes]
    boxes = [path.get_extents() for path in boxes]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))

    arrows = [*graph.edges, *graph.options]
    nodes = sorted({node for arrow in arrows for node in arrow})

    def node_at(point):
        [node] = (n for n, box in zip(nodes, boxes, strict=True) if box.padded(1).contains(*point))
        return node

    assert [(node_at(p[0]), node_at(p[-1])) for p in (x.get_xydata() for x in axes.lines)] == arrows
    assert [line.is_dashed() for line in axes.lines] == [a in graph.options for a in arrows]
    assert sum(isinstance(patch, FancyArrowPatch) for patch in axes.patches) == len(arrows)


def test_disjunctions_that_go_in_a_circle_can_be_drawn():
    draw_digraph(hasse_graph("ABCD", [Erc.parse("WWLe"), Erc.parse("LeWW")]), figure := Figure())
    assert len(figure.axes[0].lines) == 6


def test_a_tree_is_laid_out_with_no_crossing():
    number = [9, 3, 12, 0, 7, 14, 5, 1, 11, 6, 13, 2, 8, 4, 10]
    edges = sorted((number[(child - 1) // 2], number[child]) for child in range(1, 15))
    layout = lay_out([30] * 15, edges)
    x, layer = layout.x, layout.layer
    assert all(layer[head] == layer[tail] + 1 for tail, head in edges)
    for (a, b), (c, d) in combinations(edges, 2):
        assert layer[a] != layer[c] or (x[a] - x[c]) * (x[b] - x[d]) >= 0


def test_a_diagram_too_large_to_read_is_left_to_graphviz():
    graph = Digraph([["C"]] * 1000, list(pairwise(range(1000))))
    with pytest.raises(LimitError, match=r"\.dot"):
        draw_digraph(graph, Figure())
    assert to_dot(graph).count("->") == 999


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_every_label_as_text():
    labels = [*AWKWARD, r"\N", "ends\\"]
    source = to_dot(Digraph([[label] for label in labels], [(0, 1)]))
    done = subprocess.run(["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True)
    nodes = json.loads(done.stdout)["objects"]
    assert [op["text"] for node in nodes for op in node["_ldraw_"] if "text" in op] == labels


def test_every_arrow_has_a_stretch_for_its_tip_to_point_along():
    graph = hasse_graph(
        ["Onset", "NoCoda", "Max", "Dep"], list(map(Erc.parse, ["eeWL", "WeeL", "eLeW"]))
    )
    draw_digraph(graph, figure := Figure())
    tips = [patch for patch in figure.axes[0].get_children() if isinstance(patch, FancyArrowPatch)]
    assert len(tips) == 3
    assert all(math.dist(*tip._path_original.vertices) > 1 for tip in tips)
