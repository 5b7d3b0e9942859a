"""Demotion that delays faithfulness, so as to learn the most restrictive grammar.

Both methods place markedness whenever they can, and faithfulness that is not active only when
nothing else can be placed. They differ in what is active, and in which of those they place. A
priori rankings hold constraints down, but are no evidence: they make nothing active.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from math import comb

from otsolve.model.arrays import Floats
from otsolve.model.bits import RowSet
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.limits import enforce


class _DelayedFaithfulness(ABC):
    """A constraint is active when it has a W in a row of ``evidence`` that is still unsatisfied."""

    def __init__(self, table: ErcTable, faithful: list[bool], evidence: RowSet) -> None:
        self.table, self.faithful, self.evidence = table, faithful, evidence

    def strata(self) -> list[list[int]]:
        """The strata for the whole table, which must be consistent."""
        rows, unranked, strata = (1 << self.table.height) - 1, list(range(self.table.size)), []
        while unranked:
            stratum = self.markedness(unranked, rows)
            if not stratum:
                rankable = [c for c in unranked if not self.table.l[c] & rows]
                active = [c for c in rankable if self.table.w[c] & rows & self.evidence]
                stratum = self.choose(active, unranked, rows) if active else rankable
            strata.append(stratum)
            unranked, rows = self.place(stratum, unranked, rows)
        return strata

    def markedness(self, unranked: list[int], rows: RowSet) -> list[int]:
        """The markedness constraints that can be placed."""
        return [c for c in unranked if not self.faithful[c] and not self.table.l[c] & rows]

    def place(
        self, stratum: Sequence[int], unranked: list[int], rows: RowSet
    ) -> tuple[list[int], RowSet]:
        """The columns and the rows that a stratum leaves."""
        placed = set(stratum)
        for column in placed:
            rows ^= rows & self.table.w[column]
        return [column for column in unranked if column not in placed], rows

    @abstractmethod
    def choose(self, active: list[int], unranked: list[int], rows: RowSet) -> list[int]:
        """Which of the active faithfulness constraints to place."""


class BiasedDemotion(_DelayedFaithfulness):
    """Biased Constraint Demotion (Prince and Tesar 2004). Every observed row is evidence."""

    def choose(self, active: list[int], unranked: list[int], rows: RowSet) -> list[int]:
        """The smallest set that frees markedness; of those, the first that frees the most."""
        # A constraint that only rules out bounded losers frees nothing, so no such set has it.
        useful = [c for c in active if self.table.w[c] & rows & self.table.demanding]
        if not self._cascade(useful, unranked, rows):
            return active
        size, most, best = 0, 0, tuple(useful)
        while not most:
            size += 1
            enforce("states", comb(len(useful), size), "BCD's search", "use --bias lfcd")
            best = max(combinations(useful, size), key=lambda s: self._cascade(s, unranked, rows))
            most = self._cascade(best, unranked, rows)
        return list(best)

    def _cascade(self, stratum: Sequence[int], unranked: list[int], rows: RowSet) -> int:
        """How many markedness constraints follow a stratum before faithfulness is needed again."""
        freed = 0
        while stratum:
            unranked, rows = self.place(stratum, unranked, rows)
            stratum = self.markedness(unranked, rows)
            freed += len(stratum)
        return freed


class LowFaithfulnessDemotion(_DelayedFaithfulness):
    """Low Faithfulness Constraint Demotion (Hayes 2004). A row with no L is no evidence.

    Specificity is read off ``violations``. ERCs have none, so for them it plays no part.
    """

    def __init__(
        self, table: ErcTable, faithful: list[bool], observed: RowSet, violations: Floats | None
    ) -> None:
        super().__init__(table, faithful, observed & table.demanding)
        self._violations = violations

    def choose(self, active: list[int], unranked: list[int], rows: RowSet) -> list[int]:
        """The most specific; of those, the ones that rule out a loser with the fewest helpers."""
        specific = list(active)
        for column in active:  # in turn, so that the last of two with equal violations stays
            if any(self._is_subset(other, column) for other in specific if other != column):
                specific.remove(column)
        helpers = [self._fewest_helpers(column, rows & self.evidence) for column in specific]
        fewest = min(helpers)
        return [column for column, n in zip(specific, helpers, strict=True) if n == fewest]

    def _is_subset(self, one: int, other: int) -> bool:
        """Whether one faithfulness constraint has violations, and another has all of them too."""
        if self._violations is None or not (self.faithful[one] and self.faithful[other]):
            return False
        marks = self._violations[:, one]
        return bool((marks <= self._violations[:, other]).all() and marks.max() > 0)

    def _fewest_helpers(self, column: int, rows: RowSet) -> int:
        """The least number of other Ws in a row of this column's, its general versions aside."""
        at_most = [rows & self.table.w[column]]  # at n, the rows with at most n helpers so far
        for other, wins in enumerate(self.table.w):
            if other != column and wins & at_most[-1] and not self._is_subset(column, other):
                shifted = zip([*at_most, at_most[-1]], [0, *at_most], strict=True)
                at_most = [(same & ~wins) | fewer for same, fewer in shifted]
        return next(helpers for helpers, some in enumerate(at_most) if some)
