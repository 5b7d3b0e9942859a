"""Every language of some tableaux, with its exact number of rankings.

The search asks which constraint goes on top, and remembers only which candidates survive. A
constraint that removes nobody never will, wherever it goes. The others are equally likely to be
the highest of them, so a state's rankings are shared equally among them. The work follows the
number of sets of survivors, not k!.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import factorial

from otsolve.model.arrays import Ints
from otsolve.ranking.counting.counter import ORDINARY_SIZE, RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.typologies.contender_table import ContenderTable

_ORDINARY_BITS = 1 << 14
"""A state counts against the limit once for each time that it has this many bits."""


def count_languages(
    arena: ContenderTable, given: Placement, counter: RankingCounter
) -> tuple[Ints, list[int]]:
    """Each language's winning profiles, and how many of the rankings ``given`` produce it."""
    size, shift = given.table.size, arena.bits
    cost = 1 + arena.bits // _ORDINARY_BITS + size // ORDINARY_SIZE
    total, judge, marks = factorial(size), arena.judge, given.marks
    # A state is the survivors, under the rows of ``given`` that are undecided. Both only shrink,
    # so taking the largest state first means that all of its share has arrived.
    start = given.start << shift | arena.everyone
    shares = {start: total}
    queue: list[tuple[int, Sequence[int]]] = [(-start, range(size))]
    languages: dict[int, int] = {}
    visited = 0
    while queue:
        negated, columns = heappop(queue)
        share = shares.pop(-negated)
        live, survivors = -negated >> shift, -negated & arena.everyone
        moves = {c: best for c in columns if (best := judge(survivors, c)) != survivors}
        if not moves:
            fitting = share * counter.count(live) // total if live else share
            languages[survivors] = languages.get(survivors, 0) + fitting
            continue
        following = moves
        if live:
            moves |= {c: survivors for c in columns if c not in moves and marks[c] & live}
            following = {c: left << shift | moves[c] for c, left in given.tops(live, moves).items()}
        share //= len(moves)
        for column, state in following.items():
            if state in shares:
                shares[state] += share
            else:
                shares[state] = share
                heappush(queue, (-state, [c for c in moves if c != column]))
        visited += 1
        if not visited % 256:
            report("languages found", len(languages))
            enforce("states", cost * (visited + len(queue)), "the typology", "use fewer inputs")
    enforce("states", cost * visited, "the typology", "use fewer inputs")
    found = {survivors: count for survivors, count in languages.items() if count}
    enforce("cells", len(found) * len(arena.offsets), "the table of languages")
    return arena.profiles(list(found)), list(found.values())
