"""Aligning forms: whole (Needleman and Wunsch 1970), or where they are most alike (Smith and
Waterman 1981).
"""

from collections.abc import Sequence

from otsolve.lexicon.discover.sounds import NOTHING, Form

Costs = Sequence[Sequence[float]]

_MATCH_BITS = 14.0
"""What a pair of segments earns in a local alignment, before the cost of their difference."""


def align(source: Form, result: Form, costs: Costs, late: bool) -> list[tuple[int, int]]:
    """The cheapest pairing of two forms' segments, with ``NOTHING`` for one lost or added.

    Where that could be either of two segments, it is the ``late`` one or the early one.
    """
    if not late:
        return align(source[::-1], result[::-1], costs, True)[::-1]
    same, most = 0, min(len(source), len(result))
    while same < most and source[same] == result[same]:
        same += 1
    kept, source, result = source[:same], source[same:], result[same:]
    inserting = costs[NOTHING]
    table = [[0.0]]
    for new in result:
        table[0].append(table[0][-1] + inserting[new])
    for old in source:
        above, changing = table[-1], costs[old]
        deleting = changing[NOTHING]
        row = [least := above[0] + deleting]
        for new, diagonal, up in zip(result, above, above[1:], strict=False):
            least = min(diagonal + changing[new], up + deleting, least + inserting[new])
            row.append(least)
        table.append(row)
    pairs, i, j = [], len(source), len(result)
    while i or j:
        if i and table[i][j] == table[i - 1][j] + costs[source[i - 1]][NOTHING]:
            pairs.append((source[i := i - 1], NOTHING))
        elif j and table[i][j] == table[i][j - 1] + inserting[result[j - 1]]:
            pairs.append((NOTHING, result[j := j - 1]))
        else:
            pairs.append((source[i := i - 1], result[j := j - 1]))
    return [*zip(kept, kept, strict=True), *reversed(pairs)]


def distance(source: Form, result: Form, costs: Costs) -> float:
    """The cost of the cheapest pairing."""
    return sum(costs[old][new] for old, new in align(source, result, costs, True))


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
