"""Building a ranking from its ends: what is left to satisfy as each constraint is placed.

The state is the set of rows not yet decided. A constraint with no mark in those rows is free: it
can go anywhere, so counting, sampling, enumeration and typology all branch on the others alone.
"""

from otsolve.ranking.conditions import Conditions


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

    def on_top(self, live: int, column: int) -> int | None:
        """The rows left when a column outranks all that are unplaced, or None if it cannot."""
        return self.after(live, live & self.table.l[column], live & self.table.w[column])

    def after(self, live: int, broken: int, met: int) -> int | None:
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
