"""Building a ranking from its ends: what is left to satisfy as each constraint is placed.

The state is the set of rows not yet decided. A constraint with no mark in those rows is free: it
can go anywhere, so counting, sampling, enumeration and typology all branch on the others alone.
"""

from collections.abc import Iterable, Sequence

from otsolve.model.bits import RowSet
from otsolve.ranking.ercs.conditions import Conditions


class Placement:
    """The steps from one set of undecided rows to the next, for consistent conditions.

    Attributes:
        start: The rows that are undecided before any constraint is placed.
        marks: For each column, the rows where it has a W or an L.
    """

    def __init__(self, conditions: Conditions) -> None:
        table = conditions.table
        conditions = conditions.restricted(table.demanding).propagated()
        self.table, self.start = table, conditions.rows
        self._required = conditions.required
        self._choices = [(sum(choice), choice) for choice in conditions.choices]
        self.marks = [w | l for w, l in zip(table.w, table.l, strict=True)]
        # The rows of one choice depend on each other, so a mark in one affects them all.
        wholes = [whole for whole, _ in self._choices]
        self.affected = [rows | sum(w for w in wholes if w & rows) for rows in self.marks]

    def marked(self, rows: RowSet) -> list[int]:
        """The columns that are not free."""
        return [column for column, marks in enumerate(self.marks) if marks & rows]

    def tops(self, rows: RowSet, columns: Iterable[int]) -> dict[int, RowSet]:
        """Which of some columns can outrank all the unplaced, and the rows that each leaves."""
        w, l = self.table.w, self.table.l
        if rows & self._required == rows:
            return {c: rows ^ (rows & w[c]) for c in columns if not l[c] & rows}
        moves = ((c, self._after(rows, rows & l[c], rows & w[c])) for c in columns)
        return {column: left for column, left in moves if left is not None}

    def bottoms(self, rows: RowSet, columns: Sequence[int]) -> dict[int, RowSet]:
        """The same for the lowest place, where ``columns`` are all the unplaced that matter.

        There a column breaks the rows whose last W it is, and meets those whose last L it is.
        """
        w, l = self.table.w, self.table.l
        last_w, last_l = rows & _marked_once(w, columns), rows & _marked_once(l, columns)
        possible = [c for c in columns if not last_w & w[c] & self._required]
        moves = ((c, self._after(rows, last_w & w[c], last_l & l[c])) for c in possible)
        return {column: left for column, left in moves if left is not None}

    def _after(self, rows: RowSet, broken: RowSet, met: RowSet) -> RowSet | None:
        """The rows left once some prove false and some true, or None if that fails the whole."""
        if broken & self._required:
            return None
        left, decided = rows ^ met, broken | met
        for whole, options in self._choices:
            if whole & decided:
                viable = [left & some for some in options if some & rows and not some & broken]
                if not viable:
                    return None
                left ^= left & whole
                if all(viable):  # an option with no row left would have met the choice
                    left |= sum(viable)
        return left


def _marked_once(marks: Sequence[RowSet], columns: Iterable[int]) -> RowSet:
    """The rows that have a mark in exactly one of these columns."""
    seen = again = 0
    for column in columns:
        again |= seen & marks[column]
        seen |= marks[column]
    return seen ^ again
