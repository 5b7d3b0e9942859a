"""Hasse diagrams that say exactly what their ERCs say.

An ERC with one W is an arrow from the W to each L. One with several is no set of dominations at
all: its Ws meet at a junction marked "or", and the arrows to its Ls start there. An arrow is left
out only when the others entail it.
"""

from collections.abc import Sequence
from functools import partial

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.render.digraph import Digraph, picture_of
from otsolve.render.document import Picture
from otsolve.render.order import closure, highest


def hasse_diagram(constraints: Sequence[str], ercs: Sequence[Erc], *notes: str) -> Picture:
    """The diagram of consistent ERCs, with any ``notes`` that it needs to be read rightly."""
    caption = "Hasse diagram: each arrow runs from a constraint to one that it outranks."
    return picture_of(partial(hasse_graph, constraints, ercs, *notes), caption)


def hasse_graph(constraints: Sequence[str], ercs: Sequence[Erc], *notes: str) -> Digraph:
    """The graph of consistent ERCs: a node for each constraint, and then the junctions.

    >>> graph = hasse_graph("ABC", [Erc.parse("WWL")])
    >>> graph.options, graph.edges
    ([(0, 3), (1, 3)], [(3, 2)])
    """
    size = len(constraints)
    losers: dict[int, int] = {}
    for erc in ercs:
        if erc.l:
            losers[erc.w] = losers.get(erc.w, 0) | erc.l
    below = [losers.pop(1 << column, 0) for column in range(size)]
    closed = closure(below)
    edges = [
        (tail, head)
        for tail, heads in enumerate([*below, *losers.values()])
        for head in members(highest(heads, closed))
    ]
    options = [(w, junction) for junction, ws in enumerate(losers, size) for w in members(ws)]
    joined = {node for edge in edges + options for node in edge}
    if options:
        notes += (
            'At least one of the constraints that meet at an "or" outranks those it points to.',
        )
    if free := [name for column, name in enumerate(constraints) if column not in joined]:
        notes += (f"Not ranked here: {', '.join(free)}.",)
    return Digraph(
        [*([name] for name in constraints), *[["or"]] * len(losers)], edges, options, notes
    )
