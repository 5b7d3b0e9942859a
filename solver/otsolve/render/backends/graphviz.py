"""Diagrams in Graphviz's language, and as Graphviz lays them out and draws them."""

import re
import textwrap
from collections.abc import Sequence

from otsolve.render.backends.fonts import ipa_fonts
from otsolve.render.cells import printable
from otsolve.render.document import Digraph
from otsolve.runtime.errors import LimitError

MOST_ARROWS = 400
_MOST_ARROWS_AT_FULL_EFFORT = 100
_NOTE_WIDTH = 90
_TEXT = 'fontname="DejaVu Sans,Arial,sans-serif"'
_STYLE = (
    f"graph [{_TEXT}, fontsize=8, margin=0, nodesep=0.2, ranksep=0.35]",
    f'node [{_TEXT}, fontsize=10, shape=box, style="rounded,filled", fillcolor="#f3f6f9"]',
    'node [width=0, height=0, margin="0.09,0.05", penwidth=0.8]',
    "edge [arrowsize=0.6, penwidth=0.8]",
)
_JUNCTION = ', shape=circle, margin=0.02, fontsize=8, color="#b34700", fillcolor=white'
_OPTION = ' [style=dashed, color="#b34700"]'
# Graphviz reads backslash escapes and HTML entities even in a quoted label.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "&": "&amp;"})
_LONG_RUN = re.compile(r"[^\\]{2000}")
"""Text that is continued on a new line, since Graphviz reads no more than 16 kB in one piece."""
_PDF_STAMPS = re.compile(rb"/(Creation|Mod)Date ?\(D:[^)]*\)|/ID ?\[[\s<>0-9a-f]*\]")


def to_dot(graph: Digraph) -> str:
    """A graph in Graphviz's language.

    >>> print(to_dot(Digraph([["Onset"], ["Dep"]], [(0, 1)])))
    digraph {
      ...
      0 [label="Onset"];
      1 [label="Dep"];
      0 -> 1;
    }
    """
    shapes = dict.fromkeys(graph.junctions, _JUNCTION)
    notes = [line for note in graph.notes for line in textwrap.wrap(printable(note), _NOTE_WIDTH)]
    statements = [
        *_STYLE,
        *([f"label={quoted([' ', *notes])}"] if notes else []),
        *(f"{n} [label={quoted(text)}{shapes.get(n, '')}]" for n, text in enumerate(graph.nodes)),
        *(f"{tail} -> {head}" for tail, head in graph.edges),
        *(f"{tail} -> {head}{_OPTION}" for tail, head in graph.options),
    ]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"


def quoted(lines: Sequence[str]) -> str:
    """Lines of text as a label that Graphviz prints as it is."""
    escaped = (printable(line).translate(_ESCAPES) for line in lines)
    return '"' + _LONG_RUN.sub("\\g<0>\\\\\n", r"\n".join(escaped)) + '"'


def draw(graph: Digraph, format: str) -> bytes:
    """The nodes that have arrows, in one of Graphviz's formats, such as ``svg`` or ``json``."""
    if graph.size > MOST_ARROWS:
        raise LimitError(
            f"a diagram of {graph.size:,} arrows is past the limit of {MOST_ARROWS} "
            "(save it as .dot and draw it with Graphviz)"
        )
    from pygraphviz import AGraph

    drawing = AGraph(string=to_dot(graph))
    drawing.remove_nodes_from([node for node in drawing if not drawing.degree(node)])
    if graph.size > _MOST_ARROWS_AT_FULL_EFFORT:  # or else long arrows can take minutes to place
        drawing.graph_attr.update(nslimit=5, mclimit=0.1)
    if format == "png":
        drawing.graph_attr.update(dpi=200, size=40)  # in inches, so at most 8,000 pixels a side
    with ipa_fonts():
        image: bytes = drawing.draw(format=format, prog="dot")
    if format == "pdf":  # spaces keep the offsets in its index true
        return _PDF_STAMPS.sub(lambda stamp: b" " * len(stamp[0]), image)
    return image
