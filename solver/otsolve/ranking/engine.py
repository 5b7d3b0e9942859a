"""The one contract that every solver meets, and the choice among them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from typing import Literal, Protocol

from otsolve.model.errors import require_choice
from otsolve.ranking.conditions import Conditions

EngineName = Literal["sat", "cp-sat", "demotion"]

Assumption = tuple[int, int]
"""A column, and a set of columns that it outranks."""

_MOST_FOR_PLAIN = 40, 200_000
"""Constraints and cells past which encoding costs far more than demotion, which decides alone."""
_MOST_FOR_CHOICES = 160, 5_000_000
"""The same where parses must be chosen, which is hard enough to repay a large encoding."""


class Engine(Protocol):
    """Decides one set of conditions, again and again under different assumptions."""

    def solve(self, assumed: Sequence[Assumption] = ()) -> list[int] | None:
        """The columns of a ranking that fits, highest first, or None if there is none."""

    def close(self) -> None:
        """Free the solver."""


def engine_for(conditions: Conditions, name: EngineName = "sat") -> AbstractContextManager[Engine]:
    """The named engine, or demotion where the conditions are too large to encode whole."""
    require_choice(name, EngineName, "engine")
    engine: Engine
    constraints, cells = _MOST_FOR_CHOICES if conditions.choices else _MOST_FOR_PLAIN
    size = conditions.table.size
    encodable = conditions.rows.bit_count() * size <= cells
    if name == "sat" and encodable and size <= constraints:  # transitivity is cubic
        from otsolve.ranking.sat import SatEngine

        engine = SatEngine(conditions)
    elif name == "cp-sat" and encodable:
        from otsolve.ranking.cp import CpEngine

        engine = CpEngine(conditions)
    else:
        from otsolve.ranking.lazy import LazyEngine

        engine = LazyEngine(conditions)
    return closing(engine)


def solve(conditions: Conditions, name: EngineName | None = None) -> list[int] | None:
    """The columns of one ranking that fits, or None, by the named engine or the quickest."""
    if conditions.choices and conditions.table.size > _MOST_FOR_PLAIN[0]:
        from otsolve.ranking.descent import descend

        if order := descend(conditions):
            return order
    with engine_for(conditions, name or ("sat" if conditions.choices else "demotion")) as engine:
        return engine.solve()
