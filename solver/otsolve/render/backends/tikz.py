"""Diagrams in TikZ, with every node and arrow where Graphviz puts it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from otsolve.render.backends.graphviz import draw
from otsolve.render.document import Digraph

_PAGE = 480, 600
"""The width and the height, in points, to which a larger diagram is shrunk."""
_POINTS_AN_INCH = 72


def to_tikz(graph: Digraph, escape: Callable[[str], str]) -> str:
    """A ``tikzpicture`` that needs no TikZ library. ``escape`` turns text into LaTeX."""
    layout = json.loads(draw(replace(graph, notes=()), "json"))
    *_, width, height = map(float, layout["bb"].split(","))
    scale = min(1, _PAGE[0] / width, _PAGE[1] / height)
    options = (
        f"x={scale:.4f}in, y={scale:.4f}in, >=stealth, "
        f"every node/.style={{draw, align=center, inner sep=0, scale={scale:.4f}}}"
    )
    nodes = (_node(node, graph, escape) for node in layout["objects"])
    arrows = map(_arrow, layout["edges"])
    return "\n".join([rf"\begin{{tikzpicture}}[{options}]", *nodes, *arrows, r"\end{tikzpicture}"])


def _node(node: dict[str, Any], graph: Digraph, escape: Callable[[str], str]) -> str:
    # After a line's end, TeX would take a bare [ or * as an argument.
    text = r"\\".join(f"{{{escape(line)}}}" for line in graph.nodes[int(node["name"])])
    shape = r"circle, font=\footnotesize" if node["shape"] == "circle" else "rounded corners"
    size = f"minimum width={node['width']}in, minimum height={node['height']}in"
    return rf"\node[{shape}, {size}] at {_point(node['pos'])} {{{text}}};"


def _arrow(edge: dict[str, Any]) -> str:
    """Graphviz gives the tip, the start, and then three points for each Bézier curve."""
    tip, start, *points = map(_point, edge["pos"].removeprefix("e,").split())
    curves = "".join(
        f" .. controls {first} and {second} .. {end}"
        for first, second, end in zip(points[::3], points[1::3], points[2::3], strict=True)
    )
    return rf"\draw[->, {edge.get('style', 'solid')}] {start}{curves} -- {tip};"


def _point(position: str) -> str:
    x, y = (float(coordinate) / _POINTS_AN_INCH for coordinate in position.split(","))
    return f"({x:.2f},{y:.2f})"
