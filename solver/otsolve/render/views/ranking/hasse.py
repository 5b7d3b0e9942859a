"""Hasse diagrams that say exactly what their ERCs say.

An ERC with one W is an arrow from the W to each L. One with several is no set of dominations at
all: its Ws meet at a junction marked "or", and the arrows to its Ls start there. An arrow is left
out only when the others entail it.
"""

from collections.abc import Sequence
from functools import partial

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.render.document import ConstraintName, Diagram, Digraph
from otsolve.render.views.reduction import transitive_reduction


def hasse_diagram(constraints: Sequence[str], ercs: Sequence[Erc], *notes: str) -> Diagram:
    """The diagram of consistent ERCs, with any ``notes`` that it needs to be read rightly."""
    caption = "Hasse diagram: each arrow runs from a constraint to one that it outranks."
    return Diagram(caption, partial(hasse_graph, constraints, ercs, *notes))


def hasse_graph(constraints: Sequence[str], ercs: Sequence[Erc], *notes: str) -> Digraph:
    """The graph of consistent ERCs: a node for each constraint, and then the junctions.

    >>> graph = hasse_graph("ABC", [Erc.parse("WWL")])
    >>> graph.options, graph.edges
    ([(0, 3), (1, 3)], [(3, 2)])
    """
    junctions: dict[int, int] = {}  # the node of each set of several Ws
    arrows = []
    for erc in filter(lambda erc: erc.l, ercs):
        tail, *others = members(erc.w)
        if others:
            tail = junctions.setdefault(erc.w, len(constraints) + len(junctions))
        arrows += [(tail, head) for head in members(erc.l)]
    edges = transitive_reduction(arrows)
    options = [(w, junction) for ws, junction in junctions.items() for w in members(ws)]
    joined = {node for edge in edges + options for node in edge}
    if options:
        notes += (
            'At least one of the constraints that meet at an "or" outranks those it points to.',
        )
    if free := [name for column, name in enumerate(constraints) if column not in joined]:
        notes += (f"Not ranked here: {', '.join(free)}.",)
    nodes: list[Sequence[str]] = [
        *([ConstraintName(name)] for name in constraints),
        *(["or"] for _ in junctions),
    ]
    return Digraph(nodes, edges, options, notes)
