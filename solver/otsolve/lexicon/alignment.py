"""Aligning the allomorphs of a morpheme, segment by segment.

    d  á  ŋ  ə  b          h  o  p  u  ∅
    d  ə  ŋ  ó  b          h  o  p  u  k

The alignment is progressive (Feng and Doolittle 1987): longest first, each allomorph is aligned
with the columns so far, by least edit distance.
"""

from collections.abc import Callable, Iterable, Mapping

from otsolve.lexicon.pairing import paired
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
    """The columns with one more allomorph."""
    if not height:
        return [(segment,) for segment in form]
    # No column has the number of a segment, and costs are whole, so that equal sums tie.
    sources = [(ABSENT,) * height, *columns]
    results = [*[ABSENT] * len(sources), *form]
    costs = [
        [round(1e6 * sum(distance(member, segment) for member in column)) for segment in results]
        for column in sources
    ]
    pairs = paired(range(1, len(sources)), range(len(sources), len(results)), costs, late=True)
    return [(*sources[column], results[segment]) for column, segment in pairs]
