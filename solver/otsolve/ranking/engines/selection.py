"""The one contract that every solver meets, and the choice among them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from typing import Literal, NamedTuple, Protocol

from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import order_for
from otsolve.runtime.errors import require_choice

EngineName = Literal["sat", "cp-sat", "demotion"]

Assumption = tuple[int, int]
"""A column, and a set of columns that it outranks."""


class Size(NamedTuple):
    """The largest problem worth encoding whole. ``cells`` is ERCs times constraints."""

    constraints: int
    cells: int


MOST_FOR_PLAIN = Size(40, 200_000)
"""Past this, encoding costs far more than demotion, which decides plain ERCs alone."""
MOST_FOR_CHOICES = Size(160, 5_000_000)
"""Choosing parses is hard enough to repay a larger encoding."""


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
    constraints, cells = MOST_FOR_CHOICES if conditions.choices else MOST_FOR_PLAIN
    size = conditions.table.size
    encodable = conditions.rows.bit_count() * size <= cells
    if name == "sat" and encodable and size <= constraints:  # transitivity is cubic
        from otsolve.ranking.engines.sat import SatEngine

        engine = SatEngine(conditions)
    elif name == "cp-sat" and encodable:
        from otsolve.ranking.engines.cp import CpEngine

        engine = CpEngine(conditions)
    else:
        from otsolve.ranking.engines.demotion import LazyEngine

        engine = LazyEngine(conditions)
    return closing(engine)


def solve(conditions: Conditions, name: EngineName | None = None) -> list[int] | None:
    """The columns of one ranking that fits, or None, by the named engine or the quickest."""
    if conditions.choices and conditions.table.size > MOST_FOR_PLAIN.constraints:
        from otsolve.ranking.engines.top_down import descend

        if order := descend(conditions):
            return order
    if not conditions.choices and not name:
        return order_for(conditions.table, conditions.required)
    with engine_for(conditions, name or "sat") as engine:
        return engine.solve()
