"""The choice among the engines."""

from contextlib import AbstractContextManager, closing
from typing import Literal

from otsolve.ranking.engines.contract import Engine
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import order_for
from otsolve.runtime.errors import require_choice

EngineName = Literal["sat", "cp-sat", "demotion"]

FEW_CONSTRAINTS, FEW_CELLS = 40, 200_000
"""Past these, encoding costs far more than demotion, which decides plain ERCs alone."""
MOST_CONSTRAINTS, MOST_CELLS = 160, 5_000_000
"""Choosing parses is hard enough to repay a larger encoding. Cells are ERCs times constraints."""


def engine_for(conditions: Conditions, name: EngineName = "sat") -> AbstractContextManager[Engine]:
    """The named engine, or demotion where the conditions are too large to encode whole."""
    require_choice(name, EngineName, "engine")
    engine: Engine
    constraints, cells = (
        (MOST_CONSTRAINTS, MOST_CELLS) if conditions.choices else (FEW_CONSTRAINTS, FEW_CELLS)
    )
    size = conditions.table.size
    encodable = conditions.rows.bit_count() * size <= cells
    if name == "sat" and encodable and size <= constraints:  # transitivity is cubic
        from otsolve.ranking.engines.sat import SatEngine

        engine = SatEngine(conditions)
    elif name == "cp-sat" and encodable:
        from otsolve.ranking.engines.cp import CpEngine

        engine = CpEngine(conditions)
    else:
        from otsolve.ranking.engines.demotion import DemotionEngine

        engine = DemotionEngine(conditions)
    return closing(engine)


def solve(conditions: Conditions, name: EngineName | None = None) -> list[int] | None:
    """The columns of one ranking that fits, or None, by the named engine or the quickest."""
    if conditions.choices and conditions.table.size > FEW_CONSTRAINTS:
        from otsolve.ranking.engines.top_down import search_from_top

        if order := search_from_top(conditions):
            return order
    if not conditions.choices and not name:
        return order_for(conditions.table, conditions.required)
    with engine_for(conditions, name or "sat") as engine:
        return engine.solve()
