"""Drawing a directed graph in layers, with no help from Graphviz. Lengths are in points."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from otsolve.render.cells import printable
from otsolve.render.digraph import Digraph, Edge
from otsolve.render.layout import Layout, lay_out
from otsolve.runtime.errors import LimitError

_MOST_EDGES = 400
_FONT, _SMALL_FONT = 10, 8
_LINE = 13
_PADDING = 6
_JUNCTION = 17
_MARGIN = 8
_INK, _PAPER, _ACCENT = "#222222", "#f3f6f9", "#b34700"

Point = tuple[float, float]


def draw_digraph(graph: Digraph, figure: Figure) -> None:
    """Draw a graph at its natural size, which becomes the figure's."""
    if (size := len(graph.edges) + len(graph.options)) > _MOST_EDGES:
        raise LimitError(
            f"a diagram of {size:,} arrows is past the limit of {_MOST_EDGES} "
            "(save it as .dot and draw it with Graphviz)"
        )
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    width, height = _Drawing(graph, axes).extent if size else (0.0, 0.0)
    columns = max(int(width / (0.55 * _SMALL_FONT)), 90)
    notes = [line for note in graph.notes for line in textwrap.wrap(printable(note), columns)]
    for line in notes:
        height += _LINE
        axes.text(width / 2, height + _MARGIN, line, size=_SMALL_FONT, ha="center", color=_INK)
    half = max([width, *(_measure(line, _SMALL_FONT) for line in notes)]) / 2 + _MARGIN
    height += _MARGIN * (2 if notes else 1)
    axes.set(xlim=(width / 2 - half, width / 2 + half), ylim=(height, -_MARGIN))
    figure.set_size_inches(2 * half / 72, (height + _MARGIN) / 72)


class _Drawing:
    """The boxes and arrows of a graph, drawn downwards and rightwards from the origin."""

    def __init__(self, graph: Digraph, axes: Axes) -> None:
        self._axes = axes
        junctions = graph.junctions
        self._sizes = [
            (_JUNCTION, _JUNCTION) if node in junctions else _box_size(lines)
            for node, lines in enumerate(graph.nodes)
        ]
        downward = _downward(graph)
        self._layout = lay_out([width for width, _ in self._sizes], list(downward.values()))
        self._bands = _bands(self._layout, [height for _, height in self._sizes])
        self._junctions = junctions
        for edge, laid in downward.items():
            self._arrow(self._layout.routes[laid], upward=edge != laid, dashed=edge[1] in junctions)
        for node, lines in enumerate(graph.nodes):
            if node in self._layout.x:
                self._node(node, lines)
        right = max(x + self._size(node)[0] / 2 for node, x in self._layout.x.items())
        self.extent = right, self._bands[-1][1]

    def _size(self, node: int) -> Point:
        return self._sizes[node] if node < len(self._sizes) else (0, 0)

    def _middle(self, node: int) -> Point:
        return self._layout.x[node], sum(self._bands[self._layout.layer[node]]) / 2

    def _node(self, node: int, lines: Sequence[str]) -> None:
        (x, y), (width, height) = self._middle(node), self._size(node)
        if junction := node in self._junctions:
            self._axes.add_artist(Circle((x, y), width / 2, fc="white", ec=_ACCENT, lw=0.8))
        else:
            corner, rounded = (x - width / 2, y - height / 2), "round,pad=0,rounding_size=4"
            box = FancyBboxPatch(corner, width, height, rounded, fc=_PAPER, ec=_INK, lw=0.8)
            self._axes.add_artist(box)
        size, colour = (_SMALL_FONT, _ACCENT) if junction else (_FONT, _INK)
        first = y - (len(lines) - 1) * _LINE / 2 + size * (0.28 if junction else 0.35)
        for n, line in enumerate(lines):
            self._axes.text(x, first + n * _LINE, line, size=size, ha="center", color=colour)

    def _arrow(self, route: list[int], *, upward: bool, dashed: bool) -> None:
        """Lines slant only between layers, where there is no box to run into."""
        points = [
            (round(x, 6), round(y, 6))  # a last stretch of no length would hide the arrow's tip
            for upper, lower in pairwise(route)
            for x, y in (*self._port(upper, lower), *self._port(lower, upper)[::-1])
        ]
        points = list(dict.fromkeys(points))[:: -1 if upward else 1]
        colour = _ACCENT if dashed else _INK
        xs, ys = zip(*points, strict=True)
        self._axes.plot(xs, ys, ls=(0, (4, 2.5)) if dashed else "-", lw=0.9, c=colour, zorder=0)
        last = Path(points[-2:])
        tip = FancyArrowPatch(path=last, arrowstyle="-|>", mutation_scale=11, lw=0, fc=colour)
        self._axes.add_artist(tip)

    def _port(self, node: int, other: int) -> list[Point]:
        """Where an edge to ``other`` leaves a node, and then the node's layer."""
        (x, y), (width, height) = self._middle(node), self._size(node)
        far_x, far_y = self._middle(other)
        if node in self._junctions:
            reach = width / 2 / abs(complex(far_x - x, far_y - y))
            return [(x + (far_x - x) * reach, y + (far_y - y) * reach)]
        x += 0.4 * width * (far_x - x) / (abs(far_x - x) + width + _LINE)
        edge = self._bands[self._layout.layer[node]][far_y > y]
        return [(x, y + height / 2 if far_y > y else y - height / 2), (x, edge)]


def _downward(graph: Digraph) -> dict[Edge, Edge]:
    """Each edge as the layout sees it: turned round, if it would close a cycle."""
    laid = nx.DiGraph(graph.edges)
    found = {edge: edge for edge in graph.edges}
    for tail, head in graph.options:
        laid.add_nodes_from([tail, head])
        found[tail, head] = (head, tail) if nx.has_path(laid, head, tail) else (tail, head)
        laid.add_edge(*found[tail, head])
    return found


def _bands(layout: Layout, heights: Sequence[float]) -> list[Point]:
    """The top and bottom of each layer. Layers move apart where edges run far sideways."""
    count = max(layout.layer.values()) + 1
    tallest, widest = [0.0] * count, [0.0] * count
    for route in layout.routes.values():
        for node in route[0], route[-1]:
            tallest[layout.layer[node]] = max(tallest[layout.layer[node]], heights[node])
        for upper, lower in pairwise(route):
            run = abs(layout.x[upper] - layout.x[lower])
            widest[layout.layer[upper]] = max(widest[layout.layer[upper]], run)
    bands, top = [], 0.0
    for height, run in zip(tallest, widest, strict=True):
        bands.append((top, top + height))
        top += height + min(24 + run / 7, 110)
    return bands


def _box_size(lines: Sequence[str]) -> Point:
    longest = max(_measure(printable(line), _FONT) for line in lines)
    return longest + 2 * _PADDING, len(lines) * _LINE + _PADDING


def _measure(text: str, size: float) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0]
