"""How alike two forms are: whole, or where they are most alike (Smith and Waterman 1981)."""

from otsolve.lexicon.discover.sounds import Form
from otsolve.lexicon.pairing import NOTHING, Costs, paired

_MATCH_BITS = 14.0
"""What a pair of segments earns in a local alignment, before the cost of their difference."""


def distance(source: Form, result: Form, costs: Costs) -> float:
    """The cost of the cheapest pairing."""
    return sum(costs[old][new] for old, new in paired(source, result, costs, True))


def shared(one: Form, other: Form, costs: Costs) -> tuple[int, int]:
    """The start and the end of the stretch of ``one`` that is most like a stretch of ``other``."""
    best = (0.0, 0, len(one))
    above = [(0.0, 0)] * (len(other) + 1)  # a score, and where in ``one`` its stretch began
    for end, old in enumerate(one, 1):
        row, gap = [(0.0, end)], costs[old][NOTHING]
        for new, diagonal, up in zip(other, above, above[1:], strict=False):
            matched = diagonal[0] + _MATCH_BITS - costs[old][new], diagonal[1]
            row.append(max(matched, (up[0] - gap, up[1]), (row[-1][0] - gap, row[-1][1]), row[0]))
            if row[-1][0] > best[0]:
                best = (*row[-1], end)
        above = row
    return best[1:]
