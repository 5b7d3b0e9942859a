"""Every language of a survivor graph, with its exact number of rankings.

A constraint that removes no survivor never will, wherever it goes. The others are equally likely to
be the highest of them, so a node's rankings are shared equally among them. The work follows the
number of nodes, not k!.
"""

from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush
from math import factorial

from otsolve.model.arrays import Ints
from otsolve.model.bits import RowSet
from otsolve.ranking.counting.counter import ORDINARY_SIZE, RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.typologies.survivor_graph import SurvivorGraph, Survivors

_ORDINARY_BITS = 1 << 14
"""A state counts against the limit once for each time that it has this many bits."""


def count_languages(
    graph: SurvivorGraph, given: Placement, counter: RankingCounter
) -> tuple[Ints, list[int]]:
    """Each language's winning profiles, and how many of the rankings ``given`` produce it."""
    size = given.table.size
    total, cost = factorial(size), 1 + graph.bits // _ORDINARY_BITS + size // ORDINARY_SIZE
    # A state is the undecided rows of ``given`` and the survivors. Both only shrink, so taking the
    # largest state first means that all of its share has arrived.
    shares: dict[tuple[RowSet, Survivors], int] = {(given.start, graph.root): total}
    queue: list[tuple[int, int, Sequence[int]]] = [(-given.start, -graph.root, range(size))]
    languages, visited = Counter[Survivors](), 0
    while queue:
        minus_rows, minus_survivors, columns = heappop(queue)
        rows, survivors = -minus_rows, -minus_survivors
        share = shares.pop((rows, survivors))
        if not (edges := graph.edges(survivors, columns)):
            languages[survivors] += share * counter.count(rows) // total if rows else share
            continue
        if rows:  # a constraint that decides a row matters too, though it removes nobody
            edges |= {c: survivors for c in columns if c not in edges and given.marks[c] & rows}
        share //= len(edges)
        for column, left in (given.tops(rows, edges) if rows else dict.fromkeys(edges, 0)).items():
            if (state := (left, edges[column])) in shares:
                shares[state] += share
            else:
                shares[state] = share
                heappush(queue, (-left, -edges[column], [c for c in edges if c != column]))
        visited += 1
        if not visited % 256:
            report("languages found", len(languages))
            enforce("states", cost * (visited + len(queue)), "the typology", "use fewer inputs")
    enforce("states", cost * visited, "the typology", "use fewer inputs")
    found = {survivors: count for survivors, count in languages.items() if count}
    enforce("cells", len(found) * len(graph.tableaux), "the table of languages")
    return graph.winners(list(found)), list(found.values())
