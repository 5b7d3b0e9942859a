"""The typohedron: a node for each language, and a line for each border."""

from functools import partial
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from otsolve.model.arrays import Floats, Ints
from otsolve.model.results.typology import Border, Typohedron, Typology
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Lazy, Paragraph, Picture, Table
from otsolve.render.views.typology.languages import winner_blocks
from otsolve.render.views.wording import counted
from otsolve.runtime.errors import LimitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LANGUAGES = 150
_VIEWS = 300
_LINES = list(product(["-", "--", ":"], [f"C{colour}" for colour in range(7)]))
"""The styles and colours that tell kinds of border apart. With more kinds, all are grey."""


@view
def _(result: Typohedron) -> Document:
    def row(edge: Border) -> list[Cell]:
        return [edge.first + 1, edge.second + 1, "; ".join(map(str, edge.swaps))]

    size = f"{counted(len(result.edges), 'border')} among {len(result.languages):,} languages."
    blocks: list[Block] = [Paragraph("There is one language, and so no border.")]
    if result.edges:
        caption = "Typohedron: a line joins languages that one swap of adjacent constraints parts."
        how = (
            "Swapping two adjacent constraints turns a ranking of one into a ranking of the other."
        )
        header = ["language", "borders on", "by reversing"]
        blocks = [
            Paragraph(f"{size} {how}"),
            Table(header, Lazy(result.edges, row), main=True, labels=2),
            Picture(caption, partial(_draw, result), partial(_dot, result)),
        ]
    whole = Typology(result.constraints, result.inputs, result.languages, True)
    return Document("Typohedron", [*blocks, *winner_blocks(whole)])


def _across(result: Typohedron, edge: Border) -> str:
    """The pairs of constraints at a border, whichever side it is seen from."""
    pairs = (sorted(map(result.constraints.index, (s.higher, s.lower))) for s in edge.swaps)
    return ", ".join(f"{result.constraints[a]} | {result.constraints[b]}" for a, b in sorted(pairs))


def _dot(result: Typohedron) -> str:
    from otsolve.render.backends.graphviz import quoted

    lines = ["layout=neato", "overlap=false", "node [shape=circle]", "edge [fontsize=8, len=2]"]
    lines += (
        f"{edge.first + 1} -- {edge.second + 1} [label={quoted([_across(result, edge)])}]"
        for edge in result.edges
    )
    return "graph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _draw(result: Typohedron, figure: "Figure") -> None:
    from matplotlib.collections import LineCollection

    if (size := len(result.languages)) > _MOST_LANGUAGES:
        raise LimitError(
            f"a typohedron of over {_MOST_LANGUAGES} languages is too large to draw (use .dot)"
        )
    place = _layout(size, np.array([(edge.first, edge.second) for edge in result.edges]))
    kinds: dict[str, list[Border]] = {}
    for edge in result.edges:
        kinds.setdefault(_across(result, edge), []).append(edge)
    if len(kinds) > len(_LINES):
        kinds = {"": list(result.edges)}
    side = 2.5 + 0.8 * size**0.5
    figure.set_size_inches(side, 0.85 * side + 0.1 * len(kinds))
    axes = figure.add_subplot()
    axes.set_axis_off()
    for (label, edges), (style, colour) in zip(kinds.items(), _LINES, strict=False):
        ends = [(place[edge.first], place[edge.second]) for edge in edges]
        colour, width = (colour, 1.5) if label else ("#888888", 0.6)
        axes.add_collection(
            LineCollection(ends, colors=colour, linestyles=style, linewidths=width, zorder=1)
        )
    axes.scatter(place[:, 0], place[:, 1], s=330, c="#f3f6f9", edgecolors="black")
    for language, (x, y) in enumerate(place):
        axes.text(x, y, str(language + 1), size=9, ha="center", va="center_baseline")
    axes.margins(0.08)
    if all(kinds):
        lines = axes.collections[: len(kinds)]
        figure.legend(lines, list(kinds), loc="outside lower center", fontsize=8, ncols=2)


def _layout(size: int, edges: Ints) -> Floats:
    """The least crowded of a layout in the plane, and of many views of one in space.

    In the plane, the languages of a symmetrical typology can fall in a row, which hides lines.
    """
    import networkx as nx

    random = np.random.default_rng(0)

    def springs(dimensions: int) -> Floats:
        start = dict(enumerate(random.normal(size=(size, dimensions))))
        found = nx.kamada_kawai_layout(nx.Graph(edges.tolist()), pos=start, dim=dimensions)
        return np.array([found[language] for language in range(size)])

    solid = springs(3)
    views = [solid @ np.linalg.qr(random.normal(size=(3, 2)))[0] for _ in range(_VIEWS)]
    clearest: Floats = min([springs(2), *views], key=partial(_crowding, edges))
    return clearest


def _crowding(edges: Ints, place: Floats) -> float:
    """A sum that is large if any node is close to another, or to a line between others."""
    start, along = place[edges[:, 0]], place[edges[:, 1]] - place[edges[:, 0]]
    offsets = place[:, None] - start
    nearest = ((offsets * along).sum(axis=2) / (along**2).sum(axis=1)).clip(0, 1)
    squares = ((offsets - nearest[:, :, None] * along) ** 2).sum(axis=2)
    squares[edges.T, np.arange(len(edges))] = np.inf
    apart = ((place[:, None] - place) ** 2).sum(axis=2)[np.triu_indices(len(place), 1)]
    return float((1 / (squares + 1e-3)).sum() + len(edges) * (1 / (apart + 1e-6)).sum())
