"""A layered drawing of an acyclic graph (Sugiyama, Tagawa and Toda 1981).

Nodes go into the layers that make edges shortest, a linear program (Gansner, Koutsofios, North and
Vo 1993). An edge that skips layers gets a waypoint in each. Sweeps by barycentre, each polished by
swapping neighbours, order the layers to reduce crossings. Last, each layer in turn moves as near to
its neighbours as its spacing allows, which is an isotonic regression.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression, linprog

from otsolve.render.digraph import Edge

_GAP = 14.0
_SWEEPS = 12
_RELAXATIONS = 60
_STRAIGHTENING = 4.0
"""How much harder a waypoint pulls than a node, which keeps long edges straight."""


@dataclass(frozen=True)
class Layout:
    """The middle and the layer of each node and waypoint, and those that each edge runs through."""

    x: dict[int, float]
    layer: dict[int, int]
    routes: dict[Edge, list[int]]


def lay_out(widths: Sequence[float], edges: Sequence[Edge]) -> Layout:
    """Place the nodes that ``edges`` join, with unconnected parts side by side.

    >>> layout = lay_out([20, 20, 20], [(0, 1), (0, 2)])
    >>> layout.layer, [round(layout.x[node]) for node in range(3)]
    ({0: 0, 1: 1, 2: 1}, [27, 10, 44])
    """
    layer = _layers(edges)
    width = dict(enumerate(widths))
    graph: nx.DiGraph[int] = nx.DiGraph()
    routes = {}
    for tail, head in edges:
        skipped = range(layer[tail] + 1, layer[head])
        waypoints = range(len(width), len(width) + len(skipped))
        width.update(dict.fromkeys(waypoints, 0.0))
        layer.update(zip(waypoints, skipped, strict=True))
        routes[tail, head] = [tail, *waypoints, head]
        nx.add_path(graph, routes[tail, head])
    x: dict[int, float] = {}
    left = 0.0
    for part in sorted(nx.weakly_connected_components(graph), key=lambda p: (-len(p), min(p))):
        top = min(layer[node] for node in part)
        layer.update({node: layer[node] - top for node in part})
        placed = _spread(graph, _untangled(graph, min(part), layer), width)
        shift = left - min(placed[node] - width[node] / 2 for node in part)
        x |= {node: middle + shift for node, middle in placed.items()}
        left = max(x[node] + width[node] / 2 for node in part) + 2 * _GAP
    return Layout(x, {node: layer[node] for node in x}, routes)


def _layers(edges: Sequence[Edge]) -> dict[int, int]:
    """The matrix is totally unimodular, so the simplex method ends on whole numbers."""
    nodes, ends = np.unique(edges, return_inverse=True)
    tails, heads = np.eye(len(nodes))[ends.reshape(-1, 2).T]
    drops = heads - tails
    best = linprog(drops.sum(axis=0), -drops, -np.ones(len(edges)), method="highs-ds")
    assert best.x is not None
    return dict(zip(nodes.tolist(), map(round, best.x.tolist()), strict=True))


def _untangled(graph: "nx.DiGraph[int]", start: int, layer: dict[int, int]) -> list[list[int]]:
    """The layers of the part that holds ``start``, in the best order that the sweeps find."""
    nodes = list(nx.dfs_preorder_nodes(graph.to_undirected(as_view=True), start))
    rows: list[list[int]] = [[] for _ in range(max(layer[node] for node in nodes) + 1)]
    for node in nodes:
        rows[layer[node]].append(node)
    place = {node: float(n) for row in rows for n, node in enumerate(row)}
    tried = []
    for sweep in range(_SWEEPS):
        fixed = graph.succ if sweep % 2 else graph.pred
        for row in rows[::-1] if sweep % 2 else rows:
            pull = {node: fmean([place[n] for n in fixed[node]] or [place[node]]) for node in row}
            row.sort(key=pull.__getitem__)
            place.update((node, n) for n, node in enumerate(row))
        _swap_neighbours(graph, rows, place)
        tried.append((_crossings(graph, rows, place), [row.copy() for row in rows]))
        if not tried[-1][0]:
            break
    return min(tried)[1]


def _swap_neighbours(
    graph: "nx.DiGraph[int]", rows: list[list[int]], place: dict[int, float]
) -> None:
    for row in [*rows, *rows[::-1]]:
        for n in range(len(row) - 1):
            left, right = row[n : n + 2]
            gain = sum(
                (place[a] > place[b]) - (place[a] < place[b])
                for side in (graph.pred, graph.succ)
                for a in side[left]
                for b in side[right]
            )
            if gain > 0:
                row[n : n + 2] = right, left
                place[left], place[right] = n + 1, n


def _crossings(graph: "nx.DiGraph[int]", rows: list[list[int]], place: dict[int, float]) -> int:
    total = 0
    for row in rows[:-1]:
        tails, heads = np.array([(place[a], place[b]) for a in row for b in graph[a]]).T
        total += int(((tails[:, None] < tails) & (heads[:, None] > heads)).sum())
    return total


def _spread(
    graph: "nx.DiGraph[int]", rows: list[list[int]], width: dict[int, float]
) -> dict[int, float]:
    x: dict[int, float] = {}
    packed = []
    for row in rows:
        steps = [(width[a] + width[b]) / 2 + _GAP for a, b in pairwise(row)]
        packed.append(np.cumsum([0, *steps]))
        x.update(zip(row, packed[-1] - packed[-1].mean(), strict=True))
    around = {node: list(nx.all_neighbors(graph, node)) for node in x}
    weight = {node: len(around[node]) if width[node] else _STRAIGHTENING for node in x}
    for _ in range(_RELAXATIONS):
        for row, offsets in zip(rows, packed, strict=True):
            wanted = [fmean([x[other] for other in around[node]]) for node in row]
            slack = isotonic_regression(wanted - offsets, weights=[weight[n] for n in row]).x
            x.update(zip(row, (slack + offsets).tolist(), strict=True))
    return x
