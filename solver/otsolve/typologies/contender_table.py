"""The contenders of many tableaux in one integer, so that a constraint judges them all at once.

Each tableau has a field of ``width`` bits, one for each profile of violations, under a guard bit.
Adding all ones to a field carries into its guard exactly when the field is not empty:

    survivors  0|0100 0|0000
    + fill     0|1111 0|1111   =   1|0011 0|1111
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.bits import pack, unpack
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.limits import enforce
from otsolve.typologies.contenders import contender_profiles


class ContenderTable:
    """The contending profiles of some tableaux, numbered through all of them.

    Attributes:
        candidates: The tied candidates that share each profile.
        offsets: The number of each tableau's first profile.
        everyone: The survivors before any constraint has judged.
    """

    def __init__(self, tableaux: Tableaux, chosen: Sequence[int]) -> None:
        self._tableaux = tableaux
        self.candidates: list[list[int]] = []
        offsets = []
        for span in map(tableaux.spans.__getitem__, chosen):
            profiles = contender_profiles(tableaux.dense[span.start : span.stop])
            tied: dict[int, list[int]] = {}
            for candidate in np.flatnonzero(profiles >= 0).tolist():
                tied.setdefault(profiles[candidate], []).append(span[candidate])
            offsets.append(len(self.candidates))
            self.candidates += tied.values()
        self.offsets: Ints = np.array(offsets)
        sizes = np.diff(self.offsets, append=len(self.candidates))
        self._width = int(sizes.max())
        self.bits = len(sizes) * (self._width + 1)
        enforce("cells", self.bits * len(tableaux.constraints), "the table of contenders")
        self._slots = np.arange(self._width + 1) < sizes[:, None]
        [self.everyone] = pack(self._slots.reshape(1, -1))
        self._guards = ((1 << self.bits) - 1) // ((2 << self._width) - 1) << self._width
        self._fill = self._guards - (self._guards >> self._width)

    def judge(self, survivors: int, column: int) -> int:
        """In every tableau, those of the survivors that a constraint likes best."""
        guards, fill, width = self._guards, self._fill, self._width
        best = 0
        for level in self._levels[column]:
            if found := survivors & level:
                best |= found
                if found == survivors:
                    break
                settled = (found + fill) & guards
                survivors ^= survivors & (settled - (settled >> width))
                if not survivors:
                    break
        return best

    def profiles(self, languages: Sequence[int]) -> Ints:
        """Languages × tableaux: the one profile that survives in each."""
        step = 1 + (1 << 24) // self.bits
        batches = (languages[start : start + step] for start in range(0, len(languages), step))
        shape = -1, *self._slots.shape
        slots = [unpack(batch, self.bits).reshape(shape).argmax(axis=2) for batch in batches]
        profiles: Ints = np.concatenate(slots) + self.offsets
        return profiles

    @cached_property
    def _levels(self) -> list[list[int]]:
        """For each constraint, the profiles that are best in their tableau, second best, and on."""
        marks = np.full((len(self._tableaux.constraints), *self._slots.shape), np.inf)
        marks[:, self._slots] = self._tableaux.dense[[tied[0] for tied in self.candidates]].T
        levels: list[list[int]] = [[] for _ in marks]
        while (left := marks < np.inf).any():
            best = left & (marks == marks.min(axis=2, keepdims=True))
            marks[best] = np.inf
            for column, level in enumerate(pack(best.reshape(len(marks), -1))):
                levels[column] += [level] if level else []
        return levels
