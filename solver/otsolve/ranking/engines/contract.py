"""The one contract that every solver meets."""

from collections.abc import Sequence
from typing import Protocol

from otsolve.model.bits import ColumnSet

Assumption = tuple[int, ColumnSet]
"""A column, and some columns among which it is the highest. It may be one of them."""


class Engine(Protocol):
    """Decides one set of conditions, again and again under different assumptions."""

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""
