"""The survivor graph: which constraint goes on top, and which contenders are left.

A node is a set of profiles, and a constraint leads from it to those that it likes best in each
tableau. A node that no constraint leaves has one profile in each tableau, and is a language.

A node is one integer, so that a constraint filters all the tableaux at once. Each tableau has a
field with a bit for each profile, under a guard bit. Adding all ones to a field carries into its
guard exactly when the field is not empty:

    survivors  0|0100 0|0000
    + ones     0|1111 0|1111   =   1|0011 0|1111
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.bits import pack, unpack
from otsolve.runtime.limits import enforce
from otsolve.typologies.contender_table import ContenderTable

Survivors: TypeAlias = int
"""A set of profiles, as pictured above. An edge always leads to a smaller integer."""


class SurvivorGraph:
    """The graph of some consecutive tableaux, from its ``root``, in which every profile survives.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict("ABC", {"x": {"a": [0, 1, 1], "b": [1, 0, 1]}})
    >>> graph = SurvivorGraph(ContenderTable(tableaux), range(1))
    >>> graph.root, graph.edges(graph.root, range(3))
    (3, {0: 1, 1: 2})
    """

    def __init__(self, table: ContenderTable, tableaux: range) -> None:
        self._starts = table.starts[tableaux.start : tableaux.stop + 1]
        sizes = np.diff(self._starts)
        self._width = width = int(sizes.max())
        self.tableaux, self.bits = tableaux, len(sizes) * (width + 1)
        enforce("cells", self.bits * table.size, "the table of contenders")
        in_use = (np.arange(width + 1) < sizes[:, None]).ravel()
        is_guard = np.arange(self.bits) % (width + 1) == width
        self.root, self._guards = pack(np.array([in_use, is_guard]))
        self._ones = self._guards - (self._guards >> width)
        levels = np.full((table.size, self.bits), -1)
        levels[:, in_use] = table.levels[self._starts[0] : self._starts[-1]].T
        # For each constraint, the profiles that are best in their tableau, second best, and so on.
        by_level = [pack(levels == level) for level in range(levels.max() + 1)]
        self._preferences = [list(filter(None, sets)) for sets in zip(*by_level, strict=True)]

    def edges(self, survivors: Survivors, columns: Iterable[int]) -> dict[int, Survivors]:
        """Those of the columns that remove some of the survivors, and whom each leaves."""
        return {c: left for c in columns if (left := self._filter(survivors, c)) != survivors}

    def winners(self, languages: Sequence[Survivors]) -> Ints:
        """Languages by tableaux: the one profile that survives."""
        step = 1 + (1 << 24) // self.bits
        batches = (languages[start : start + step] for start in range(0, len(languages), step))
        shape = -1, len(self.tableaux), self._width + 1
        places = [unpack(batch, self.bits).reshape(shape).argmax(axis=2) for batch in batches]
        profiles: Ints = np.concatenate(places) + self._starts[:-1]
        return profiles

    def _filter(self, waiting: Survivors, column: int) -> Survivors:
        kept = 0
        for level in self._preferences[column]:
            if found := waiting & level:
                kept |= found
                if found == waiting:
                    break
                settled = (found + self._ones) & self._guards
                waiting ^= waiting & (settled - (settled >> self._width))
                if not waiting:
                    break
        return kept
