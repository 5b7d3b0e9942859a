"""The cheapest alignment of two sequences (Needleman and Wunsch 1970)."""

from collections.abc import Sequence

Numbers = Sequence[int]
"""A form, with its segments numbered from 1."""

Costs = Sequence[Sequence[float]]
"""The cost of pairing a number in the source with one in the result."""

NOTHING = 0


def paired(source: Numbers, result: Numbers, costs: Costs, late: bool) -> list[tuple[int, int]]:
    """The cheapest pairing of two forms' segments, with ``NOTHING`` for one lost or added.

    Where that could be either of two segments, it is the ``late`` one or the early one.
    """
    if not late:
        return paired(source[::-1], result[::-1], costs, True)[::-1]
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
