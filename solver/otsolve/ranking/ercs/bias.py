"""Demotion that delays faithfulness, so as to learn the most restrictive grammar.

Both methods place markedness whenever they can, and never place a faithfulness constraint that
prefers no winner until the end. They differ in which of the active ones they place.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import combinations
from math import comb

from otsolve.model.arrays import Floats
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.limits import enforce


class _DelayedFaithfulness(ABC):
    def __init__(self, table: ErcTable, faithful: list[bool]) -> None:
        self.table, self.faithful = table, faithful

    def strata(self, live: int) -> list[list[int]]:
        """The strata for the consistent rows ``live``."""
        live &= self.table.demanding
        waiting, strata = list(range(self.table.size)), []
        while waiting:
            stratum = self.markedness(waiting, live)
            if not stratum:
                free = [c for c in waiting if not self.table.l[c] & live]
                active = [c for c in free if self.table.w[c] & live]
                stratum = self.choose(active, waiting, live) if active else free
            strata.append(stratum)
            waiting, live = self.place(stratum, waiting, live)
        return strata

    def markedness(self, waiting: list[int], live: int) -> list[int]:
        """The markedness constraints that can be placed."""
        return [c for c in waiting if not self.faithful[c] and not self.table.l[c] & live]

    def place(self, stratum: Iterable[int], waiting: list[int], live: int) -> tuple[list[int], int]:
        """The columns and the rows that a stratum leaves."""
        placed = set(stratum)
        for column in placed:
            live ^= live & self.table.w[column]
        return [column for column in waiting if column not in placed], live

    @abstractmethod
    def choose(self, active: list[int], waiting: list[int], live: int) -> list[int]:
        """Which of the active faithfulness constraints to place."""


class BiasedDemotion(_DelayedFaithfulness):
    """Biased Constraint Demotion (Prince and Tesar 2004)."""

    def choose(self, active: list[int], waiting: list[int], live: int) -> list[int]:
        """The smallest set that frees markedness; of those, the first that frees the most."""
        if not self._cascade(active, waiting, live):
            return active
        size, most, best = 0, 0, tuple(active)
        while not most:
            size += 1
            enforce("states", comb(len(active), size), "BCD's search", "use --bias lfcd")
            best = max(combinations(active, size), key=lambda s: self._cascade(s, waiting, live))
            most = self._cascade(best, waiting, live)
        return list(best)

    def _cascade(self, stratum: Iterable[int], waiting: list[int], live: int) -> int:
        """How many markedness constraints follow a stratum before faithfulness is needed again."""
        freed = 0
        while stratum:
            waiting, live = self.place(stratum, waiting, live)
            stratum = self.markedness(waiting, live)
            freed += len(stratum)
        return freed


class LowFaithfulnessDemotion(_DelayedFaithfulness):
    """Low Faithfulness Constraint Demotion (Hayes 2004).

    Specificity is read off the violations. ERCs have none, so for them it plays no part.
    """

    def __init__(self, table: ErcTable, faithful: list[bool], violations: Floats | None) -> None:
        super().__init__(table, faithful)
        self._violations = violations

    def choose(self, active: list[int], waiting: list[int], live: int) -> list[int]:
        """The most specific; of those, the ones that rule out a loser with the least help."""
        specific = [c for c in active if not any(self._narrower(other, c) for other in active)]
        helpers = {column: self._fewest_helpers(column, live) for column in specific}
        return [column for column in specific if helpers[column] == min(helpers.values())]

    def _narrower(self, one: int, other: int) -> bool:
        """Whether one faithfulness constraint's violations are a proper subset of another's."""
        if self._violations is None or not (self.faithful[one] and self.faithful[other]):
            return False
        extra = self._violations[:, other] - self._violations[:, one]
        return bool(extra.min() >= 0 and extra.any())

    def _fewest_helpers(self, column: int, live: int) -> int:
        """The least number of other Ws in a row of this column's, its general versions aside."""
        at_most = [live & self.table.w[column]]
        for other, wins in enumerate(self.table.w):
            if other != column and wins & at_most[-1] and not self._narrower(column, other):
                shifted = zip([*at_most, at_most[-1]], [0, *at_most], strict=True)
                at_most = [rows & ~wins | fewer for rows, fewer in shifted]
        return next(helpers for helpers, rows in enumerate(at_most) if rows)
