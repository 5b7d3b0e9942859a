"""What the heading and the cells of one column show of its role."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otsolve.formats.tables.headings import Kind, kinds
from otsolve.formats.tables.marks import SIGNS, is_mark
from otsolve.formats.tables.numbers import is_text
from otsolve.model.arrays import Floats, Ints

MOST_MARKS = 12
"""A constraint may assign more violations than this, but a count of tokens usually does."""

_ROUNDING = 0.0051  # of a number that is shown to two places


@dataclass(frozen=True, eq=False)
class Contents:
    """One column.

    Attributes:
        index: Its position in the table.
        heading: Its name, which may be blank.
        weight: The number under the name, or NaN.
        cells: The texts of its cells.
        values: The same as numbers: 0 for a blank, and NaN for what is no number.
        tableau: The tableau of each cell, numbered from 0.
    """

    index: int
    heading: str
    weight: float
    cells: list[str]
    values: Floats
    tableau: Ints

    def headed(self, *wanted: Kind) -> bool:
        """Whether the heading is of any of these kinds."""
        return not kinds(self.heading).isdisjoint(wanted)

    @cached_property
    def filled(self) -> set[str]:
        """The different texts, but for the blank."""
        return set(self.cells) - {""}

    @property
    def declared(self) -> bool:
        """Whether asterisks, or a weight under the name, say that this is a constraint."""
        if not self.heading or self.headed("computed", "observed", "remark"):
            return False
        if self.fractional and kinds(self.heading):
            return False  # and what stands in the row of weights is some total
        stars = any(text.startswith(("*", "∗")) and not is_text(text) for text in self.filled)
        return stars or self.heading.startswith(("*", "∗")) or not np.isnan(self.weight)

    @property
    def points_out_winners(self) -> bool:
        """Whether the cells are ☞ marks, or 1 and 0 under a heading such as ``winner``."""
        binary = self.headed("winner") and self.largest <= 1 and not self.has_words
        return (self.has_marks and not self.headed("computed")) or (binary and not self.declared)

    @property
    def has_marks(self) -> bool:
        """Whether a cell is ☞ or the like. A tick under a name says that a constraint is met."""
        return any(
            is_mark(text) and (not self.heading or SIGNS.search(text)) for text in self.filled
        )

    @property
    def has_text(self) -> bool:
        """Whether there are labels, and no numbers."""
        return bool(self.filled) and all(map(is_text, self.filled)) and not self.numeric

    @property
    def has_words(self) -> bool:
        """Whether there are several labels, none of which could be a mistyped violation."""
        words = (len(text) > 2 and text[0] not in "#=(" for text in self.filled)
        truths = {text.casefold() for text in self.filled} & {"yes", "true", "false", "n/a", "nan"}
        several = len(self.cells) - self.cells.count("") > 1
        return self.has_text and several and all(words) and not truths

    @property
    def numeric(self) -> bool:
        """Whether every cell is a number or a blank."""
        return not np.isnan(self.values).any()

    @property
    def fractional(self) -> bool:
        """Whether some number is not whole."""
        return bool(np.any(self.values % 1 > 0))

    @property
    def largest(self) -> float:
        """The size of the largest number."""
        return float(np.nanmax(np.abs(self.values), initial=0))

    @property
    def like_violations(self) -> bool:
        """Whether the numbers are whole and small."""
        return not self.fractional and self.largest <= MOST_MARKS

    @property
    def per_input(self) -> bool:
        """Whether each tableau has one value, on all its rows or its first, and not always 0."""
        opening = np.unique(self.tableau, return_index=True)[1][self.tableau]
        later = opening != np.arange(len(opening))
        cells = np.array(self.cells, object)
        same = np.all(cells == cells[opening]) or np.all(cells[later] == "")
        return bool(same and later.any() and np.any(self.values != 0))

    @property
    def counts_up(self) -> bool:
        """Whether the numbers go up by one from row to row."""
        return len(self.values) > 1 and bool(np.all(np.diff(self.values) == 1))

    @property
    def numbers_rows(self) -> bool:
        """Whether it numbers the rows, the tableaux or each one's candidates."""
        steps, within = np.diff(self.values), np.diff(self.tableau) == 0
        of_candidates = np.all(np.where(within, steps == 1, self.values[1:] == self.values[0]))
        of_tableaux = np.all(steps == ~within) and steps.any()
        return bool(self.counts_up or (of_candidates and within.any()) or of_tableaux)

    @property
    def totals(self) -> Floats:
        """For each cell, the sum of its tableau."""
        return np.bincount(self.tableau, self.values)[self.tableau].astype(np.float64)

    @property
    def is_distribution(self) -> bool:
        """Whether the numbers are fractions that add up to 1, or to 100, in each tableau."""
        slack = _ROUNDING * np.bincount(self.tableau)[self.tableau]
        whole = any(np.all(np.abs(self.totals / unit - 1) <= slack) for unit in (1, 100))
        return whole and not self.like_violations and self.values.min() >= 0

    def proportional_to(self, other: "Contents") -> bool:
        """Whether two columns share out each tableau alike."""
        mine, theirs = (c.values / np.where(c.totals, c.totals, 1) for c in (self, other))
        return bool(np.allclose(mine, theirs, rtol=0, atol=3 * _ROUNDING))

    def is_sum(self, violations: Floats, weights: Floats) -> bool:
        """Whether the column is the harmony under these weights, of either sign, as rounded."""
        slack = _ROUNDING * (1 + np.abs(violations).sum(axis=1))
        if self.fractional and np.allclose(self.values, self.values.round(1)):
            slack += 10 * _ROUNDING  # shown to one place
        return bool(np.all(np.abs(np.abs(violations @ weights) - np.abs(self.values)) <= slack))
