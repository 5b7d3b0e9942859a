"""The one contract that every solver meets, and the choice among them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from typing import Literal, Protocol

from otsolve.model.errors import require_choice
from otsolve.ranking.conditions import Conditions

EngineName = Literal["sat", "cp-sat", "demotion"]

Assumption = tuple[int, int]
"""A column, and a set of columns that it outranks."""

_MOST_CONSTRAINTS = 40
"""Transitivity is cubic. Past this, or past the marks below, encoding costs more than solving."""
_MOST_MARKS = 200_000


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
    if name == "sat" and conditions.table.size <= _MOST_CONSTRAINTS and _encodable(conditions):
        from otsolve.ranking.sat import SatEngine

        engine = SatEngine(conditions)
    elif name == "cp-sat" and _encodable(conditions):
        from otsolve.ranking.cp import CpEngine

        engine = CpEngine(conditions)
    else:
        from otsolve.ranking.lazy import LazyEngine

        engine = LazyEngine(conditions)
    return closing(engine)


def solve(conditions: Conditions, name: EngineName = "sat") -> list[int] | None:
    """The columns of one ranking that fits, or None."""
    with engine_for(conditions, name) as engine:
        return engine.solve()


def _encodable(conditions: Conditions) -> bool:
    return conditions.table.height * conditions.table.size <= _MOST_MARKS
