"""The URs that a morpheme may have, given its allomorphs.

Each feature of each segment of a UR is heard in some allomorph, though perhaps not all in the same
one (Kenstowicz and Kisseberth 1977, chapter 1). So Palauan [dáŋəb] and [dəŋób] allow /daŋob/.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice, product

from otsolve.lexicon.alignment import ABSENT, Column, align, feature_distance
from otsolve.phonology.changes import Alternations
from otsolve.phonology.inventory import Form, Inventory

MOST = 256
"""The most URs that are made up for one morpheme."""

_BARRED = 10.0
"""In an alignment, a pair that GEN cannot relate costs as much as several that it can."""


class UrSpace:
    """The possible URs over an inventory. With GEN's ``changes``, only those that it can use.

    >>> from otsolve.model.project import Segment
    >>> space = UrSpace(Inventory.of([Segment(s) for s in "ptkaə"]))
    >>> ["".join(ur) for ur in space.urs([tuple("patək"), tuple("pətak")])]
    ['patək', 'pətak', 'pətək', 'patak']
    """

    def __init__(self, inventory: Inventory, changes: Alternations | None = None) -> None:
        self._features, self._changes = inventory.features, changes
        self._unlikeness = cache(feature_distance(inventory.features))
        self._cost = cache(self._pairing_cost)
        self._values: dict[frozenset[str], list[str]] = {}

    def columns(self, allomorphs: Sequence[Form]) -> list[Column]:
        """The allomorphs, aligned by changes that GEN allows wherever they can be."""
        return align(allomorphs, self._cost)

    def distance(self, one: Form, other: Form) -> float:
        """How unlike two forms are, once they are aligned."""
        columns = self.columns([one, other]) if one != other else []
        return sum(self._unlikeness(*column) for column in columns)

    def values(self, column: Column) -> list[str]:
        """What a UR may have in a column: what is heard there, and then blends of that."""
        heard = list(dict.fromkeys(column))
        if (key := frozenset(heard)) not in self._values:
            self._values[key] = self._blends([s for s in heard if s]) if len(heard) > 1 else []
        return [s for s in heard + self._values[key] if all(self.yields(s, h) for h in heard)]

    def urs(self, allomorphs: Iterable[Form], most: int = MOST) -> tuple[Form, ...]:
        """The allomorphs and then up to ``most`` other URs, those nearest to an allomorph first."""
        forms = list(dict.fromkeys(allomorphs))
        if len(forms) == 1:
            return tuple(forms)
        columns = self.columns(forms)
        made_up = (tuple(filter(None, row)) for row in _rows(columns, map(self.values, columns)))
        return (*forms, *islice(_new(made_up, set(forms)), most))

    def yields(self, underlying: str, surface: str) -> bool:
        """Whether GEN can make one segment of another. Either may be ``ABSENT``."""
        if underlying == surface or self._changes is None:
            return True
        if underlying == ABSENT:
            return surface in self._changes.insertable
        if surface == ABSENT:
            return underlying in self._changes.deletable
        return surface in self._changes.alternants[underlying]

    def _pairing_cost(self, one: str, other: str) -> float:
        related = self.yields(one, other) or self.yields(other, one)
        return self._unlikeness(one, other) + _BARRED * (not related)

    def _blends(self, heard: list[str]) -> list[str]:
        """The other segments that have each feature from one of these."""
        rows = [self._features[segment] for segment in heard]
        values = {name: {row[name] for row in rows} for name in rows[0]}
        return [
            segment
            for segment, row in self._features.items()
            if row not in rows and all(row[name] in values[name] for name in values)
        ]


def _rows(columns: list[Column], values: Iterable[list[str]]) -> Iterator[list[str]]:
    """Every choice of a value for each column, by the number that differ from some allomorph."""
    choices = list(values)
    if not all(choices):
        return
    varying = [place for place, choice in enumerate(choices) if len(choice) > 1]
    nearest = dict.fromkeys(
        tuple(s if s in choice else choice[0] for s, choice in zip(row, choices, strict=True))
        for row in zip(*columns, strict=True)
    )
    for changed in range(len(varying) + 1):
        for row, places in product(nearest, combinations(varying, changed)):
            for others in product(*([s for s in choices[p] if s != row[p]] for p in places)):
                swapped = dict(zip(places, others, strict=True))
                yield [swapped.get(place, segment) for place, segment in enumerate(row)]


def _new(forms: Iterable[Form], seen: set[Form]) -> Iterator[Form]:
    for form in forms:
        if form not in seen:
            seen.add(form)
            yield form
