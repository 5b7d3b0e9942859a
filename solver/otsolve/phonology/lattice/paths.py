"""Listing the paths of a lattice as candidates."""

from collections.abc import Iterator
from operator import add
from typing import Any, NamedTuple

from otsolve.phonology.lattice.graph import Lattice, Text

Profile = tuple[float, ...]

_Trail = tuple[Any, Any] | None
"""The edit on an arc, and the trail before it. Paths with a common start share it."""


class Path(NamedTuple):
    """One candidate."""

    text: Text
    violations: Profile
    trail: _Trail = None

    @property
    def edits(self) -> list[Any]:
        """GEN's record of each arc, in order."""
        edits, trail = [], self.trail
        while trail:
            edit, trail = trail
            edits.append(edit)
        return edits[::-1]


def paths(lattice: Lattice, most: int | None = None) -> Iterator[Path]:
    """The candidates, or the ``most`` shortest that end at each last node.

    Paths that nothing tells apart, as when either t of /tt/ is lost, are listed once.
    """
    zero = (0.0,) * lattice.steps[0].table.violations.shape[1]
    reached: dict[int, dict[tuple[Text, Profile], _Trail]] = {0: {((), zero): None}}
    for step in lattice.trimmed().steps:
        before, reached, table = reached, {}, step.table
        for source, target, label in step.arcs():
            written, marks, edit = table.texts[label], table.profiles[label], table.edits[label]
            here = reached.setdefault(target, {})
            for (text, profile), trail in before[source].items():
                total = profile if marks == zero else tuple(map(add, profile, marks))
                here.setdefault((text + written, total), (edit, trail))
        for node, here in reached.items():
            if most is not None and len(here) > most:
                shortest = sorted(here, key=lambda key: (len(key[0]), key))[:most]
                reached[node] = {key: here[key] for key in shortest}
    for node in sorted(reached):
        yield from (Path(*key, trail) for key, trail in reached[node].items())
