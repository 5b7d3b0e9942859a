"""Every language of a survivor graph, with its exact number of rankings.

A constraint that removes no survivor never will, wherever it goes. The others are equally likely to
be the highest of them, so a node's rankings are shared equally among them. The work follows the
number of nodes, not k!.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from math import factorial
from typing import NamedTuple

from otsolve.model.arrays import Ints
from otsolve.model.bits import RowSet
from otsolve.ranking.counting.counter import ORDINARY_SIZE, RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.typologies.survivor_graph import SurvivorGraph, Survivors

_ORDINARY_BITS = 1 << 14
"""A state counts against the limit once for each time that it has this many bits."""


class State(NamedTuple):
    """Where the top of a ranking leads. The empty top leads to the state with the number 0.

    Attributes:
        rows: The given conditions that are still undecided.
        active: The columns that would change the state. A language has none.
        moves: Those of them that may come next, with the number of the state that each leads to.
    """

    number: int
    rows: RowSet
    survivors: Survivors
    active: Collection[int]
    moves: dict[int, int]


def states(graph: SurvivorGraph, given: Placement) -> Iterator[State]:
    """Each state of the rankings ``given``, after all those that lead to it."""
    size = given.table.size
    cost = 1 + graph.bits // _ORDINARY_BITS + size // ORDINARY_SIZE
    # The rows and the survivors both only shrink, so the largest state is taken first.
    waiting = {(given.start, graph.root): 0}
    queue: list[tuple[int, int, Sequence[int]]] = [(-given.start, -graph.root, range(size))]
    found, visited = 1, 0
    while queue:
        minus_rows, minus_survivors, columns = heappop(queue)
        rows, survivors = -minus_rows, -minus_survivors
        edges, moves = graph.edges(survivors, columns), {}
        if rows and edges:  # a constraint that decides a row matters too, though it removes nobody
            edges |= {c: survivors for c in columns if c not in edges and given.marks[c] & rows}
        for column, left in (given.tops(rows, edges) if rows else dict.fromkeys(edges, 0)).items():
            moves[column] = waiting.setdefault((left, edges[column]), found)
            if moves[column] == found:
                heappush(queue, (-left, -edges[column], [c for c in edges if c != column]))
                found += 1
        visited += bool(edges)
        if edges and not visited % 256:
            report("partial rankings tried", visited)
            enforce("states", cost * (visited + len(queue)), "the typology", "use fewer inputs")
        yield State(waiting.pop((rows, survivors)), rows, survivors, edges, moves)
    enforce("states", cost * visited, "the typology", "use fewer inputs")


def count_languages(
    graph: SurvivorGraph, given: Placement, counter: RankingCounter
) -> tuple[Ints, list[int]]:
    """Each language's winning profiles, and how many of the rankings ``given`` produce it."""
    total = factorial(given.table.size)
    shares, languages = defaultdict(int, {0: total}), Counter[Survivors]()
    for number, rows, survivors, active, moves in states(graph, given):
        share = shares.pop(number)
        if not active:
            languages[survivors] += share * counter.count(rows) // total if rows else share
            continue
        share //= len(active)
        for following in moves.values():
            shares[following] += share
    found = {survivors: count for survivors, count in languages.items() if count}
    enforce("cells", len(found) * len(graph.tableaux), "the table of languages")
    return graph.winners(list(found)), list(found.values())
