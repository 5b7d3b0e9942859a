"""Directed graphs that are read from the top down, as pictures and in Graphviz's language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from otsolve.render.cells import printable
from otsolve.render.document import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Edge = tuple[int, int]


@dataclass(frozen=True)
class Digraph:
    """Boxes and arrows.

    Attributes:
        nodes: The lines of text in each box.
        edges: Arrows from one node to another, with no cycle among them.
        options: Dashed arrows, which may close a cycle. Their targets are junctions, not boxes.
        notes: Sentences to stand below the drawing, so that it can be read on its own.
    """

    nodes: Sequence[Sequence[str]]
    edges: Sequence[Edge]
    options: Sequence[Edge] = ()
    notes: Sequence[str] = ()

    @property
    def junctions(self) -> set[int]:
        """The nodes at which dashed arrows meet."""
        return {junction for _, junction in self.options}


def picture_of(build: Callable[[], Digraph], caption: str) -> Picture:
    """The picture of a graph, which is not even built until a back end asks for it."""

    def draw(figure: "Figure") -> None:
        from otsolve.render.diagram import draw_digraph

        draw_digraph(build(), figure)

    return Picture(caption, draw, lambda: to_dot(build()))


def to_dot(graph: Digraph) -> str:
    """A graph in Graphviz's language.

    >>> print(to_dot(Digraph([["Onset"], ["Dep"]], [(0, 1)])))
    digraph {
      node [shape=box, style=rounded];
      0 [label="Onset"];
      1 [label="Dep"];
      0 -> 1;
    }
    """
    shapes = dict.fromkeys(graph.junctions, ", shape=circle, margin=0, width=0.3, fontsize=10")
    statements = [
        "node [shape=box, style=rounded]",
        *([f"label={quoted(graph.notes)}", "fontsize=10"] if graph.notes else []),
        *(f"{n} [label={quoted(text)}{shapes.get(n, '')}]" for n, text in enumerate(graph.nodes)),
        *(f"{tail} -> {head}" for tail, head in graph.edges),
        *(f"{tail} -> {head} [style=dashed]" for tail, head in graph.options),
    ]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"


# Graphviz reads backslash escapes and HTML entities even in a quoted label.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "&": "&amp;"})


def quoted(lines: Sequence[str]) -> str:
    """Lines of text as a label that Graphviz prints as it is."""
    return '"' + r"\n".join(printable(line).translate(_ESCAPES) for line in lines) + '"'
