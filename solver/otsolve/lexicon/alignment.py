"""Aligning the allomorphs of a morpheme, segment by segment.

    d  á  ŋ  ə  b          h  o  p  u  ∅
    d  ə  ŋ  ó  b          h  o  p  u  k

The alignment is progressive (Feng and Doolittle 1987): longest first, each allomorph is aligned
with the columns so far, by least edit distance.
"""

from collections.abc import Callable, Iterable, Mapping

from otsolve.phonology.inventory import Form

Column = tuple[str, ...]
"""What each allomorph has at one place: a segment, or ``ABSENT``."""

Distance = Callable[[str, str], float]
"""The cost of pairing two segments, or a segment and ``ABSENT``."""

ABSENT = ""


def feature_distance(features: Mapping[str, Mapping[str, str]]) -> Distance:
    """Absence costs 1, and a change between ½ and 1½, by the share of features that differ."""

    def distance(one: str, other: str) -> float:
        if one == other or ABSENT in (one, other):
            return float(one != other)
        differing = sum(value != features[other][name] for name, value in features[one].items())
        return 0.5 + differing / max(1, len(features[one]))

    return distance


def align(allomorphs: Iterable[Form], distance: Distance) -> list[Column]:
    """The columns of an alignment, each with an entry for every allomorph, in the order given.

    >>> align([tuple("hopu"), tuple("hobuk")], lambda one, other: one != other)
    [('h', 'h'), ('o', 'o'), ('p', 'b'), ('u', 'u'), ('', 'k')]
    """
    forms = list(allomorphs)
    order = sorted(range(len(forms)), key=lambda number: -len(forms[number]))
    columns: list[Column] = []
    for height, number in enumerate(order):
        columns = _extended(columns, height, forms[number], distance)
    places = sorted(range(len(forms)), key=order.__getitem__)
    return [tuple(column[place] for place in places) for column in columns]


def _extended(columns: list[Column], height: int, form: Form, distance: Distance) -> list[Column]:
    """The columns with one more allomorph, by the algorithm of Needleman and Wunsch (1970)."""
    if not height:
        return [(segment,) for segment in form]
    best: dict[tuple[int, int], tuple[float, list[Column]]] = {(0, 0): (0.0, [])}
    for i in range(len(columns) + 1):
        for j in range(not i, len(form) + 1):
            options = []
            for down, across in (1, 0), (0, 1), (1, 1):
                if (before := best.get((i - down, j - across))) is not None:
                    column = columns[i - 1] if down else (ABSENT,) * height
                    segment = form[j - 1] if across else ABSENT
                    cost = sum(distance(member, segment) for member in column)
                    options.append((before[0] + cost, [*before[1], (*column, segment)]))
            best[i, j] = min(options, key=lambda option: round(option[0], 9))
    return best[len(columns), len(form)][1]
