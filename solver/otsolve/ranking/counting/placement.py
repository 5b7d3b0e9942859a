"""Building a ranking from its ends: what is left to satisfy as each constraint is placed.

The state is the set of rows not yet decided. A constraint with no mark in those rows is free: it
can go anywhere, so counting, sampling, enumeration and typology all branch on the others alone.
"""

from collections.abc import Iterable, Sequence

from otsolve.ranking.ercs.conditions import Conditions


class Placement:
    """The steps from one set of undecided rows to the next, for consistent conditions."""

    def __init__(self, conditions: Conditions) -> None:
        table = conditions.table
        conditions = conditions.restricted(table.demanding).propagated()
        self.table, self.start = table, conditions.rows
        self._required = conditions.required
        self._choices = [(sum(choice), choice) for choice in conditions.choices]
        self.marks = [w | l for w, l in zip(table.w, table.l, strict=True)]
        # The rows of one choice stand or fall together, so a mark in one reaches them all.
        self.reach = [
            marks | sum(whole for whole, _ in self._choices if whole & marks)
            for marks in self.marks
        ]

    def bound(self, live: int) -> list[int]:
        """The columns that are not free."""
        return [column for column, marks in enumerate(self.marks) if marks & live]

    def tops(self, live: int, columns: Iterable[int]) -> dict[int, int]:
        """Which of some columns can outrank all the unplaced, and the rows that each leaves."""
        w, l, required = self.table.w, self.table.l, live & self._required
        if required == live:
            return {c: live ^ live & w[c] for c in columns if not l[c] & live}
        lefts = ((c, self._after(live, live & l[c], live & w[c])) for c in columns)
        return {column: left for column, left in lefts if left is not None}

    def bottoms(self, live: int, columns: Sequence[int]) -> dict[int, int]:
        """The same for the lowest place, where ``columns`` are all the unplaced that matter.

        There a column breaks the rows whose last W it is, and meets those whose last L it is.
        """
        w, l = self.table.w, self.table.l
        last_w, last_l = (live & _once(marks, columns) for marks in (w, l))
        lefts = ((c, self._after(live, last_w & w[c], last_l & l[c])) for c in columns)
        return {column: left for column, left in lefts if left is not None}

    def _after(self, live: int, broken: int, met: int) -> int | None:
        """The rows left once some prove false and some true, or None if that fails the whole."""
        if broken & self._required:
            return None
        left, decided = live ^ met, broken | met
        for whole, options in self._choices:
            if whole & decided:
                standing = [left & rows for rows in options if rows & live and not rows & broken]
                if not standing:
                    return None
                left ^= left & whole
                if all(standing):
                    left |= sum(standing)
        return left


def _once(marks: Sequence[int], columns: Iterable[int]) -> int:
    """The rows that have a mark in exactly one of these columns."""
    seen = again = 0
    for column in columns:
        again |= seen & marks[column]
        seen |= marks[column]
    return seen ^ again
